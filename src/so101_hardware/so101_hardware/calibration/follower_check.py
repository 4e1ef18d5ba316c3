"""Keeps a leader arm from being driven as a follower. Both have their torque off after power-up."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from so101_core.errors import BadInputError
from so101_core.folders import data_folder
from so101_core.joints import GRIPPER
from so101_core.operator import Operator, OperatorRequest
from so101_hardware.bus import sts3215 as sts
from so101_hardware.calibration.joint_map import Calibration

FLAG = "--follower"
_WIDEST_TRIGGER = 119.5
"""Degrees. Published leaders' grippers span 106 to 111, and followers' 128 to 139."""


def leader_evidence(calibration: Calibration) -> str | None:
    span = sts.degrees(calibration.joints[GRIPPER].span)
    if span > _WIDEST_TRIGGER:
        return None
    return (
        f"The gripper's range is {span:.0f} deg, like a leader arm's trigger. A follower's jaw has "
        "128 to 139."
    )


def confirm_follower(calibration: Calibration) -> None:
    _mark(calibration).touch()


def is_confirmed(calibration: Calibration) -> bool:
    return _mark(calibration).exists()


def _mark(calibration: Calibration) -> Path:
    return data_folder("followers") / calibration.identity


@dataclass
class FollowerCheck:
    """For Expectation.vet. It asks once for each calibration, and without an operator it warns."""

    warn: Callable[[str], None]
    operator: Operator | None = None
    confirmed: bool = False
    flag: str = FLAG
    _passed: set[str] = field(default_factory=set)

    def __call__(self, calibration: Calibration) -> None:
        evidence = leader_evidence(calibration)
        if evidence is None or calibration.identity in self._passed or is_confirmed(calibration):
            return
        question = OperatorRequest(
            "is_follower", f"{evidence} Is this the follower, the arm with jaws?"
        )
        if self.confirmed or (self.operator is not None and self.operator.says(question)):
            confirm_follower(calibration)
        elif self.operator is not None:
            raise BadInputError(
                f"{evidence} Nothing was moved.", "Name the follower's port: see 'so101 devices'."
            )
        else:
            self.warn(f"{evidence} Check the port. If this is the follower, add {self.flag} once.")
        self._passed.add(calibration.identity)
