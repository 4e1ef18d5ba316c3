"""Reads all six servos each cycle, and decides whether their readings can be trusted."""

import math
from dataclasses import dataclass

import numpy as np

from so101_core.errors import BusLostError, ServoFaultError, So101Error
from so101_core.frames import Array
from so101_core.joints import JOINTS
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.replies import ServoTelemetry
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.joint_map import MIDDLE, SERVO_IDS
from so101_hardware.driver.torques import low_supply_advice

SILENCE_LIMIT = 0.25  # s without a reply, after which a servo is lost; a few lost replies pass
COOLING = 10.0
"""Degrees by which a hot servo must cool before the arm works again."""
ALARM_REMEDIES = {
    sts.Alarm.TEMPERATURE: "Let it cool.",
    sts.Alarm.CURRENT: "Clear whatever it pushes against.",
    sts.Alarm.OVERLOAD: "Clear whatever it pushes against, or lighten the load.",
    sts.Alarm.SENSOR: "Switch the arm off and on; if the alarm stays, replace the servo.",
}

_SILENT_CYCLES = 5  # cycles that it must also have missed, so that a stalled process is no loss
# An 8-bit checksum lets one damaged frame in 256 through, so one odd reading proves nothing.
_ALARM_CYCLES = 3  # cycles in a row with an alarm, before it is believed
_HOT_CYCLES = 30  # cycles in a row; heat comes slowly, so there is time to be sure
_ALARMS = sum(ALARM_REMEDIES)
_FASTEST = 8 / sts.TICK  # ticks/s, of 8 rad/s; no servo turns so fast, so such a reading is damaged
_JITTER = 100  # ticks that a reading may jump besides, since its time is known only roughly
_LEAST_VOLTS = 4.0  # V; keeps the stiffness above zero while servos are silent, and read 0
_UNHEARD = ServoTelemetry(MIDDLE, 0, 0.0, 0.0, 0.0, 0.0, 0)  # until the first reply


@dataclass
class ServoHealth:
    name: str
    id: int
    telemetry: ServoTelemetry = _UNHEARD
    heard: float = -math.inf
    missed: int = _SILENT_CYCLES
    link_errors: int = 0
    alarm_cycles: int = 0
    hot_cycles: int = 0

    def silent(self, now: float) -> bool:
        return now - self.heard > SILENCE_LIMIT and self.missed >= _SILENT_CYCLES


class Monitor:
    def __init__(self, bus: ServoBus, now: float, rest_temperature: float) -> None:
        """Raises if no servo answers at all."""
        self._bus, self._rest_temperature = bus, rest_temperature
        self.servos = [ServoHealth(*pair) for pair in zip(JOINTS, SERVO_IDS, strict=True)]
        self.hot: ServoHealth | None = None
        """The servo for which the arm must rest."""
        self._port_error: BusLostError | None = None
        for _ in range(_SILENT_CYCLES):
            self.poll(now)
        if all(servo.silent(now) for servo in self.servos):
            raise self._port_error or _lost(list(JOINTS))
        self.hot = next((s for s in self.servos if s.hot_cycles >= _ALARM_CYCLES), None)

    def ticks(self) -> Array:
        return np.array([servo.telemetry.position for servo in self.servos], dtype=float)

    def duties(self) -> Array:
        return np.array([servo.telemetry.load for servo in self.servos])

    def speeds(self) -> Array:
        """Radians a second, toward higher ticks."""
        return np.array([servo.telemetry.velocity * sts.TICK for servo in self.servos])

    def volts(self) -> float:
        """The supply, as most servos see it."""
        voltages = sorted([servo.telemetry.voltage for servo in self.servos])
        return max(_LEAST_VOLTS, voltages[len(voltages) // 2])

    def poll(self, now: float) -> None:
        try:
            readings, self._port_error = self._bus.telemetry(SERVO_IDS), None
        except BusLostError as error:
            readings, self._port_error = {}, error
        for servo in self.servos:
            reading = readings.get(servo.id)
            reach = _FASTEST * (now - servo.heard) + _JITTER
            if reading is None or abs(reading.position - servo.telemetry.position) > reach:
                servo.missed += 1
                servo.link_errors += 1
                continue
            servo.telemetry, servo.heard, servo.missed = reading, now, 0
            servo.alarm_cycles = servo.alarm_cycles + 1 if reading.status & _ALARMS else 0
            hot = reading.temperature >= self._rest_temperature
            servo.hot_cycles = servo.hot_cycles + 1 if hot else 0
        if self.hot and self.hot.telemetry.temperature <= self._rest_temperature - COOLING:
            self.hot = None
        self.hot = self.hot or next((s for s in self.servos if s.hot_cycles >= _HOT_CYCLES), None)

    def fault(self, now: float) -> So101Error | None:
        """What forbids motion, by the last readings."""
        if silent := [servo.name for servo in self.servos if servo.silent(now)]:
            return self._port_error or _lost(silent)
        if self.hot is not None:
            return ServoFaultError(
                f"{self.hot.name} is hot, at {self.hot.telemetry.temperature:.0f} C.",
                "The arm parks, and rests until it has cooled to "
                f"{self._rest_temperature - COOLING:.0f} C.",
            )
        return next((_alarm(s) for s in self.servos if s.alarm_cycles >= _ALARM_CYCLES), None)


def _lost(names: list[str]) -> BusLostError:
    if len(names) == len(JOINTS):
        return BusLostError("No servo answers.", "Check the arm's power, or run 'so101 doctor'.")
    return BusLostError(
        f"No reply from {', '.join(names)}.",
        f"Check the cable into {names[0]}, or run 'so101 doctor'.",
    )


def _alarm(servo: ServoHealth) -> ServoFaultError:
    reading = servo.telemetry
    remedy = " ".join(text for alarm, text in ALARM_REMEDIES.items() if reading.status & alarm)
    if reading.status & sts.Alarm.OVERLOAD:
        remedy += low_supply_advice(JOINTS.index(servo.name), reading.voltage)
    return ServoFaultError(
        f"{servo.name} raised its {' and '.join(sts.alarm_names(reading.status))} alarm, at "
        f"{reading.temperature:.0f} C and {abs(reading.load):.0%} load.",
        remedy,
    )
