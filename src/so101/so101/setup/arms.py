"""Finds the follower arm among the serial ports, and any leader. It only reads."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from so101.target import Target
from so101_core.config import load_config
from so101_core.errors import BadInputError, BusLostError, So101Error
from so101_core.joints import GRIPPER
from so101_core.operator import Operator, OperatorRequest
from so101_hardware.bus.link import SerialLink
from so101_hardware.bus.scan import QUICK_ROUNDS, roll_call
from so101_hardware.bus.serial_ports import stable_name, usb_ports
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.follower_check import is_confirmed, leader_evidence
from so101_hardware.calibration.joint_map import SERVO_IDS, range_flaws, read_calibration

_TURNED = 100  # ticks, or 9 deg; more than a resting joint creeps by
_WIGGLE = OperatorRequest(
    "move_jaw", "Open or close the jaw of the arm that is to pick things up, by hand, and leave it."
)


@dataclass(frozen=True)
class _Arm:
    port: str
    leads: bool | None
    """None for one that has not been calibrated."""
    jaw: int


def find_arms(target: Target, operator: Operator | None) -> tuple[Path, Path | None]:
    """The follower's port, and the leader's. If one is given, no other port is opened."""
    if target.port is not None:
        return Path(stable_name(str(target.port))), None
    arms, problems = _scan(target, usb_ports())
    named = _follower(target, arms, problems, operator)
    leaders = [arm.port for arm in arms if arm.port != named and arm.leads]
    return Path(named), Path(leaders[0]) if len(leaders) == 1 else None


def _follower(
    target: Target, arms: list[_Arm], problems: list[str], operator: Operator | None
) -> str:
    if not arms:
        raise BusLostError(
            " ".join(["No arm answers.", *problems])
            if problems
            else "There is no USB serial port.",
            "Plug in the arm's USB cable and its power supply. Servos that are new need their ids "
            "first, from 'so101 setup-motors'. To try it all without an arm, run "
            "'so101 setup --sim'.",
        )
    followers = [arm for arm in arms if not arm.leads]
    if operator is None:
        commands = " or ".join(f"'so101 setup --port {arm.port}'" for arm in followers or arms)
        raise BadInputError(
            "Without a terminal, nobody can say which arm may move.", f"Run {commands}."
        )
    if len(followers) == 1 and (followers[0].leads is False or not problems):
        return followers[0].port
    if operator.do(_WIGGLE):
        after = {arm.port: arm.jaw for arm in _scan(target, [arm.port for arm in arms])[0]}
        moved = [arm for arm in arms if abs(after.get(arm.port, arm.jaw) - arm.jaw) > _TURNED]
        if len(moved) == 1:
            return moved[0].port
    raise BadInputError(
        " ".join(["That did not show which arm is the follower.", *problems]),
        f"Give one of these with --port: {', '.join(arm.port for arm in arms)}.",
    )


def _scan(target: Target, ports: list[str]) -> tuple[list[_Arm], list[str]]:
    """The whole arms, and what is wrong with each other port."""
    config, arms, problems = load_config(target.config), [], []
    for port in ports:
        try:
            with closing(ServoBus(SerialLink(port, config.arm.baud_rate))) as bus:
                count = sum(servo.responding for servo in roll_call(bus, QUICK_ROUNDS))
                if count < len(SERVO_IDS):
                    problems.append(
                        f"On {port}, {count} of 6 servos answer; 'so101 doctor --port {port}' "
                        "finds the cause."
                    )
                    continue
                held, jaw = read_calibration(bus), bus.readings(SERVO_IDS)[SERVO_IDS[GRIPPER]]
        except So101Error as error:
            problems.append(str(error))
            continue
        unset = any(flaw.kind == "unset" for flaw in range_flaws(held, config.arm.nominal))
        leads = leader_evidence(held) is not None and not is_confirmed(held)
        arms.append(_Arm(port, None if unset else leads, jaw.position))
    return arms, problems
