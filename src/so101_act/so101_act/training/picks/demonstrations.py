"""Finds the grasp and the release in each episode, and from them where the thing was all along."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from so101_act.keypoints.rig import KeypointRig, headings
from so101_act.training.training_set import TrainingEpisode
from so101_core.frames import Array
from so101_core.joints import GRIPPER
from so101_data.geometry import PickGeometry
from so101_data.layout import IMAGES

_PRESSING = 1.5  # percent by which the jaw's goal is tighter than it, as it closes or holds
_SHORTEST_HOLD = 0.5  # s
_SHUT = 1.0  # percent from where the jaw ends up, at which it has met the thing
_LATEST = 20  # picks that say where the fixed camera stands


class Moments(NamedTuple):
    """Frames. Those that an episode begins after are 0."""

    closing: float
    shut: float
    release: float


@dataclass(frozen=True)
class Demonstration:
    shown: TrainingEpisode
    moments: Moments
    picked: Array
    put: Array
    """The thing's centre as the joints have it: at the grasp, and at the release."""
    places: Array
    """The x and y of the thing and of its destination, as the fixed camera would have them."""
    yaw: float
    """As it was noted, or else that of the jaws at the grasp."""

    @classmethod
    def of(cls, shown: TrainingEpisode, rig: KeypointRig, fps: float) -> "Demonstration":
        moments, noted = find_moments(shown, fps), geometry_of(shown)
        frames = [int(moments.closing), int(moments.release)]
        picked, put = rig.grips(tools := rig.tools(shown.state[frames]))
        places, yaw = np.array([picked[:2], put[:2]]), float(headings(tools)[0])
        if noted is not None:
            places[1], yaw = noted.destination[:2], yaw if noted.yaw is None else noted.yaw
            if noted.yaw is not None or not shown.is_correction:
                places[0] = noted.thing[:2]
        return cls(shown, moments, picked, put, places, yaw)


def geometry_of(shown: TrainingEpisode) -> PickGeometry | None:
    return shown.note.geometry if shown.note else None


def find_moments(shown: TrainingEpisode, fps: float) -> Moments:
    """By the last time that the jaw pressed for long. Without one, all is after the release."""
    jaw = shown.state[:, GRIPPER]
    runs = ndimage.find_objects(ndimage.label(jaw - shown.action[:, GRIPPER] > _PRESSING)[0])
    holds = [
        run for (run,) in runs if run.stop - run.start >= _SHORTEST_HOLD * fps or not run.start
    ]
    if not holds:
        return Moments(0, 0, 0)
    first, last = holds[-1].start, holds[-1].stop - 1
    return Moments(first, first + int(np.argmax(jaw[holds[-1]] <= jaw[last] + _SHUT)), last)


def fit_rig(
    shown: Sequence[TrainingEpisode], keys: Sequence[str], fps: float
) -> KeypointRig | None:
    """None unless these are our recorder's picks, and corrections, with both of its cameras."""
    whole = [one for one in shown if not one.is_correction]
    noted = [geometry for one in whole if (geometry := geometry_of(one))]
    if not noted or len(noted) < len(whole) or any(n.model != noted[-1].model for n in noted):
        return None
    last = noted[-1]
    names = {camera.on_wrist: name for name, camera in last.cameras.items()}
    if len(names) < 2 or not {IMAGES + name for name in names.values()} <= set(keys):
        return None
    stands = [n.cameras[names[False]] for n in noted[-_LATEST:] if names[False] in n.cameras]
    # One of them, since a mean of rotation vectors is no rotation near half a turn.
    positions = np.array([camera.position for camera in stands])
    central = np.linalg.norm(positions - np.median(positions, axis=0), axis=1).argmin()
    things = np.array([n.thing for n in noted])
    rig = KeypointRig(
        model=last.model,
        signs=last.signs,
        zeros=last.zeros,
        wrist_key=IMAGES + names[True],
        fixed_key=IMAGES + names[False],
        wrist=last.cameras[names[True]],
        fixed=stands[central],
        delay=last.delay,
        grip=(0, 0, 0),
        heights=(np.median(things[:, 2]), np.median([n.destination[2] for n in noted])),
        grip_height=0,
        sides=np.median([n.sides for n in noted]) // 4 * 2 + 2,
    )
    states = [one.state[int(find_moments(one, fps).closing)] for one in whole]
    tools = rig.tools(np.array(states, float))
    grip = np.median(np.einsum("nji,nj->ni", tools[:, :3, :3], things - tools[:, :3, 3]), axis=0)
    rig = rig.model_copy(update={"grip": tuple(grip.tolist())})
    return rig.model_copy(update={"grip_height": float(np.median(rig.grips(tools)[:, 2]))})
