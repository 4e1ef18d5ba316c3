"""Reads all six servos each cycle, and decides whether their readings can be trusted."""

from dataclasses import dataclass

import numpy as np

from so101_core.errors import BusLostError, ServoFaultError, So101Error
from so101_core.frames import Array
from so101_core.kinematics import JOINTS
from so101_hardware import sts3215 as sts
from so101_hardware.bus import ServoBus, Telemetry
from so101_hardware.calibration import SERVO_IDS

SILENCE_LIMIT = 0.25
_SILENT_CYCLES = 5
# An 8-bit checksum lets one damaged frame in 256 through, so one odd reading proves nothing.
_ALARM_CYCLES = 3
_FASTEST = 8 / sts.TICK
_REMEDIES = {
    sts.Alarm.TEMPERATURE: "Let it cool.",
    sts.Alarm.CURRENT: "Clear whatever it pushes against.",
    sts.Alarm.OVERLOAD: "Clear whatever it pushes against, or lighten the load.",
    sts.Alarm.SENSOR: "Switch the arm off and on; if the alarm stays, replace the servo.",
}


@dataclass
class ServoHealth:
    name: str
    id: int
    telemetry: Telemetry
    heard: float
    missed: int = 0
    link_errors: int = 0
    alarm_cycles: int = 0

    def silent(self, now: float) -> bool:
        return now - self.heard > SILENCE_LIMIT and self.missed >= _SILENT_CYCLES


class Monitor:
    def __init__(self, bus: ServoBus, now: float) -> None:
        self._bus = bus
        first: dict[int, Telemetry] = {}
        for _ in range(_SILENT_CYCLES):
            first |= bus.telemetry(SERVO_IDS)
        if len(first) < len(SERVO_IDS):
            raise _lost([n for n, i in zip(JOINTS, SERVO_IDS, strict=True) if i not in first])
        self.servos = [
            ServoHealth(name, servo, first[servo], now)
            for name, servo in zip(JOINTS, SERVO_IDS, strict=True)
        ]

    def ticks(self) -> Array:
        return np.array([servo.telemetry.position for servo in self.servos], dtype=float)

    def volts(self) -> float:
        """The supply, as most servos see it."""
        return max(4.0, sorted(servo.telemetry.voltage for servo in self.servos)[3])

    def poll(self, now: float) -> So101Error | None:
        """Take new readings. Returns the fault that forbids motion, if there is one."""
        try:
            readings, port_error = self._bus.telemetry(SERVO_IDS), None
        except BusLostError as error:
            readings, port_error = {}, error
        for servo in self.servos:
            reading = readings.get(servo.id)
            reach = _FASTEST * (now - servo.heard) + 100
            if reading is None or abs(reading.position - servo.telemetry.position) > reach:
                servo.missed += 1
                servo.link_errors += 1
                continue
            servo.telemetry, servo.heard, servo.missed = reading, now, 0
            alarmed = any(reading.status & int(alarm) for alarm in _REMEDIES)
            servo.alarm_cycles = servo.alarm_cycles + 1 if alarmed else 0
        if silent := [servo.name for servo in self.servos if servo.silent(now)]:
            return port_error or _lost(silent)
        return next((_alarm(s) for s in self.servos if s.alarm_cycles >= _ALARM_CYCLES), None)


def _lost(names: list[str]) -> BusLostError:
    if len(names) == len(JOINTS):
        return BusLostError("No servo answers. Check the arm's power supply and its USB cable.")
    return BusLostError(f"No reply from {', '.join(names)}. Check the cable into {names[0]}.")


def _alarm(servo: ServoHealth) -> ServoFaultError:
    reading = servo.telemetry
    remedy = " ".join(text for alarm, text in _REMEDIES.items() if reading.status & alarm)
    return ServoFaultError(
        f"{servo.name} raised its {' and '.join(sts.alarm_names(reading.status))} alarm, at "
        f"{reading.temperature:.0f} C and {abs(reading.load):.0%} load. {remedy}"
    )
