"""Made-up pick-and-place demonstrations, for tests and benchmarks that need no arm or twin."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from so101_core.frames import Array
from so101_core.ports import Image
from so101_data.notes import Gains
from so101_data.spec import Picture, Sample, Spec, Telemetry
from so101_data.writer import DatasetWriter
from so101_recorder.plan import TASK

GAINS = Gains(p=(16,) * 6, i=(0,) * 6, d=(32,) * 6)
_HOME = np.array([0.0, -77.0, 54.0, 26.0, -87.0])
_TELEMETRY = Telemetry(*(np.full(6, value) for value in (0.1, 0.2, 12.0, 35.0, 0.0)))


@dataclass
class Demonstration:
    state: Array
    action: Array


def demonstration(
    seed: int, fps: int = 30, seconds: float = 8.0, human: bool = False
) -> Demonstration:
    """From home to a spot on the table, to a plate, and back. A human is less regular."""
    random = np.random.default_rng(seed)
    pan, reach, roll = random.uniform((-50, -1, -40), (50, 1, 40))
    grasp = np.array([pan, 10 + 30 * reach, 10 - 40 * reach, 70, roll - 87])
    plate = np.array([30, 5, 10, 65, -87]) + random.normal(0, 3 if human else 0.5, 5)
    start, end = _HOME + random.normal(0, 3 if human else 0.05, (2, 5))
    up = np.array([0, -20, 0, 0, 0])
    poses = [start, grasp + up, grasp, grasp, grasp + up, plate, plate, end]
    points = np.column_stack([poses, [2, 40, 40, 15, 15, 15, 40, 2]])
    legs = np.array([3, 2, 1, 1, 3, 1, 3]) * random.uniform(0.6 if human else 0.97, 1, 7)
    length = round(seconds * fps * (random.uniform(0.8, 1.4) if human else 1))
    knots = np.append(0, np.cumsum(legs)) / legs.sum() * (length - 1)

    def at(frames: Array) -> Array:
        progress = np.interp(frames, knots, np.arange(len(knots)))
        eased = np.floor(progress) + (1 - np.cos(np.pi * (progress % 1))) / 2
        return np.column_stack([np.interp(eased, range(len(knots)), joint) for joint in points.T])

    frames = np.arange(length, dtype=float)
    return Demonstration(at(frames - 0.08 * fps) + random.normal(0, 0.05, (length, 6)), at(frames))


def picture(state: Array, size: tuple[int, int], camera: int) -> Image:
    """Stripes that slide with the joints, and differ from camera to camera."""
    x, y = (np.linspace(0, 2 * np.pi * (2 + camera), side) for side in size)
    phases = np.radians(state[:3, None]) * 2
    across = (110 + 50 * np.sin(x + phases)).astype(np.uint8)
    down = (40 + 40 * np.sin(y + phases[::-1] + np.radians(state[4]))).astype(np.uint8)
    return np.asarray(across.T[None] + down.T[:, None])


def samples(shown: Demonstration, spec: Spec) -> Iterator[Sample]:
    for frame, (state, action) in enumerate(zip(shown.state, shown.action, strict=True)):
        time = 100 + frame / spec.fps
        pictures = {
            name: Picture(time - 0.01, picture(state, size, camera))
            for camera, (name, size) in enumerate(spec.cameras.items())
        }
        yield Sample(time, state, action, pictures, _TELEMETRY)


def record(writer: DatasetWriter, spec: Spec, shown: Demonstration, task: str = TASK) -> int:
    writer.begin(task, GAINS)
    for sample in samples(shown, spec):
        writer.add(sample)
    return writer.commit("success").result()
