"""How near `camera calibrate` comes to the twin's true lens.

./so101 exec python benchmarks/intrinsics.py [--profile measured] [--seeds 10] [--first 100]
"""

import argparse
import time
from contextlib import closing

import numpy as np

from harness.board_views import BoardCamera
from so101_core.config import load_config
from so101_core.errors import PoorViewsError
from so101_perception.intrinsics.lens_calibration import calibrate_live
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import sample_scenario


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="measured", choices=PROFILES)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first", type=int, default=100, help="the tests use seeds below 100")
    options, config = parser.parse_args(), load_config()
    print("camera    seed  views  fx %    fy %    sigma %  centre px  rms px  CPU s")
    for name in config.cameras.names:
        focal_errors, centre_errors = [], []
        for seed in range(options.first, options.first + options.seeds):
            scenario = sample_scenario(config, PROFILES[options.profile], seed, rig_seed=seed)
            start = time.process_time()
            with closing(BoardCamera(config, scenario, name)) as camera:
                try:
                    fit = calibrate_live(camera, 300, lambda _: None)
                except PoorViewsError as error:
                    print(f"{name:9} {seed:4}  refused: {error}")
                    continue
            lens = fit.lens
            fx, fy = 100 * (lens.matrix.diagonal()[:2] / camera.true_focal - 1)
            centre = np.hypot(
                *(lens.matrix[:2, 2] - np.array([lens.width - 1, lens.height - 1]) / 2)
            )
            focal_errors.append(max(abs(fx), abs(fy)))
            centre_errors.append(centre)
            print(
                f"{name:9} {seed:4}  {fit.views:5}  {fx:+.3f}  {fy:+.3f}  "
                f"{100 * fit.focal_sigma:7.3f}  {centre:9.2f}  {fit.error_px:6.3f}  "
                f"{time.process_time() - start:5.1f}",
                flush=True,
            )
        if focal_errors:
            print(
                f"{name}: {len(focal_errors)} of {options.seeds} accepted; focal error median "
                f"{np.median(focal_errors):.3f} %, worst {max(focal_errors):.3f} % (target 0.3 %); "
                f"centre worst {max(centre_errors):.2f} px"
            )


if __name__ == "__main__":
    main()
