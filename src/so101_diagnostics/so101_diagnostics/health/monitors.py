"""Turns the streams of servo and camera readings into a verdict on each, with what to do."""

from collections import deque
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from so101_core.joints import JOINTS
from so101_diagnostics.doctor.examination import cable_into
from so101_diagnostics.doctor.vitals import LOW_VOLTAGE
from so101_diagnostics.doctor.wiring import FLAKY_LOSS
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.driver import RATE
from so101_hardware.driver.monitor import ALARM_REMEDIES

_RECENT = 3.0  # s over which losses, errors and frames are counted, so that one blip is no warning
_TREND_WINDOW = 60.0  # s; the thermometer reads whole degrees, so a trend needs about a minute
_SHORTEST_TREND = 10.0  # s of readings, under which one step of a degree would look like a trend
_STALE_AFTER = 1.0  # s without a message, which is one period of /diagnostics
_WARN_AHEAD = 2.0  # minutes before the arm would have to rest; time enough to finish a pick
_WARM_MARGIN = 5.0  # degrees C under arm.rest_temperature, at which it warns whatever the trend
_TRACKING_LIMIT = 0.15  # rad; just under the error at which the driver fails a move
_LEAST_RATE_SHARE = 0.75  # share of the configured rate; allows for a few dropped frames
_OLDEST_FRAME = 0.3  # s from a frame's stamp to its arrival; beyond any camera's usual delay
_REMEDIES = {str(alarm.name).lower(): text for alarm, text in ALARM_REMEDIES.items()} | {
    str(sts.Alarm.VOLTAGE.name).lower(): "Compare the supply with the servos' label."
}


class Level(IntEnum):
    """As in diagnostic_msgs/DiagnosticStatus."""

    OK = 0
    WARN = 1
    ERROR = 2
    STALE = 3


@dataclass(frozen=True)
class Status:
    level: Level
    message: str
    values: dict[str, str]


@dataclass(frozen=True)
class ServoSample:
    time: float
    responding: bool
    link_errors: int
    voltage: float
    temperature: float
    alarms: tuple[str, ...]
    tracking_error: float


class ServoWatch:
    def __init__(self, joint: int, rest_temperature: float) -> None:
        self._joint, self._rest_temperature = joint, rest_temperature
        self._samples: deque[ServoSample] = deque()

    def add(self, sample: ServoSample) -> None:
        if self._samples and sample.link_errors < self._samples[-1].link_errors:
            self._samples.clear()  # the driver has started anew
        self._samples.append(sample)
        while sample.time - self._samples[0].time > _TREND_WINDOW:
            self._samples.popleft()

    def status(self, now: float) -> Status:
        if not self._samples or now - self._samples[-1].time > _STALE_AFTER:
            return Status(Level.STALE, "No readings: the driver is down, or the doctor is in.", {})
        last = self._samples[-1]
        recent = [sample for sample in self._samples if last.time - sample.time <= _RECENT]
        loss = (last.link_errors - recent[0].link_errors) / (RATE * _RECENT)
        tracking = float(np.median([abs(sample.tracking_error) for sample in recent]))
        trend = self._trend()
        values = {
            "link_errors": str(last.link_errors),
            "recent_loss_percent": f"{100 * loss:.1f}",
            "voltage_v": f"{last.voltage:.1f}",
            "temperature_c": f"{last.temperature:.0f}",
            "temperature_trend_c_per_min": f"{trend:.1f}",
            "alarms": ", ".join(last.alarms),
            "tracking_error_rad": f"{last.tracking_error:.3f}",
        }
        return Status(*self._verdict(last, loss, tracking, trend), values)

    def _trend(self) -> float:
        points = np.array([(s.time, s.temperature) for s in self._samples if s.responding])
        if len(points) < 2 or points[-1, 0] - points[0, 0] < _SHORTEST_TREND:
            return 0.0
        return float(60 * np.polyfit(points[:, 0] - points[0, 0], points[:, 1], 1)[0])

    def _verdict(
        self, last: ServoSample, loss: float, tracking: float, trend: float
    ) -> tuple[Level, str]:
        name, spare = JOINTS[self._joint], self._rest_temperature - last.temperature
        if not last.responding:
            return Level.ERROR, f"Silent. Check {cable_into(self._joint)}, or run 'so101 doctor'."
        if last.alarms:
            remedies = " ".join(_REMEDIES.get(alarm, "") for alarm in last.alarms)
            return Level.ERROR, f"Alarm: {', '.join(last.alarms)}. {remedies}"
        if spare <= 0:
            return Level.ERROR, f"Hot, at {last.temperature:.0f} C. Let the arm rest."
        if spare <= max(_WARM_MARGIN, trend * _WARN_AHEAD):
            return Level.WARN, f"Getting hot, at {last.temperature:.0f} C. Lighten its load."
        if last.voltage < LOW_VOLTAGE:
            return Level.WARN, f"Only {last.voltage:.1f} V. Use a supply of 5 V and 4 A or more."
        if loss > FLAKY_LOSS:
            return Level.WARN, f"{loss:.0%} of replies are lost. Reseat {cable_into(self._joint)}."
        if tracking > _TRACKING_LIMIT:
            return Level.WARN, f"{np.degrees(tracking):.0f} deg off. Clear what holds {name} back."
        return Level.OK, "Healthy."


class CameraWatch:
    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._frames: deque[tuple[float, float]] = deque(maxlen=round(rate * _RECENT))

    def add(self, stamp: float, now: float) -> None:
        self._frames.append((stamp, now))

    def status(self, now: float) -> Status:
        if not self._frames:
            return Status(
                Level.STALE, "No frames yet. Configure the camera, or start its node.", {}
            )
        (first, _), (stamp, arrived) = self._frames[0], self._frames[-1]
        rate = (len(self._frames) - 1) / (stamp - first) if stamp > first else self._rate
        values = {"rate_hz": f"{rate:.1f}", "frame_age_s": f"{now - stamp:.3f}"}
        if now - arrived > _STALE_AFTER:
            message = f"No frame for {now - arrived:.0f} s. Check the camera's cable."
            return Status(Level.ERROR, message, values | {"rate_hz": "0.0"})
        if rate < _LEAST_RATE_SHARE * self._rate:
            message = (
                f"{rate:.0f} frames a second, not {self._rate:.0f}. Add light, and give the camera "
                "a USB port of its own."
            )
            return Status(Level.WARN, message, values)
        if arrived - stamp > _OLDEST_FRAME:
            message = f"Frames come {arrived - stamp:.2f} s late. Close other programs."
            return Status(Level.WARN, message, values)
        return Status(Level.OK, "Healthy.", values)
