"""Plain moves. Each refuses bad input before it takes the arm."""

from collections.abc import Mapping

from so101.session.base import Session
from so101_core.errors import BlockedError, OutOfReachError
from so101_core.frames import Array
from so101_core.holding import THINNEST
from so101_core.joints import GRIPPER
from so101_core.moves import ToolGoal, joint_goal, number, way_to_joints
from so101_core.ports import GripResult

_OPEN = 0.9  # rad; the fingertips are then about 8 cm apart


def move_tool(session: Session, goal: ToolGoal) -> Array:
    goal.require_reachable(session.workcell())
    with session.claim() as claim:
        return goal.move(claim.workcell, claim.arm)


def move_joints(session: Session, angles: Mapping[str, float]) -> None:
    goal = joint_goal(session.workcell(), angles)
    with session.claim() as claim:
        claim.arm.follow(way_to_joints(claim.workcell, claim.arm.joints(), goal))


def move_gripper(session: Session, angle: float) -> GripResult:
    """Closing may end on something, which the jaws then hold. Opening must not."""
    angle, model = number(angle, "The gripper's angle", "radians"), session.config.arm.nominal
    lower, upper = model.lower[GRIPPER], model.upper[GRIPPER]
    if not lower <= angle <= upper:
        raise OutOfReachError(
            f"gripper cannot go to {angle:g} rad.",
            f"Keep it between {lower:.3f}, which is closed, and {upper:.3f}.",
        )
    with session.claim() as claim:
        result = claim.arm.grip(angle)
    if result.stalled and result.position < angle:
        raise BlockedError(
            f"The jaw stopped at {result.position:.2f} rad, on its way to {angle:.2f}.",
            "Clear its way. If nothing is there, run 'so101 doctor'.",
        )
    return result


def open_gripper(session: Session) -> GripResult:
    return move_gripper(session, _OPEN)


def close_gripper(session: Session) -> GripResult:
    """It has `stalled` only if something is between the jaws."""
    closed = float(session.config.arm.nominal.lower[GRIPPER])
    result = move_gripper(session, closed)
    return GripResult(result.position, result.stalled and result.position > closed + THINNEST)
