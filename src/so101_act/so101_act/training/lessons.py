"""Each episode with all that is worked out from it before the training begins."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from so101_act.architecture import Architecture
from so101_act.positions import Floats
from so101_act.training.landmarks import LANDMARKS, landmarks
from so101_act.training.network import MILESTONES
from so101_act.training.pictures import JpegCache
from so101_act.training.training_set import TrainingEpisode


class Lesson(NamedTuple):
    shown: TrainingEpisode
    reels: list[JpegCache]
    milestones: Floats
    landmarks: list[Floats]
    """The thing's pixels and its destination's, by camera. Empty for the standard network."""


def lessons(
    shown: Sequence[TrainingEpisode], reels: Sequence[list[JpegCache]], shape: Architecture
) -> list[Lesson]:
    jaw = np.concatenate([one.state[:, -1] for one in shown])
    middle = float(np.mean(np.quantile(jaw, [0.1, 0.9])))
    ahead = [milestones(one, middle) for one in shown]
    whole = [n for n, one in enumerate(shown) if not one.is_correction]
    found: dict[str, Floats] = {}
    for which, camera in enumerate(shape.cameras if shape.compact else ()):
        found[camera] = np.full((len(shown), LANDMARKS, 2), np.nan, np.float32)
        if whole:  # In a correction's first picture the arm is in the way.
            found[camera][whole] = landmarks([reels[n][which] for n in whole])
    return [
        Lesson(one, reels[n], ahead[n], [each[n] for each in found.values()])
        for n, one in enumerate(shown)
    ]


def milestones(shown: TrainingEpisode, middle: float) -> Floats:
    """For each frame, the states as the last joint, the jaw, next shuts and next opens."""
    found = np.full((len(shown.state), MILESTONES, shown.state.shape[1]), np.nan, np.float32)
    turns = np.diff((shown.state[:, -1] > middle).astype(int))
    for frame in np.flatnonzero(turns)[::-1]:
        found[: frame + 1, int(turns[frame] > 0)] = shown.state[frame]
    return found
