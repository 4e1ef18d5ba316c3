"""Tells a frozen picture from one that has no reason to change.

A camera that sees the arm changes its picture in proportion to the arm's motion. How much motion
that takes is learned from the frames beside each standstill.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from so101_core.frames import Array

_SHORTEST = 0.2  # s; a briefer standstill is a few dropped frames
_LEAST_TRAVEL = 3.0  # deg of a joint; more than backlash hides from a camera
_BLIND_TRAVEL = 15.0  # deg, which even a far camera must show
_DELAYS = (-0.05, 0.25)  # s by which a sound picture may trail the joints
_LIVELY = 3  # changes of the picture over as much motion beside the standstill
_LEAP = 2.5  # times the next change; a frozen picture catches up at once
_SATURATED = 1.15  # times; the same where any motion changes most of the picture
_NOISE = 0.3  # grey levels by which a keyframe alone may change a picture
_ABRUPT = 0.3  # of the usual change; an arm that leaves the view fades from it


@dataclass(frozen=True)
class Standstill:
    start: float
    end: float
    """Seconds into the episode."""
    travel: float
    """Degrees that a joint moves meanwhile."""
    share: float
    """Of the arm's whole path."""
    thaws: bool
    """It ends as only a freeze does. Otherwise the arm may have left the view for good."""


def standstills(changes: Array, since: Array, state: Array, fps: float) -> Iterator[Standstill]:
    """Those that the arm's motion does not explain.

    For each frame, `changes` is its difference from the last, and `since` the first that looked
    the same.
    """
    path = np.append(0, np.cumsum(np.linalg.norm(np.diff(state, axis=0), axis=1)))
    fresh = np.flatnonzero(since == np.arange(len(since)))
    usual = np.median(changes[fresh[1:]]) if len(fresh) > 1 else 0.0
    delays = range(round(_DELAYS[0] * fps), round(_DELAYS[1] * fps) + 1)
    ends = np.append(fresh[1:], len(since)) - 1
    shortest = max(2, _SHORTEST * fps, 2 * np.median(np.diff(fresh)) if len(fresh) > 2 else 0)
    for place in np.flatnonzero(ends - fresh >= shortest).tolist():
        start, end = int(fresh[place]), int(ends[place])
        spans = (np.clip([start - delay, end - delay], 0, len(state) - 1) for delay in delays)
        travel = min(np.ptp(state[first : last + 1], axis=0).max() for first, last in spans)
        covered, earlier, later = path[end] - path[start], fresh[1 : place + 1], fresh[place + 1 :]
        lively = [
            np.sum(np.abs(path[side] - path[edge]) <= covered) >= _LIVELY
            for side, edge in ((earlier, start), (later, end))
        ]
        thaws = False
        if travel >= _LEAST_TRAVEL and any(lively) and len(later) > 1:
            leap, step = changes[later[0]], np.median(changes[later[1:4]])
            abrupt = all(lively) and changes[start] >= _ABRUPT * usual
            thaws = bool(leap >= max(usual, _NOISE, (_SATURATED if abrupt else _LEAP) * step))
        lasts = not len(later) and travel >= _BLIND_TRAVEL and (lively[0] or not place)
        if thaws or lasts:
            yield Standstill(start / fps, end / fps, travel, covered / path[-1], thaws)
