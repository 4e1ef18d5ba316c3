"""Calibrations that are valid but wrong, as far as the registers show."""

from so101_core.alignment import alignment_path
from so101_core.joints import GRIPPER, JOINTS
from so101_diagnostics.doctor.examination import Examination, Finding, finding
from so101_hardware.bus import sts3215 as sts
from so101_hardware.calibration.identify import mismatch, outside_range, wrong_setting
from so101_hardware.calibration.joint_map import (
    SERVO_IDS,
    Calibration,
    range_flaws,
    read_calibration,
)

CALIBRATE = "Run 'so101 calibrate'."


def check_settings(exam: Examination) -> list[Finding]:
    """Settings under which it is not safe to move a joint at all."""
    if found := wrong_setting(exam.bus):
        next_step = f"{CALIBRATE} It sets an STS3215 right; any other servo must be replaced."
        return [finding("calibration_mismatch", *found, next_step)]
    for joint, phase in enumerate(exam.bus.read(sts.PHASE, SERVO_IDS).values()):
        if phase & sts.REVERSE_PHASE_BITS not in (0, sts.REVERSE_PHASE_BITS):
            evidence = (
                f"The {JOINTS[joint]} servo's motor and sensor are set to opposite directions."
            )
            return [finding("inverted", joint, evidence, CALIBRATE)]
    exam.expectation.vet(exam.expectation.in_use(read_calibration(exam.bus)))
    return []


def check_calibration(exam: Examination) -> list[Finding]:
    if exam.expectation.store is not None:
        exam.expectation.store.undo_unfinished(exam.bus)
    held = read_calibration(exam.bus)
    calibration = exam.expectation.in_use(held)
    if found := mismatch(held, calibration):
        return [_swapped_ids(held, calibration) or _another_arm(*found)]
    flaws = range_flaws(held, exam.model)
    if unset := [flaw for flaw in flaws if flaw.kind == "unset"]:
        return [finding("calibration_mismatch", unset[0].joint, f"{unset[0].text}.", CALIBRATE)]
    positions = [reading.position for reading in exam.bus.readings(SERVO_IDS).values()]
    if found := outside_range(held, positions):
        next_step = f"The servos hold another arm's calibration, or a horn has moved. {CALIBRATE}"
        return [finding("calibration_mismatch", *found, next_step)]
    for flaw in flaws:
        if flaw.kind == "wide":
            return [finding("range_too_wide", flaw.joint, f"{flaw.text}.", CALIBRATE)]
        next_step = f"The sweep was cut short, or the joint was jammed then. {CALIBRATE}"
        return [finding("calibration_mismatch", flaw.joint, f"{flaw.text}.", next_step)]
    exam.unchecked.extend(_unknown_roll(exam, calibration))
    backwards = (runs_backwards(exam, calibration, joint) for joint in range(GRIPPER))
    return [found for found in backwards if found]


def _unknown_roll(exam: Examination, calibration: Calibration) -> list[str]:
    fits = exam.expectation.fits
    if _was_proved(exam, calibration) or (
        fits and alignment_path(fits, calibration.identity).exists()
    ):
        return []
    return [
        (
            "wrist_roll's zero, which LeRobot puts wherever the wrist was held. The bus cannot "
            "tell where that was. 'so101 align' finds it, and should come before any pick."
        )
    ]


def _was_proved(exam: Examination, calibration: Calibration) -> bool:
    history = exam.expectation.store.history() if exam.expectation.store else []
    return any(r.origin == "calibrated" and r.calibration == calibration for _, r in history)


def runs_backwards(exam: Examination, calibration: Calibration, joint: int) -> Finding | None:
    """On a standard arm. One that is built otherwise must have proved it in `calibrate`."""
    servo = SERVO_IDS[joint]
    reversed_servo = bool(exam.bus.read(sts.PHASE, [servo])[servo] & sts.REVERSE_PHASE_BITS)
    if _was_proved(exam, calibration) or reversed_servo == bool(
        calibration.joints[joint].drive_mode
    ):
        return None
    evidence = (
        f"The {JOINTS[joint]} servo is set to turn backwards, and the calibration does not know."
        if reversed_servo
        else f"The calibration mirrors {JOINTS[joint]} (drive_mode 1); a standard arm's does not."
    )
    return finding("inverted", joint, evidence, f"{CALIBRATE} It learns each joint's direction.")


def _swapped_ids(held: Calibration, expected: Calibration) -> Finding | None:
    differing = held.differences(expected)
    ours, theirs = ({c.joints[i].registers for i in differing} for c in (held, expected))
    if ours != theirs:
        return None
    names = " and ".join(JOINTS[index] for index in differing)
    evidence = f"The ids of {names} hold each other's calibration."
    next_step = "The servos have exchanged ids. Run 'so101 setup-motors'."
    return finding("wrong_id", differing[0], evidence, next_step)


def _another_arm(joint: int, evidence: str) -> Finding:
    next_step = (
        "The file is another arm's, perhaps the leader's, or older than this arm's calibration. "
        "Check the port and the file; 'so101 calibration export --out held.json' saves what the "
        "servos hold."
    )
    return finding("calibration_mismatch", joint, evidence, next_step)
