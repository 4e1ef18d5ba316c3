"""The way down to a surface, whose last stretch is slow enough for a touch to do no harm."""

from collections.abc import Sequence

import numpy as np

from so101_core.errors import CollisionError
from so101_core.frames import Array
from so101_core.trajectory import Trajectory
from so101_pick_place.motion import PickMotion

_PACE = 0.75  # of the configured speed, above the last stretch
_SPEED = 0.035  # m/s within it
_BRAKING = 0.8  # m/s^2, down to that speed
_FELT = 0.007  # m that the hand should have sunk; friction alone holds it back by up to 5 mm
_WINDOW = 0.22  # s in which it should have
_STALLED = 0.002  # m that it sinks meanwhile on a surface, as the links give
_PERIOD = 0.02  # s between two checks of that
_BACKING_TIME = 1.0  # s within which the driver has backed off from a touch, and said so
_SPARE = 0.003  # m above the touch at which to stop


def land(motion: PickMotion, way: Sequence[Array], stretch: float) -> None:
    """Through these waypoints, slowly for the last `stretch` metres of height.

    A touch there is the surface, met early, and the arm stops just above it. One higher up is a
    collision like any other.
    """
    arm, clock = motion.arm, motion.clock
    trajectory, top = _slowing(motion, way, stretch), _height(motion, way[-1]) + stretch
    touch = None
    try:
        if stretch < 2 * _FELT:  # It would be over before a stall shows.
            motion.follow(trajectory)
        elif (touch := _feel_the_way(motion, trajectory, top)) is None:
            motion.follow(motion.paths.timed([arm.joints(), way[-1]]))
    except CollisionError:
        past = [arm.joints_at(clock.now() - ago) for ago in np.arange(0, _BACKING_TIME, _PERIOD)]
        touch = min(past, key=lambda q: _height(motion, q))
        if _height(motion, touch) > top:
            raise
    if touch is not None:
        above = motion.paths.raised(touch, _SPARE)
        try:
            motion.follow(_slowing(motion, [above], stretch))
        except CollisionError:  # The driver has felt the same touch, and was backing off.
            motion.follow(_slowing(motion, [above], stretch))


def _feel_the_way(motion: PickMotion, trajectory: Trajectory, top: float) -> Array | None:
    """The pose in which the hand stopped sinking, if it did so below `top`.

    The driver is slow to feel such a touch, since at first it only takes weight off the joints.
    """
    arm, clock, trajectory = motion.arm, motion.clock, trajectory.slowed(motion.journal.pace)
    arm.stream(trajectory)
    began = clock.now()
    while (elapsed := clock.now() - began) < trajectory.duration:
        q, earlier = arm.joints(), arm.joints_at(clock.now() - _WINDOW)
        due = _height(motion, trajectory.at(elapsed - _WINDOW)) - _height(
            motion, trajectory.at(elapsed)
        )
        sunk = _height(motion, earlier) - _height(motion, q)
        limit = arm.limit()
        stalled = limit.holds or (not limit and due >= _FELT and sunk < _STALLED)
        if _height(motion, q) <= top and stalled:
            return q
        clock.sleep(_PERIOD)
    return None


def _slowing(motion: PickMotion, way: Sequence[Array], stretch: float) -> Trajectory:
    """Still to be slowed by the journal's pace."""
    quick = motion.paths.timed([motion.arm.joints(), *way], _PACE)
    assert quick.velocities is not None
    heights = np.array([_height(motion, q) for q in quick.positions])
    above = (heights[1:] - heights[-1] - stretch).clip(min=0)
    allowed, steps = (
        np.sqrt(_SPEED**2 + 2 * _BRAKING * above) / motion.journal.pace,
        np.diff(quick.times),
    )
    slower = np.maximum(1, -np.diff(heights) / steps / allowed)
    times = quick.times[0] + np.append(0, np.cumsum(steps * slower))
    return Trajectory(times, quick.positions, quick.velocities / np.append(1, slower)[:, None])


def _height(motion: PickMotion, q: Array) -> float:
    return float(motion.paths.model.tool_pose(q)[2, 3])
