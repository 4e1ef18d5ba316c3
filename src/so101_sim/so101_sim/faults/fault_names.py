"""The faults that the twin can have, by name. Light enough for the command line's help."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from so101_core.errors import BadInputError
from so101_core.joints import GRIPPER, JOINTS


class FaultKind(NamedTuple):
    meaning: str
    code: str | None = None
    """What the doctor should call it, if it is the doctor's business."""
    joints: Sequence[int] = ()
    """Which joints it can be put on; none if it concerns the whole rig."""
    camera: Literal["wrist", "fixed"] | None = None
    """The role of the camera that has it. Of several fixed cameras, the first has it."""


_ANY, _BEHIND_A_SERVO, _GRIPPER = range(6), range(1, 6), (5,)
_SWEPT = (0, 1, 2, 3, 5)  # wrist_roll's range is the whole turn

FAULT_KINDS = {
    "no_port": FaultKind("the USB cable is out", "no_port"),
    "no_reply": FaultKind("the servos have no power", "no_reply"),
    "chain_break": FaultKind("the cable into the servo is loose", "chain_break", _BEHIND_A_SERVO),
    "broken_cable": FaultKind("that cable is broken", "chain_break", _BEHIND_A_SERVO),
    "bad_socket": FaultKind("the socket it comes from is broken", "chain_break", _BEHIND_A_SERVO),
    "flaky_link": FaultKind("that cable loses 20 to 50 % of exchanges", "flaky_link", _ANY),
    "wrong_id": FaultKind("the servo has an id above 6", "wrong_id", _ANY),
    "wrong_baud": FaultKind("the servo has another baud rate", "wrong_baud", _ANY),
    "duplicate_id": FaultKind("the servo has another one's id", "duplicate_id", _ANY),
    "factory": FaultKind("all six are new: id 1, no calibration", "duplicate_id"),
    "voltage": FaultKind("12 V on the 7.4 V servos", "voltage"),
    "low_voltage": FaultKind("a supply of 3.5 to 4.3 V", "voltage"),
    "overheat": FaultKind("the servo is at 62 to 85 C", "overheat", _ANY),
    "overload": FaultKind("it has pushed until its protection tripped", "overload", _ANY),
    "locked_up": FaultKind("after that it blinks, silent until power-off", "overload", _ANY),
    "torque_off": FaultKind("its torque is off while the others hold", "torque_off", _ANY),
    "jam": FaultKind("the joint is stuck", "jam", _ANY),
    "obstruction": FaultKind("something stops the jaw part way", "jam", _GRIPPER),
    "inverted": FaultKind("the servo is set to turn backwards", "inverted", _ANY),
    "mirrored": FaultKind("the jaw is built so: only eyes can tell", "inverted", _GRIPPER),
    "range_too_wide": FaultKind("the range runs past a stop", "range_too_wide", _SWEPT),
    "calibration_mismatch": FaultKind("the servos hold another arm's", "calibration_mismatch"),
    "uncalibrated": FaultKind("the servo has no calibration", "calibration_mismatch", _SWEPT),
    "multi_turn": FaultKind("the servo counts whole turns", "calibration_mismatch", _ANY),
    "dead_servo": FaultKind("the servo is silent for good", "dead_servo", _ANY),
    "dead_motor": FaultKind("it answers, but its motor is burnt out", "dead_servo", _ANY),
    "echo": FaultKind("the adapter hears itself, which does no harm"),
    "wrist_camera_unplugged": FaultKind("it sends no frames", camera="wrist"),
    "overhead_camera_unplugged": FaultKind("it sends no frames", camera="fixed"),
    "wrist_camera_covered": FaultKind("its frames are dark", camera="wrist"),
    "overhead_camera_covered": FaultKind("its frames are dark", camera="fixed"),
    "wrist_camera_mirrored": FaultKind("its pictures are flipped left to right", camera="wrist"),
    "overhead_camera_mirrored": FaultKind("its pictures are flipped left to right", camera="fixed"),
    "cube_removed": FaultKind("the cube is off the table"),
    "plate_removed": FaultKind("the plate is off the table"),
}


def parse_fault(text: str) -> tuple[str, int | None]:
    """NAME or NAME:JOINT. A fault of one joint is the gripper's unless another is named."""
    name, _, joint = (part.strip() for part in text.lower().replace("-", "_").partition(":"))
    if name not in FAULT_KINDS:
        raise BadInputError(f"There is no fault {name!r}. Choose from: {', '.join(FAULT_KINDS)}.")
    allowed = {key: i for i in FAULT_KINDS[name].joints for key in (JOINTS[i], str(i + 1))}
    if joint and joint not in allowed:
        choices = ", ".join(JOINTS[index] for index in FAULT_KINDS[name].joints) or "no joint"
        raise BadInputError(f"The fault {name} cannot be put on {joint!r}. It takes: {choices}.")
    return name, allowed.get(joint or JOINTS[GRIPPER])
