"""Joints that are told to move, and do not."""

from so101_core.joints import JOINTS
from so101_diagnostics.examination import Examination, Finding, finding, replace_servo
from so101_hardware import sts3215 as sts
from so101_hardware.calibration import SERVO_IDS, read_calibration
from so101_hardware.identify import outside_range
from so101_hardware.probe import NUDGE, Push, probing

# Ticks of range that a push needs: the servo goes no farther, and weakens on the way there.
_ROOM = 3 * NUDGE
_LEAST_CURRENT_SHARE = 0.2


def check_jams(exam: Examination) -> list[Finding]:
    positions = [reading.position for reading in exam.bus.readings(SERVO_IDS).values()]
    ranges_hold = outside_range(read_calibration(exam.bus), positions) is None
    for joint in reversed(range(len(JOINTS))):
        pushes = _try_both_ways(exam, joint)
        if not pushes or pushes[-1].moved:
            continue
        push = max(pushes, key=lambda push: push.duty)
        # Where the ranges are wrong, the one way that they allow may lead straight into a stop.
        if ranges_hold or len(pushes) == 2 or not _draws_current(push):
            return [_stuck(exam, joint, push)]
    return []


def _try_both_ways(exam: Examination, joint: int) -> list[Push]:
    """Toward the middle of the range first, and only until the joint moves."""
    pushes: list[Push] = []
    with probing(exam.bus, exam.clock, joint) as probe:
        for direction in sorted((-1, 1), key=probe.room, reverse=True):
            if probe.room(direction) >= _ROOM and not any(push.moved for push in pushes):
                pushes.append(probe.nudge(direction))
    return pushes


def _draws_current(push: Push) -> bool:
    stalled = push.duty**2 * push.volts / sts.RESISTANCE
    return push.current > _LEAST_CURRENT_SHARE * stalled


def _stuck(exam: Examination, joint: int, push: Push) -> Finding:
    name, servo = JOINTS[joint], SERVO_IDS[joint]
    evidence = (
        f"Driven at {push.duty:.0%}, {name} moved {abs(push.travel) * 360 / sts.TICKS:.1f} deg and "
        f"drew {push.current * 1e3:.0f} mA."
    )
    if not _draws_current(push):
        if not exam.bus.read(sts.PHASE, [servo])[servo] & sts.NO_CURRENT_PHASE_BIT:
            return replace_servo(joint, f"{evidence} A jammed motor would draw much more.")
        question = f"With the power off and the arm supported, does {name} turn by hand?"
        turns = exam.ask("turns_by_hand", question, joint)
        if turns:
            return replace_servo(joint, f"{evidence} It turns by hand.")
        if turns is None:
            evidence += " This servo measures no current, so a dead motor would look the same."
    next_step = (
        f"Support the arm and switch its power off. Move {name} by hand, and clear what binds: a "
        "cable, a screw that is too long, support left from printing. Do not calibrate before "
        "that, or the jam becomes the reference."
    )
    return finding("jam", joint, evidence, next_step)
