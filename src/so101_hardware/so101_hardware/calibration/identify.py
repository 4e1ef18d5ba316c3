"""Makes sure of what is on the bus before anything is written to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from so101_core.errors import BadInputError, ServoFaultError
from so101_core.folders import data_folder
from so101_core.joints import JOINTS
from so101_core.kinematics import ArmModel
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.joint_map import (
    SERVO_IDS,
    Calibration,
    range_flaws,
    read_calibration,
)
from so101_hardware.calibration.store import CalibrationStore

# A register, the bits of it that matter, what they must be, and what it means if they are not.
_SETTINGS = (
    (sts.MODEL, 0xFFFF, sts.MODEL_NUMBER, "is not an STS3215"),
    (sts.MODE, 0xFF, 0, "is not in position mode"),
    (sts.PHASE, sts.MULTI_TURN_PHASE_BIT, 0, "counts whole turns"),
)

_MOST_OUTSIDE = 170  # ticks; an arm may rest on its stops, and zeros are up to 8 deg off


@dataclass(frozen=True)
class Expectation:
    """The calibration that the user named, if any, and where earlier ones are kept."""

    calibration: Calibration | None = None
    store: CalibrationStore | None = None
    fits: Path | None = None
    """The folder with what has been fitted to each calibration, such as its alignment."""
    aligned: bool = True
    """False to have the joints as measured, whatever alignment is kept."""
    with_dynamics: bool = True
    """False while they are measured anew."""
    whole_config: bool = True
    """False if the configuration cannot be the one that the arm was aligned with."""
    vet: Callable[[Calibration], None] = lambda _calibration: None
    """Raises if the arm with this calibration is not to be driven."""

    def in_use(self, held: Calibration) -> Calibration:
        """The servos hold all of a calibration but the joints' directions."""
        known = self.store.recall(held) if self.store and not self.calibration else None
        return self.calibration or (known.calibration if known else held)


def expectation_from(name: Path | None, fits: Path | None = None) -> Expectation:
    """By a file or an identity, with the user's own history."""
    store = CalibrationStore()
    named = store.load(name).calibration if name else None
    return Expectation(named, store, fits or data_folder("fits"))


def wrong_setting(bus: ServoBus) -> tuple[int, str] | None:
    """The first joint whose servo cannot be driven as it is set, and a sentence on it."""
    for register, mask, wanted, problem in _SETTINGS:
        for index, value in enumerate(bus.read(register, SERVO_IDS).values()):
            if value & mask != wanted:
                return index, f"The {JOINTS[index]} servo {problem}."
    return None


def mismatch(held: Calibration, expected: Calibration) -> tuple[int, str] | None:
    for index in held.differences(expected):
        return index, (
            f"{JOINTS[index]}'s servo holds {held.joints[index]}, where calibration "
            f"{expected.identity} has {expected.joints[index]}."
        )
    return None


def outside_range(held: Calibration, positions: list[int]) -> tuple[int, str] | None:
    """A joint that stands where its calibration says it cannot."""
    for index, (joint, position) in enumerate(zip(held.joints, positions, strict=True)):
        beyond = max(joint.range_min - position, position - joint.range_max)
        if beyond > _MOST_OUTSIDE:
            degrees = sts.degrees(beyond)
            return index, f"{JOINTS[index]} stands {degrees:.0f} deg outside its calibrated range."
    return None


def refuse_overvoltage(bus: ServoBus, ids: Sequence[int]) -> None:
    """The servos themselves only raise a flag, and go on driving."""
    limits, readings = bus.read(sts.MAX_VOLTAGE, ids), bus.readings(ids)
    for servo in ids:
        if readings[servo].voltage > limits[servo] / 10:
            raise ServoFaultError(
                f"The {JOINTS[SERVO_IDS.index(servo)]} servo gets {readings[servo].voltage:g} V, "
                f"and may have {limits[servo] / 10:g}.",
                "Switch the power off now, and use the supply that its label names: 5 to 7.4 V "
                "for the standard kit and every leader.",
            )


def identify(bus: ServoBus, model: ArmModel, expectation: Expectation) -> Calibration:
    """The calibration to drive this arm by. Raises if it is not fit to be driven."""
    refuse_overvoltage(bus, SERVO_IDS)
    if expectation.store is not None:
        expectation.store.undo_unfinished(bus)
    held = read_calibration(bus)
    calibration = expectation.in_use(held)
    if found := mismatch(held, calibration):
        raise BadInputError(
            f"This is another arm, or it was calibrated since: {found[1]}",
            "Check the port. To put that calibration into this arm, run "
            "'so101 calibration apply FILE'.",
        )
    positions = [reading.position for reading in bus.readings(SERVO_IDS).values()]
    flaws = [(flaw.joint, f"{flaw.text}.") for flaw in range_flaws(held, model)]
    if found := wrong_setting(bus) or next(iter(flaws), None) or outside_range(held, positions):
        raise ServoFaultError(found[1], "Run 'so101 doctor', then 'so101 calibrate'.")
    for index, phase in enumerate(bus.read(sts.PHASE, SERVO_IDS).values()):
        # Only a mirrored calibration makes up for a servo that is set to turn the other way.
        reversed_bits = phase & sts.REVERSE_PHASE_BITS
        made_up = reversed_bits == sts.REVERSE_PHASE_BITS and calibration.joints[index].drive_mode
        if reversed_bits and not made_up:
            raise ServoFaultError(
                f"The {JOINTS[index]} servo is set to turn backwards.", "Run 'so101 calibrate'."
            )
    expectation.vet(calibration)
    return calibration
