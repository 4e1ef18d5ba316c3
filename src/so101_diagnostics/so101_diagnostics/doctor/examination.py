"""What each of the doctor's checks has to work with, and what it may find."""

from dataclasses import dataclass, field
from typing import Literal

from so101_core.config import Config
from so101_core.joints import JOINTS
from so101_core.kinematics import ArmModel
from so101_core.operator import Operator, OperatorRequest
from so101_core.ports import Camera, Clock
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.identify import Expectation

Cause = Literal[
    "no_port",
    "no_reply",
    "chain_break",
    "wrong_id",
    "wrong_baud",
    "duplicate_id",
    "flaky_link",
    "voltage",
    "overheat",
    "overload",
    "torque_off",
    "jam",
    "inverted",
    "range_too_wide",
    "calibration_mismatch",
    "dead_servo",
]


@dataclass(frozen=True)
class Finding:
    code: Cause
    joint: str | None
    evidence: str
    next_step: str


def finding(code: Cause, joint: int | None, evidence: str, next_step: str) -> Finding:
    return Finding(code, None if joint is None else JOINTS[joint], evidence, next_step)


def replace_servo(joint: int, evidence: str) -> Finding:
    next_step = (
        f"Replace the {JOINTS[joint]} servo, give the new one its id with 'so101 setup-motors "
        f"--joint {JOINTS[joint]}', then run 'so101 calibrate'."
    )
    return finding("dead_servo", joint, evidence, next_step)


def cable_into(joint: int) -> str:
    source = f"the {JOINTS[joint - 1]} servo" if joint else "the controller"
    return f"the cable from {source} to the {JOINTS[joint]} servo"


@dataclass(frozen=True)
class Examination:
    bus: ServoBus
    clock: Clock
    config: Config
    model: ArmModel
    expectation: Expectation
    operator: Operator | None
    wrist_camera: Camera | None
    unchecked: list[str] = field(default_factory=list)

    def ask(self, kind: str, question: str, joint: int) -> bool | None:
        """None if nobody is there, or the operator cannot tell."""
        return self.operator.says(OperatorRequest(kind, question, joint)) if self.operator else None
