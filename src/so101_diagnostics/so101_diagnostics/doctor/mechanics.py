"""Joints that are told to move, and do not."""

import numpy as np

from so101_core.frames import Array
from so101_core.joints import ELBOW, JOINTS, LIFT, PAN, is_folded
from so101_diagnostics.doctor.calibration_checks import CALIBRATE
from so101_diagnostics.doctor.examination import Examination, Finding, finding, replace_servo
from so101_diagnostics.doctor.held_object import held_object
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.probe import Push, probing
from so101_hardware.calibration.identify import outside_range
from so101_hardware.calibration.joint_map import SERVO_IDS, JointMap, range_flaws, read_calibration
from so101_hardware.driver.power import is_torque_off

_LIFTED = 60  # ticks, which take a fallen hand off the table, or the forearm off the shoulder
_TELLING_DUTY = 0.12  # share of the full duty at which a stalled motor draws several counts
_LOAD_DOUBT = 1.5  # times the model's load, for a weak servo or a heavy arm


def check_jams(exam: Examination) -> list[Finding]:
    positions = [reading.position for reading in exam.bus.readings(SERVO_IDS).values()]
    calibration = exam.expectation.in_use(held := read_calibration(exam.bus))
    ranges_hold = outside_range(held, positions) is None
    # With a wrong calibration the arm may lie stretched out, whatever its readings say. Not every
    # wrong one shows, so an operator is always asked before the shoulder is blamed.
    doubt_lift = exam.operator is not None or not ranges_hold or bool(range_flaws(held, exam.model))
    joints = JointMap(calibration, exam.model)
    angles = joints.angles(np.array(positions))
    upward = joints.sign * exam.model.gravity_torque(angles)
    rests_folded = ranges_hold and is_folded(angles) and is_torque_off(exam.bus)
    if ranges_hold and (holding := held_object(exam, calibration)):
        return [holding]
    for joint in reversed(range(len(JOINTS))):
        if joint == LIFT and rests_folded:  # The forearm lies on its servo, and would be pinched.
            pushes = _wiggle_unloaded(exam, LIFT, ELBOW, upward)
        else:
            with probing(exam.bus, exam.clock, joint) as probe:
                pushes = probe.wiggle(upward[joint], propped=rests_folded and joint == ELBOW)
        if joint == PAN and pushes and not pushes[-1].moved and is_torque_off(exam.bus):
            # A hand that has fallen far out on the table drags harder than a weak pan can pull.
            pushes = _wiggle_unloaded(exam, PAN, LIFT, upward)
        if not pushes:
            exam.unchecked.append(
                f"Whether {JOINTS[joint]} is jammed: its range leaves no room to move it."
            )
        if not (stalls := [push for push in pushes if not push.moved]):
            continue
        push = max(stalls, key=lambda push: push.duty)
        if pushes[-1].moved:  # Without its motor, a joint may still fall the way it is pushed.
            if push.duty > _TELLING_DUTY and not push.current and _measures_current(exam, joint):
                return [_stuck(exam, joint, push)]
            continue
        heavy = _too_heavy(joint, upward[joint], push) or (joint == LIFT and doubt_lift)
        if heavy and _draws_current(push) and is_torque_off(exam.bus):
            if (turns := _turns_by_hand(exam, joint)) is False:
                return [_stuck(exam, joint, push)]
            if turns is None:
                exam.unchecked.append(
                    f"Whether {JOINTS[joint]} is jammed: the arm may lie too far out for it to "
                    "lift. Fold the arm by hand, and run the doctor again."
                )
            continue
        # Where the ranges are wrong, the one way that they allow may lead straight into a stop.
        if len({p.direction for p in pushes}) == 2 or not _draws_current(push):
            return [_stuck(exam, joint, push)]
        turns = _turns_by_hand(exam, joint)
        if turns and ranges_hold:
            evidence = f"{JOINTS[joint]} meets a stop inside its range, and turns freely by hand."
            return [finding("calibration_mismatch", joint, evidence, CALIBRATE)]
        if turns is False or (turns is None and ranges_hold):
            return [_stuck(exam, joint, push)]
    return []


def _wiggle_unloaded(exam: Examination, joint: int, raised: int, upward: Array) -> list[Push]:
    """While another joint holds the arm off what it lies on."""
    with probing(exam.bus, exam.clock, raised) as other:
        goal = other.start + np.sign(upward[raised]) * _LIFTED
        other.go_to(int(np.clip(goal, other.lowest, other.highest)))
        with probing(exam.bus, exam.clock, joint) as probe:
            return probe.wiggle(upward[joint])


def _too_heavy(joint: int, load: float, push: Push) -> bool:
    needed = sts.DRY_FRICTION + (1 + sts.LOAD_FRICTION[joint]) * abs(load)
    return bool(_LOAD_DOUBT * needed > push.duty * sts.stall_torque(push.volts))


def _measures_current(exam: Examination, joint: int) -> bool:
    servo = SERVO_IDS[joint]
    return not exam.bus.read(sts.PHASE, [servo])[servo] & sts.NO_CURRENT_PHASE_BIT


def _draws_current(push: Push) -> bool:
    return sts.draws_current(push.duty, push.volts, push.current)


def _turns_by_hand(exam: Examination, joint: int) -> bool | None:
    question = (
        f"Hold the arm, cut its power, try to turn {JOINTS[joint]} by hand, and switch the power "
        "on again. Did it turn?"
    )
    turns = exam.ask("turns_by_hand", question, joint)
    exam.clock.sleep(sts.START_TIME * (exam.operator is not None))
    return turns


def _stuck(exam: Examination, joint: int, push: Push) -> Finding:
    name = JOINTS[joint]
    evidence = (
        f"Driven at {push.duty:.0%}, {name} moved {sts.degrees(abs(push.travel)):.1f} deg and "
        f"drew {push.current * 1e3:.0f} mA."
    )
    if not _draws_current(push):
        if _measures_current(exam, joint):
            return replace_servo(joint, f"{evidence} A jammed motor would draw much more.")
        turns = _turns_by_hand(exam, joint)
        if turns:
            return replace_servo(joint, f"{evidence} It turns by hand.")
        if turns is None:
            evidence += " This servo measures no current, so a dead motor would look the same."
    next_step = (
        f"Support the arm and switch its power off. Move {name} by hand, and remove whatever "
        "blocks it: a cable, a screw that is too long, support left from printing. Do not "
        "calibrate before that, or the calibration will be wrong."
    )
    return finding("jam", joint, evidence, next_step)
