"""Takes the jaw through its whole range: does it get to both ends, and is closed really closed?"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from so101_core.collision import CollisionModel
from so101_core.errors import StaleCameraError
from so101_core.joints import GRIPPER, ROLL
from so101_core.operator import OperatorRequest
from so101_core.ports import Image
from so101_diagnostics.doctor.calibration_checks import CALIBRATE, runs_backwards
from so101_diagnostics.doctor.examination import Examination, Finding, finding
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.probe import ARRIVED, Probe, probing
from so101_hardware.calibration.joint_map import SERVO_IDS, Calibration, JointMap, read_calibration
from so101_hardware.driver.power import is_torque_off

_WHOLE_TRAVEL = 0.93  # share of the URDF's travel; published calibrations are up to 7 % narrower
_INWARD = 200  # ticks between the two pictures at each end; enough to see the jaw move
_CAMERA_LAG = 0.1  # s by which a frame's stamp may be later than its exposure
_THUMBNAIL = 80, 60  # pixels; small enough to average the noise away
_DIFFERENT = 0.2  # log of the ratio of brightness, beyond which a pixel has changed
_BLACK = 20.0  # levels that are added, so that noise in the dark is no change
_LEAST_CHANGE = 0.01  # share of the pixels; fewer may change by noise alone
_CLEARLY_MORE = 4  # times the change at the other end, for the camera to be believed
_TABLE_DOUBT = 0.03  # m: how far unaligned zeros may put the hand from where it really is
_FOLD = OperatorRequest(
    "fold",
    "The jaw stalls, but the hand lies on the table, which may be in its way. Fold the arm so that "
    "the jaws are in the air, and let go.",
)


@dataclass(frozen=True)
class _Sweep:
    short: dict[str, int]
    """Ticks by which the jaw stopped short of `open`, and of `closed`."""
    travel: int
    witness: str | None = None
    """Who was to see the end that the calibration has as closed. None if the jaw stalled."""
    is_closed: bool | None = None

    @property
    def stalled(self) -> bool:
        return max(self.short.values()) > ARRIVED


def check_gripper(exam: Examination) -> list[Finding]:
    calibration = exam.expectation.in_use(read_calibration(exam.bus))
    sweep = _sweep(exam, calibration)
    if sweep.stalled and lies_on_the_table(exam, calibration):
        if exam.operator is None or not exam.operator.do(_FOLD):
            exam.unchecked.append(
                "Whether the jaw reaches both ends: it stalls, but the hand lies on the table, "
                "which may be in its way. Fold the arm by hand, and run the doctor again."
            )
            return []
        sweep = _sweep(exam, calibration)
    if sweep.stalled:
        return [_stalls(exam, sweep.short, sweep.travel)]

    if sweep.is_closed is False:
        evidence = f"{sweep.witness} sees the jaws wide open where the calibration has them closed."
        return [
            finding("inverted", GRIPPER, evidence, f"{CALIBRATE} It learns which end is closed.")
        ]
    if sweep.is_closed is None:
        if backwards := runs_backwards(exam, calibration, GRIPPER):
            return [backwards]
        exam.unchecked.append(
            "Whether open and closed are swapped: the bus cannot tell one end from the other. Run "
            "the doctor in a terminal, or with the wrist camera configured."
        )
    return []


def _sweep(exam: Examination, calibration: Calibration) -> _Sweep:
    with probing(exam.bus, exam.clock, GRIPPER) as probe:
        opening = -1 if calibration.joints[GRIPPER].drive_mode else 1
        closed, wide = (probe.lowest, probe.highest)[::opening]
        watcher = _JawWatcher(exam, probe)
        widest = probe.go_to(wide)
        change_when_open = watcher.change_until(widest - opening * _INWARD)
        probe.go_to(closed + opening * _INWARD)
        change_when_closed = watcher.change_until(closed)
        tightest = probe.go_to(closed)
        short = {"open": abs(wide - widest), "closed": abs(closed - tightest)}
        sweep = _Sweep(short, travel=abs(widest - tightest))
        if sweep.stalled:
            return sweep
        witness, is_closed = "The wrist camera", _jaw_in_view(change_when_closed, change_when_open)
        if is_closed is None:
            witness, is_closed = (
                "The operator",
                exam.ask("jaws_shut", "Are the jaws closed now?", GRIPPER),
            )
        return replace(sweep, witness=witness, is_closed=is_closed)


def lies_on_the_table(exam: Examination, calibration: Calibration) -> bool:
    """Whether the torque is off, and the hand that low at any roll, whose zero is not known."""
    ticks = [reading.position for reading in exam.bus.readings(SERVO_IDS).values()]
    arm = JointMap(calibration, exam.model).angles(np.array(ticks))[:ROLL]
    collisions, half_open = CollisionModel(exam.model), exam.model.upper[GRIPPER] / 2
    rolls = np.linspace(-np.pi, np.pi, 8, endpoint=False)
    lowest = min(collisions.lowest(np.array([*arm, roll, half_open]))[0] for roll in rolls)
    return is_torque_off(exam.bus) and lowest < exam.config.table.height + _TABLE_DOUBT


def _stalls(exam: Examination, short: dict[str, int], travel: int) -> Finding:
    end = max(short, key=lambda end: short[end])
    nominal = (exam.model.upper - exam.model.lower)[GRIPPER] / sts.TICK
    evidence = (
        f"The jaw stalls {sts.degrees(short[end]):.0f} deg short of {end}. It travels "
        f"{sts.degrees(travel):.0f} deg; the URDF has {sts.degrees(nominal):.0f}."
    )
    whole = travel >= _WHOLE_TRAVEL * nominal
    blocked = exam.ask("in_the_way", "Is anything between the jaws, or in their way?", GRIPPER)
    if blocked is None:
        evidence += " The bus cannot tell a wrong range from something in the way."
    if blocked or (blocked is None and not whole):
        next_step = "Clear what stops the jaw. If nothing does, run 'so101 calibrate'."
        return finding("jam", GRIPPER, evidence, next_step)
    next_step = (
        f"See that the jaws are empty. {CALIBRATE} Until then the servo strains at that end."
    )
    return finding(
        "range_too_wide" if whole else "calibration_mismatch", GRIPPER, evidence, next_step
    )


class _JawWatcher:
    def __init__(self, exam: Examination, probe: Probe) -> None:
        self._exam, self._probe, self._camera = exam, probe, exam.wrist_camera

    def change_until(self, tick: int) -> float | None:
        """How much the wrist camera's picture changes as the jaw goes there."""
        before = self._look()
        if before is not None:
            self._probe.go_to(tick)
        if before is None or (after := self._look()) is None:
            return None
        # Mains lamps flicker, which makes whole rows brighter or darker.
        ratio = np.log((after + _BLACK) / (before + _BLACK))
        return float(np.mean(np.abs(ratio - np.median(ratio, axis=1, keepdims=True)) > _DIFFERENT))

    def _look(self) -> Image | None:
        if self._camera is None:
            return None
        try:
            frame = self._camera.next_frame(self._exam.clock.now() + _CAMERA_LAG)
        except StaleCameraError as error:
            self._exam.unchecked.append(f"The wrist camera's view. {error}")
            self._camera = None
            return None
        grey = cv2.cvtColor(frame.rgb, cv2.COLOR_RGB2GRAY)
        return np.asarray(cv2.resize(grey, _THUMBNAIL, interpolation=cv2.INTER_AREA), np.uint8)


def _jaw_in_view(when_closed: float | None, when_open: float | None) -> bool | None:
    """The camera sees the moving jaw only near the fixed one. None if neither end stands out."""
    if when_closed is None or when_open is None:
        return None
    less, more = sorted((when_closed, when_open))
    return when_closed > when_open if more > max(_LEAST_CHANGE, _CLEARLY_MORE * less) else None
