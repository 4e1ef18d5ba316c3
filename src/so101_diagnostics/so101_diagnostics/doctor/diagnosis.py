"""Asks the cheapest question first, and stops at the first cause."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from so101_core.config import Config
from so101_core.errors import BadInputError, BusLostError, BusyError, So101Error
from so101_core.operator import Operator
from so101_core.ports import Camera, Clock
from so101_diagnostics.doctor import calibration_checks, gripper_checks, mechanics, vitals, wiring
from so101_diagnostics.doctor.examination import Examination, Finding, finding
from so101_hardware.bus.link import Link
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.identify import Expectation

_NEXT = "the search moves to the dataset or the policy."

STEPS: dict[str, Callable[[Examination], list[Finding]]] = {
    "scan": wiring.check_presence,
    "voltage": vitals.check_voltage,
    "link": wiring.check_link,
    "alarms": vitals.check_alarms,
    "torque": vitals.check_torque,
    "settings": calibration_checks.check_settings,
    "jam": mechanics.check_jams,
    "calibration": calibration_checks.check_calibration,
    "gripper": gripper_checks.check_gripper,
}


@dataclass(frozen=True)
class Diagnosis:
    findings: list[Finding]
    """The first cause first, then others of the same step."""
    unchecked: list[str]


def no_finding(unchecked: Sequence[str]) -> str:
    """What may be said of an arm in which nothing was found."""
    if not unchecked:
        return f"The arm is healthy. If the gripper still does not move under a policy, {_NEXT}"
    return (
        f"No fault was found, but {len(unchecked)} of the checks could not be made. If those pass "
        f"too, {_NEXT}"
    )


def diagnose(
    connect: Callable[[], Link],
    clock: Clock,
    config: Config,
    expectation: Expectation,
    operator: Operator | None = None,
    wrist_camera: Camera | None = None,
    on_step: Callable[[str], None] = lambda _step: None,
) -> Diagnosis:
    """Leaves each servo where it was, with its torque on or off as it was."""
    try:
        bus = ServoBus(connect())
    except (BadInputError, BusyError) as error:
        return Diagnosis([_no_port(error)], [])
    model = config.arm.nominal
    exam = Examination(bus, clock, config, model, expectation, operator, wrist_camera)
    try:
        for step, check in STEPS.items():
            on_step(step)
            clock.sleep(0)
            if findings := check(exam):
                return Diagnosis(findings, exam.unchecked)
    except BusLostError as error:
        return Diagnosis([_lost(bus, step, error)], exam.unchecked)
    finally:
        bus.close()
    return Diagnosis([], exam.unchecked)


def _no_port(error: So101Error) -> Finding:
    return finding("no_port", None, error.cause, error.remedy or "'so101 devices' lists the ports.")


def _lost(bus: ServoBus, step: str, error: BusLostError) -> Finding:
    try:
        bus.anyone_there()
    except BusLostError as gone:
        return _no_port(gone)
    return finding(
        "flaky_link",
        None,
        f"All answered at first, but not in the {step} check. {error.cause}",
        "A cable may part as the arm moves, or the supply may give way under load. With the power "
        "off, reseat the cables; use a supply of at least 4 A.",
    )
