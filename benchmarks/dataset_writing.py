"""Two 640x480 streams at 30 Hz from a 100 Hz loop: our writer, and LeRobot's in both its modes.

./so101 exec python benchmarks/dataset_writing.py [--lerobot PYTHON] [--unpaced]
"""

import argparse
import os
import tempfile
from pathlib import Path

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import lerobot_python
import numpy as np
from pacing import FPS, feed

from harness import synthetic
from so101_data.reader import Dataset
from so101_data.spec import Picture, Sample, Spec
from so101_data.writer import DatasetWriter, EncoderBehindError

SIZE, NOISE = (640, 480), 3.0
SPEC = Spec("benchmark", {"wrist": SIZE, "overhead": SIZE}, FPS)


def noisy_film() -> np.ndarray:
    """Two seconds of both cameras. A sensor's noise is most of an encoder's work."""
    random = np.random.default_rng(0)
    film = np.empty((2 * FPS, 2, *SIZE[::-1], 3), np.uint8)
    for frame, state in enumerate(synthetic.demonstration(0).state[: len(film)]):
        for camera in range(2):
            noise = NOISE * random.standard_normal(film.shape[2:], np.float32)
            film[frame, camera] = np.clip(synthetic.picture(state, SIZE, camera) + noise, 0, 255)
    return film


def ours(root: Path, film: np.ndarray, frames: int, paced: bool) -> dict:
    def add(frame: int) -> None:
        pair = zip(SPEC.cameras, film[frame % len(film)], strict=True)
        pictures = {name: Picture(frame / FPS, rgb) for name, rgb in pair}
        writer.add(Sample(frame / FPS, np.zeros(6), np.zeros(6), pictures))

    with DatasetWriter(root, SPEC, wait=not paced) as writer:
        writer.begin(synthetic.TASK, synthetic.GAINS)
        try:
            result = feed(add, lambda: writer.commit("success").result(), frames, paced)
        except EncoderBehindError as error:
            raise SystemExit(str(error)) from None
    dataset = Dataset(root)
    stored = [sum(1 for _ in dataset.timed_frames(dataset.episodes[0], c)) for c in dataset.cameras]
    return result | {"dropped": frames - min(stored)}


def show(writer: str, root: Path, result: dict) -> None:
    result["MB"] = sum(path.stat().st_size for path in root.rglob("*.mp4")) / 1e6
    print(f"{writer}: " + "; ".join(f"{name} {value:.3g}" for name, value in result.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--lerobot", type=Path, metavar="PYTHON", help=lerobot_python.HELP)
    parser.add_argument("--unpaced", action="store_true", help="CPU time alone: for a busy machine")
    options = parser.parse_args()
    film, run = noisy_film(), {"frames": options.seconds * FPS, "paced": not options.unpaced}
    print(f"{run['frames']} frames of two pictures; load {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as name:
        root, source = Path(name) / "so101", Path(name) / "film.npy"
        show("so101", root, ours(root, film, **run))
        np.save(source, film)
        for mode in ("default", "streaming") if options.lerobot else ():
            root, job = Path(name) / mode, run | {"source": source, "streaming": mode != "default"}
            show(
                f"LeRobot, {mode}",
                root,
                lerobot_python.ask(options.lerobot, "pace", root=root, **job),
            )


if __name__ == "__main__":
    main()
