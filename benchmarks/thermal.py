"""Ten minutes of holding the cube 0.30 m from the pan axis at 5 V, in the twin's thermal model.

./so101 exec python benchmarks/thermal.py
"""

import os
from contextlib import closing, suppress
from dataclasses import replace

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import numpy as np

from harness.driven_twin import DrivenTwin
from so101_core import ik
from so101_core.config import load_config
from so101_sim.twin import Twin
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import sample_scenario

REACH, SECONDS = 0.30, 600


class Lifted(Exception):
    pass


def stop_at_carry(phase: str) -> None:
    if phase == "carry":
        raise Lifted


def hold(profile: str, seed: int, ambient: float) -> str:
    config, flaws = load_config(), PROFILES[profile]
    flaws = replace(flaws, supply_v=(5.0, 5.0), cube_mass_kg=(flaws.cube_mass_kg[1],) * 2)
    with closing(Twin(config, sample_scenario(config, flaws, seed))) as twin:
        for servo in twin.plant.servos:
            servo.ambient = servo.temperature = ambient
        wiring = DrivenTwin(twin, config)
        with suppress(Lifted):
            return f"the pick failed: {wiring.pick_place(on_phase=stop_at_carry).message}"
        model, paths = wiring.model, wiring.driver.paths
        spot = model.pan_axis * (1, 1, 0) + (REACH, 0, 0.1)
        # With the fixed jaw under the cube. Held by friction alone, it creeps out of MuJoCo's soft
        # contacts within these minutes, and the arm would be left with nothing to hold.
        target = ik.ToolTarget(spot, 0.0, 0.0, np.zeros(3))
        pose = ik.solve(model, target, ik.Limits.of(model))
        wiring.arm.follow(paths.timed([wiring.arm.joints(), pose], 0.5))
        hottest, rested = ambient, False
        for _ in range(SECONDS):
            wiring.clock.sleep(1)
            hottest = max(hottest, *(servo.temperature for servo in twin.plant.servos))
            rested |= wiring.driver.monitor.hot is not None
        held = twin.plant.data.body("cube").xpos[2] > 0.05
        tripped = twin.judge.verdict().violation == "protection_trip"
        return f"hottest {hottest:.1f} C, tripped {tripped}, rested {rested}, still held {held}"


def main() -> None:
    for profile, seed, ambient in (("measured", 10000, 35.0),):
        print(f"{profile}, room at {ambient:.0f} C: {hold(profile, seed, ambient)}", flush=True)


if __name__ == "__main__":
    main()
