"""Guides the operator through a calibration, and proves it before the servos keep it."""

import math
from collections.abc import Callable

import numpy as np

from so101_core.errors import BlockedError, CancelledError, ServoFaultError
from so101_core.frames import Array
from so101_core.joints import GRIPPER, JOINTS, ROLL
from so101_core.kinematics import ArmModel
from so101_core.operator import Operator, OperatorRequest
from so101_core.ports import Clock
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.probe import ARRIVED, probing
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.joint_map import (
    MIDDLE,
    SERVO_IDS,
    Calibration,
    JointCalibration,
    range_flaws,
)
from so101_hardware.calibration.store import CalibrationStore

_SUPPORT = OperatorRequest("support_arm", "The torque will go off. Hold the arm, or lay it down.")
_NEUTRAL = OperatorRequest(
    "neutral_pose",
    "Hold the arm in its neutral pose: facing forward, the upper arm upright, the forearm and the "
    "gripper level, the moving jaw on top and half open.",
)
_ROLL = OperatorRequest(
    "roll_wrist",
    "Keep that pose, and roll the gripper a quarter turn, so that its camera mount is on top and "
    "the jaws lie side by side.",
)
_SWEEP = "Move {} gently to both ends of the travel."
_FOLD = OperatorRequest(
    "fold",
    "Fold the arm and let go: the base turned half way to the arm's own left, the upper arm "
    "right back, the elbow bent right down, the gripper pointing up, the jaws closed.",
)
_FOLDED_SIGNS = (-1, -1, 1, -1, 0, -1)  # of each joint's angle in that pose; the roll has none

_SAMPLE_PERIOD = 0.02  # s; no hand turns a joint by half a turn in this, so the seam is seen
_TRIES = 3  # tries at each pose; bounds how often the operator is asked the same
_LEAST_SWEEP = 0.85  # share of the URDF's travel; a shorter sweep has met a jam
_NEUTRAL_SLACK = 350  # ticks from mid-range that the neutral pose may be, since it is set by eye
_CLEARLY_ASIDE = 200  # ticks from mid-range that the folded pose must be, to show a direction
_ROLL_SLACK = math.radians(35)  # rad by which a quarter turn that is made by hand may be off


class _EncoderTracker:
    """The encoders' own readings, counted on across their seam."""

    def __init__(self, bus: ServoBus, clock: Clock) -> None:
        self._bus, self._clock = bus, clock
        self._offsets = np.array(list(bus.read(sts.HOMING_OFFSET, SERVO_IDS).values()))
        self.now = self._read()
        self.lowest, self.highest = self.now.copy(), self.now.copy()

    def sample(self) -> None:
        self._clock.sleep(_SAMPLE_PERIOD)
        half = sts.TICKS // 2
        self.now = self.now + (self._read() - self.now + half) % sts.TICKS - half
        self.lowest = np.minimum(self.lowest, self.now)
        self.highest = np.maximum(self.highest, self.now)

    def _read(self) -> Array:
        positions = [reading.position for reading in self._bus.readings(SERVO_IDS).values()]
        return np.asarray(positions + self._offsets, dtype=float)


class Calibrator:
    def __init__(
        self,
        bus: ServoBus,
        clock: Clock,
        operator: Operator,
        model: ArmModel,
        say: Callable[[str], None] = lambda _text: None,
    ) -> None:
        self._bus, self._clock, self._operator = bus, clock, operator
        self._model, self._say = model, say

    def run(self, store: CalibrationStore) -> Calibration:
        """Unless it returns, the arm has the calibration that it had."""
        self._bus.readings(SERVO_IDS)
        store.undo_unfinished(self._bus)
        self._have(_SUPPORT)
        self._bus.ensure(sts.TORQUE_ENABLE, dict.fromkeys(SERVO_IDS, 0))
        self._mend_settings()
        calibration = self._measure()
        with store.changing(self._bus, calibration, "calibrated"):
            self._prove(calibration)
        return calibration

    def _have(self, request: OperatorRequest, tracker: _EncoderTracker | None = None) -> None:
        if not self._operator.do(request, tracker.sample if tracker else None):
            raise CancelledError("The calibration was given up. The arm keeps its old one.")
        if tracker is not None:
            tracker.sample()

    def _mend_settings(self) -> None:
        modes, phases = (self._bus.read(r, SERVO_IDS) for r in (sts.MODE, sts.PHASE))
        for name, servo in zip(JOINTS, SERVO_IDS, strict=True):
            phase = phases[servo] & ~sts.MULTI_TURN_PHASE_BIT
            # With one of the two direction bits set, a servo runs away from its goal.
            if phase & sts.REVERSE_PHASE_BITS != sts.REVERSE_PHASE_BITS:
                phase &= ~sts.REVERSE_PHASE_BITS
            if modes[servo] or phase != phases[servo]:
                self._say(f"{name} was not set to hold positions within one turn. Now it is.")
                self._bus.save(servo, {sts.MODE: 0, sts.PHASE: phase})

    def _measure(self) -> Calibration:
        self._have(_NEUTRAL)
        tracker = _EncoderTracker(self._bus, self._clock)
        neutral = tracker.now
        self._have(_ROLL, tracker)
        rolled = tracker.now[ROLL] - neutral[ROLL]
        if not abs(abs(rolled) * sts.TICK - math.pi / 2) < _ROLL_SLACK:
            raise _again(f"wrist_roll turned {sts.degrees(abs(rolled)):.0f} deg, not 90.")
        self._sweep(tracker)
        middle = (tracker.lowest + tracker.highest) / 2
        for index in range(ROLL):
            if (off := abs(middle[index] - neutral[index])) > _NEUTRAL_SLACK:
                raise _again(
                    f"In the neutral pose, {JOINTS[index]} was {sts.degrees(off):.0f} deg "
                    "from mid-sweep. Check the pose, and that the ids go from base to jaw."
                )
        signs = self._directions(tracker, middle)
        signs[ROLL] = np.sign(rolled * self._model.level_roll)
        # Its cable may cut a sweep of the roll short, so its zero comes from the two poses.
        middle[ROLL] = (
            neutral[ROLL] + (rolled - signs[ROLL] * self._model.level_roll / sts.TICK) / 2
        )

        joints = []
        for index in range(len(JOINTS)):
            # Centring the travel puts the seam as far from it as it can be.
            shift = round(middle[index]) - MIDDLE
            offset = (shift + MIDDLE) % sts.TICKS - MIDDLE
            if offset > MIDDLE:  # the one value that the register cannot hold
                shift, offset = shift - 1, offset - 1
            ends = [int(ticks[index]) - shift for ticks in (tracker.lowest, tracker.highest)]
            low, high = (0, sts.TICKS - 1) if index == ROLL else ends
            joints.append(JointCalibration(offset, low, high, int(signs[index] < 0)))
        calibration = Calibration(tuple(joints))
        for flaw in range_flaws(calibration, self._model):
            raise _again(f"{flaw.text}. Check that its horn is screwed tight.")
        return calibration

    def _sweep(self, tracker: _EncoderTracker) -> None:
        nominal = (self._model.upper - self._model.lower) / sts.TICK
        short = [index for index in range(len(JOINTS)) if index != ROLL]
        for _ in range(_TRIES):
            names = ", ".join(JOINTS[index] for index in short)
            self._have(OperatorRequest("sweep", _SWEEP.format(names)), tracker)
            swept = tracker.highest - tracker.lowest
            short = [index for index in short if swept[index] < _LEAST_SWEEP * nominal[index]]
            if not short:
                return
            report = ", ".join(
                f"{JOINTS[i]} went {sts.degrees(swept[i]):.0f} of about "
                f"{sts.degrees(nominal[i]):.0f} deg"
                for i in short
            )
            self._say(f"{report}.")
        raise BlockedError(
            f"{report}.",
            "Remove whatever blocks it, or the calibration will be wrong. The arm keeps its old "
            "calibration.",
        )

    def _directions(self, tracker: _EncoderTracker, middle: Array) -> Array:
        for _ in range(_TRIES):
            self._have(_FOLD, tracker)
            aside = tracker.now - middle
            unclear = [JOINTS[i] for i in range(6) if i != ROLL and abs(aside[i]) < _CLEARLY_ASIDE]
            if not unclear:
                return np.asarray(np.sign(aside) * _FOLDED_SIGNS)
            self._say(f"Still near the middle of the travel: {', '.join(unclear)}.")
        raise _again(f"The folded pose does not show which way {unclear[0]} turns.")

    def _prove(self, calibration: Calibration) -> None:
        phases = self._bus.read(sts.PHASE, SERVO_IDS)
        for index in range(GRIPPER):
            # These servos fit one way only, so a mirrored joint means a mistaken pose.
            if calibration.joints[index].drive_mode != bool(
                phases[SERVO_IDS[index]] & sts.REVERSE_PHASE_BITS
            ):
                question = f"{JOINTS[index]} turns the other way than on a standard arm. Was it "
                if not self._operator.says(
                    OperatorRequest("built_mirrored", f"{question}built so?", index)
                ):
                    raise _again(f"{JOINTS[index]} was posed the wrong way.")
        self._say("Each joint will now move a little, and the jaws will open and close.")
        for index in range(GRIPPER):
            with probing(self._bus, self._clock, index) as probe:
                if not any(push.moved for push in probe.wiggle()):
                    raise _again(f"{JOINTS[index]} does not follow a command. See 'so101 doctor'.")
        gripper = calibration.joints[GRIPPER]
        closed, wide = (gripper.range_min, gripper.range_max)[:: -1 if gripper.drive_mode else 1]
        with probing(self._bus, self._clock, GRIPPER) as probe:
            for end, word in ((wide, "open"), (closed, "closed")):
                if (gap := abs(probe.go_to(end) - end)) > ARRIVED:
                    raise _again(
                        f"The jaws stall {sts.degrees(gap):.0f} deg short of {word}. Take "
                        "away what is in their way, and do not force them in the sweep."
                    )
                topic = "jaws_shut" if end == closed else "jaws_open"
                if not self._operator.says(
                    OperatorRequest(topic, f"Are the jaws {word} now?", GRIPPER)
                ):
                    raise _again(f"The jaws were not {word}. Close them in the folded pose.")


def _again(cause: str) -> ServoFaultError:
    return ServoFaultError(cause, "The arm keeps its old calibration; calibrate it again.")
