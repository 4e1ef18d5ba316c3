"""Keeps the doctor from opening jaws that hold something."""

from so101_core.joints import GAP_PER_RADIAN, GRIPPER
from so101_diagnostics.doctor.examination import Examination, Finding, finding
from so101_diagnostics.doctor.gripper_checks import lies_on_the_table
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.probe import probing
from so101_hardware.calibration.joint_map import Calibration

_NARROWEST = 0.01  # m between the jaws; nearer than this, they count as closed on nothing
_WIDEST = 0.08  # m between the jaws; wider than this, they are too far open to hold anything


def held_object(exam: Examination, calibration: Calibration) -> Finding | None:
    """A jaw that will not close holds something, or is jammed. Only opening it would tell which."""
    closing = 1 if calibration.joints[GRIPPER].drive_mode else -1
    if lies_on_the_table(exam, calibration):
        return None
    with probing(exam.bus, exam.clock, GRIPPER) as probe:
        closed = probe.highest if closing > 0 else probe.lowest
        gap = closing * (closed - probe.start) * sts.TICK * GAP_PER_RADIAN
        if not _NARROWEST <= gap <= _WIDEST:
            return None
        push = probe.push_once(closing)
    if push.moved or not sts.draws_current(push.duty, push.volts, push.current):
        return None
    if exam.ask("in_the_way", "Is anything between the jaws, or in their way?", GRIPPER) is False:
        return None
    evidence = (
        f"The jaw will not close, {gap * 1e3:.0f} mm from closed. It was not opened, since it may "
        "hold something."
    )
    next_step = (
        "Pull out what it holds, or let 'so101 pick' put it down. If the jaws are empty, switch "
        "the power off and clear what binds; if they are closed, run 'so101 calibrate'."
    )
    return finding("jam", GRIPPER, evidence, next_step)
