"""Checks a motion that is known beforehand along its whole curve, and not only at its points."""

import numpy as np

from so101_core.errors import BadInputError, GuardError
from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS, GRIPPER
from so101_core.trajectory import Trajectory
from so101_hardware.driver.guard.surroundings import Surroundings

LARGEST_STEP = 0.35
"""Radians by which a command may outrun the speed limit, to be slowed down. More is refused."""
LONGEST_WAY = 300.0
"""Radians of one trajectory. The driver does nothing else while it checks them."""

_BEYOND_RANGE = 0.05  # rad that are cut off without a refusal
_SAMPLES_A_SEGMENT = 12  # samples; enough to find the top of a cubic's or a quintic's bulge
_LEAST_STRIDE = 0.02  # rad between two poses that are checked; bounds the cost near a wall
_MOST_STRIDE = 0.2  # rad between two poses that are checked; gradients hold no farther
_DEEPER = 0.003  # m by which a motion may deepen a touch that it starts in


def sampled(trajectory: Trajectory, since: float) -> tuple[Array, Array]:
    """Times from `since` on, and the joints at each. Straight lines join them closely enough."""
    knots = np.append(since, trajectory.times[trajectory.times > since])
    times = knots
    if trajectory.velocities is not None:
        shares = np.linspace(0, 1, _SAMPLES_A_SEGMENT, endpoint=False)
        times = np.append(knots[:-1, None] + np.diff(knots)[:, None] * shares, knots[-1])
    return times, trajectory.sample(times)


def require_in_range(times: Array, poses: Array, start: Array, lower: Array, upper: Array) -> None:
    """A joint that rests outside its range may stay there or come in."""
    beyond = np.maximum(np.minimum(lower, start) - poses, poses - np.maximum(upper, start))
    point, joint = np.unravel_index(beyond.argmax(), beyond.shape)
    if beyond[point, joint] > _BEYOND_RANGE:
        raise GuardError(
            f"{ARM_JOINTS[joint]} cannot go to {poses[point, joint]:.3f} rad, where the trajectory "
            f"has it at {times[point]:.2f} s.",
            f"Keep it between {lower[joint]:.3f} and {upper[joint]:.3f}, also between "
            "the points: velocities are in rad/s.",
            reason="range",
            joint=int(joint),
            time=float(times[point]),
        )


def require_no_jump(times: Array, poses: Array, start: Array, max_speed: float) -> None:
    """Also many small ones, which would add up to a lag."""
    steps = np.abs(np.diff(poses, axis=0, prepend=[start]))
    excess = steps.cumsum(axis=0) - max_speed * (times - times[0])[:, None]
    lag = excess - np.minimum.accumulate(excess.clip(max=0))
    point, joint = np.unravel_index(np.argmax(lag), lag.shape)
    if lag[point, joint] > LARGEST_STEP:
        raise GuardError(
            f"{ARM_JOINTS[joint]} would jump {lag[point, joint]:.2f} rad ahead of its speed "
            f"limit at {times[point]:.2f} s.",
            f"Start from the present pose, and keep under {max_speed} rad/s.",
            reason="speed",
            joint=int(joint),
            time=float(times[point]),
        )


def require_clear(
    surroundings: Surroundings,
    times: Array,
    poses: Array,
    rows: slice = slice(None),
    leaving: bool = True,
) -> None:
    """Of the walls. `poses` has six joints. With `leaving`, it may start from beyond one."""
    travelled = np.append(0, np.abs(np.diff(poses, axis=0)).max(axis=1).cumsum())
    way, last, pose = 0.0, poses[0], poses[0]
    found = surroundings.model.at(pose)
    allowed = found.gaps[rows] - _DEEPER if leaving else np.inf
    while True:
        gaps, gradients = found.gaps[rows], found.gradients[rows]
        if (room := gaps - np.minimum(surroundings.walls(pose)[rows], allowed)).min() < 0:
            row = int(room.argmin())
            push = gradients[row] * (pose - last) if way else -np.abs(gradients[row])
            time = float(np.interp(way, travelled, times))
            raise _refusal(surroundings, row, int(push[:GRIPPER].argmin()), time)
        if way == travelled[-1]:
            return
        allowed, last = np.maximum(allowed, gaps - _DEEPER), pose
        safe = float((room / (np.abs(gradients).sum(axis=1) + 1e-6)).min())
        way = min(way + min(max(safe, _LEAST_STRIDE), _MOST_STRIDE), float(travelled[-1]))
        pose = np.array([np.interp(way, travelled, column) for column in poses.T])
        found = surroundings.model.at(pose)


def require_short_enough(poses: Array) -> None:
    if (way := np.abs(np.diff(poses, axis=0)).max(axis=1, initial=0).sum()) > LONGEST_WAY:
        raise BadInputError(
            f"The trajectory turns the joints by {way:.0f} rad in all, and {LONGEST_WAY:.0f} can "
            "be checked at once.",
            "Send it in parts.",
        )


def _refusal(surroundings: Surroundings, row: int, joint: int, time: float) -> GuardError:
    part, other = surroundings.model.parts(row)
    on_table = surroundings.model.on_table(row)
    remedy = "Change the motion."
    if on_table:
        remedy = (
            "Keep the motion higher. If the table has moved, run 'so101 align' again."
            if surroundings.aligned
            else "Keep the motion higher. If the base is raised, set table.height."
        )
    return GuardError(
        f"At {time:.2f} s, {ARM_JOINTS[joint]} would take {part} into {other}.",
        remedy,
        reason="table" if on_table else "body",
        joint=joint,
        time=time,
    )
