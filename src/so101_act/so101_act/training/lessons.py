"""Each episode with all that is worked out from it before the training begins."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from so101_act.architecture import Architecture, on_wrist
from so101_act.positions import Floats
from so101_act.scaling import Scale
from so101_act.training.landmarks import LANDMARKS, landmarks
from so101_act.training.network import MILESTONES
from so101_act.training.pictures import JpegCache
from so101_act.training.table_plane import TablePlane, fit_plane
from so101_act.training.training_set import TrainingEpisode
from so101_core.joints import PAN

_NAMES = ("cube", "thing"), ("plate", "destination")  # of the two places, in an episode's note


class Lesson(NamedTuple):
    shown: TrainingEpisode
    reels: list[JpegCache]
    milestones: Floats
    places: Floats
    """The thing's x and y on the table, and its destination's. NaN if they were not noted."""
    landmarks: list[Floats]
    """The same in pixels, by camera as the reels are; empty for a policy without keypoints."""


def lessons(
    shown: Sequence[TrainingEpisode],
    reels: Sequence[list[JpegCache]],
    shape: Architecture,
    state: Scale,
) -> tuple[list[Lesson], dict[str, TablePlane]]:
    """With a plane for each fixed camera, or for none."""
    jaw = np.concatenate([one.state[:, -1] for one in shown])
    middle = float(np.mean(np.quantile(jaw, [0.1, 0.9])))
    ahead = [milestones(one, middle) for one in shown]
    places = np.array([_places(one) for one in shown], np.float32)
    whole = [n for n, one in enumerate(shown) if not one.is_correction]
    found: dict[str, Floats] = {}
    for which, camera in enumerate(shape.cameras if shape.compact else ()):
        found[camera] = np.full((len(shown), LANDMARKS, 2), np.nan, np.float32)
        if whole:  # In a correction's first picture the arm is in the way.
            found[camera][whole] = landmarks([reels[n][which] for n in whole])
    pans = [(each[0, 0, PAN] - state.offset[PAN]) / state.span[PAN] for each in ahead]
    fixed = [camera for camera in found if not on_wrist(camera)]
    fitted = ((c, fit_plane(shape.cameras[c], found[c], places.astype(float), pans)) for c in fixed)
    planes = {camera: plane for camera, plane in fitted if plane is not None}
    planes = planes if len(planes) == len(fixed) else {}
    for camera, plane in planes.items():
        found[camera] = plane.pixels(places.reshape(-1, 2).astype(float)).reshape(places.shape)
    every = [
        Lesson(one, reels[n], ahead[n], places[n], [each[n] for each in found.values()])
        for n, one in enumerate(shown)
    ]
    return every, planes


def milestones(shown: TrainingEpisode, middle: float) -> Floats:
    """For each frame, the states as the last joint, the jaw, next shuts and next opens."""
    found = np.full((len(shown.state), MILESTONES, shown.state.shape[1]), np.nan, np.float32)
    turns = np.diff((shown.state[:, -1] > middle).astype(int))
    for frame in np.flatnonzero(turns)[::-1]:
        found[: frame + 1, int(turns[frame] > 0)] = shown.state[frame]
    return found


def _places(shown: TrainingEpisode) -> list[tuple[float, float]]:
    noted = shown.note.places if shown.note else {}
    return [next((noted[n] for n in names if n in noted), (np.nan, np.nan)) for names in _NAMES]
