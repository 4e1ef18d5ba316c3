"""Finds the frames of an episode that are worth learning from."""

from collections.abc import Sequence

import numpy as np

from so101_core.joints import GRIPPER
from so101_data.check.motion import MOVED, START_GAP, Joints

_LEAD_IN = 0.3  # s before the first clear motion, in which that motion sets off
_LEAD_OUT = 0.7  # s after the last, from which a policy learns to stop
_WORTH_IT = 0.2  # s; a shorter wait harms nothing, so a second fix changes nothing
_CAUGHT_UP = 8.0  # deg from its goal; about a leader's usual lead
_LONGEST_LEAP = 2.0  # s; a joint that is still far off by then is not catching up


def useful_frames(arms: Sequence[Joints], fps: float) -> tuple[range, list[str]]:
    """With what is left out, in words. An episode in which nothing moves stays whole."""
    length, said = len(arms[0].state), []
    if (first := _caught_up(arms, fps)) > 0:
        said.append(f"trimmed {first / fps:.2f} s in which the arm leaps to its first goal")
    values = np.hstack([part[first:] for arm in arms for part in (arm.state, arm.action)])
    begun, ended = (
        np.flatnonzero(np.abs(values - np.median(rest, axis=0)).max(axis=1) > MOVED)
        for rest in (values[:3], values[-3:])
    )
    if not (len(begun) and len(ended)):
        return range(first, length), said
    before = int(begun[0]) - round(_LEAD_IN * fps)
    after = len(values) - 1 - max(int(ended[-1]), int(begun[0])) - round(_LEAD_OUT * fps)
    before, after = (wait if wait >= _WORTH_IT * fps else 0 for wait in (before, after))
    for wait, where in ((before, "start"), (after, "end")):
        if wait:
            said.append(f"trimmed {wait / fps:.2f} s of idle {where}")
    return range(first + before, length - after), said


def _caught_up(arms: Sequence[Joints], fps: float) -> int:
    comparable = [arm for arm in arms if arm.units[0] == arm.units[1]]
    gaps = [np.abs(arm.action - arm.state)[:, :GRIPPER].max(axis=1) for arm in comparable]
    if not gaps or (gap := np.max(gaps, axis=0))[0] <= START_GAP:
        return 0
    return int(np.argmax(gap[: round(_LONGEST_LEAP * fps)] < _CAUGHT_UP))
