"""Heating against I^2 R: shoulder_lift holds the arm out, and then rests with it upright.

    heat_capacity * dT/dt = I^2 R - (T - room) / thermal_resistance

The thermometer reads whole degrees, so a short run shows the heat capacity at best.
"""

import numpy as np

from so101_calibration.identification.arm_under_test import ArmUnderTest
from so101_calibration.identification.estimate import Estimate, Raw, gauss_newton, judged
from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS, LIFT
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.torques import TorqueModel

_OUTSTRETCHED = ((0.9, -1.2, -0.1), (0.6, -1.0, 0.0), (0.2, -0.8, 0.2), (-0.3, -0.4, 0.3))
_SAMPLE_PERIOD, _RESTING_SHARE = 0.5, 0.35
_SPARE_DEGREES = 5.0
_EFFORT = 1.35  # of gravity
_PULL = 0.12  # N*m, at most, back toward the pose
_READING_NOISE = 0.3
_ROOM_DOUBT, _COOLING_RATE = 3.0, 1 / 200


def measure(stand: ArmUnderTest, seconds: float) -> Raw:
    poses = [stand.pose(hinges) for hinges in _OUTSTRETCHED]
    working = next((pose for pose in poses if stand.bears(pose, 0)), poses[-1])
    resting = stand.pose((-0.1, stand.model.straight_elbow + 0.2, 0))
    servos, rows = stand.driver.monitor.servos, []
    hottest = stand.config.arm.rest_temperature - _SPARE_DEGREES
    for pose, share in ((working, 1 - _RESTING_SHARE), (resting, _RESTING_SHARE)):
        stand.go(pose)
        if pose is working:  # Or the gear's friction would hold the arm, and the motor stay cold.
            lift = np.arange(5) == LIFT
            stand.tune(share=np.where(lift, _EFFORT, 1.0), ceiling=np.where(lift, _PULL, np.inf))
        for _ in range(round(share * seconds / _SAMPLE_PERIOD)):
            reading = stand.wait(_SAMPLE_PERIOD)
            heat = servos[LIFT].telemetry.temperature
            rows.append([reading.time, float(reading.duty[LIFT]) * stand.volts, heat])
            if pose is working and heat >= hottest:
                break
    return {
        "rows": rows,
        "volts": stand.volts,
        "room": min(servo.telemetry.temperature for servo in servos),
    }


def fit(raw: Raw, torques: TorqueModel) -> tuple[list[Estimate], Array]:
    """Also the curve: rows of time, watts, and the temperature as read and as fitted."""
    times, volts, heat = np.transpose(raw["rows"])
    times, watts = (
        times - times[0],
        volts**2 * torques.strength[LIFT] / sts.motor(raw["volts"]).resistance,
    )
    # Readings of the same degree share their rounding error, so together they count as two.
    levels = 1 + np.count_nonzero(np.diff(heat))
    noise = _READING_NOISE * np.sqrt(max(1.0, len(heat) / levels / 2))

    def curve(values: Array) -> Array:
        per_joule, cooling, room, start = values
        path = [start]
        for step, power in zip(np.diff(times), watts, strict=False):
            path.append(path[-1] + step * (per_joule * power - cooling * (path[-1] - room)))
        return np.array(path)

    def residuals(values: Array) -> Array:
        priors = (values[1] / _COOLING_RATE - 1) / 2, (values[2] - raw["room"]) / _ROOM_DOUBT
        return np.append((curve(values) - heat) / noise, priors)

    values, sigmas = gauss_newton(residuals, np.array([0.08, _COOLING_RATE, raw["room"], heat[0]]))
    (per_joule, cooling), doubts = np.maximum(values[:2], 1e-6), sigmas[:2]
    doubts = doubts / (per_joule, cooling)
    capacity, resistance, name = 1 / per_joule, per_joule / cooling, ARM_JOINTS[LIFT]
    estimates = [
        judged("heat capacity", name, capacity, capacity * doubts[0], "J/K", (1, 200), 0.35),
        judged(
            "thermal resistance", name, resistance, resistance * doubts[1], "K/W", (1, 60), 0.35
        ),
    ]
    return estimates, np.column_stack([times, watts, heat, curve(values)])
