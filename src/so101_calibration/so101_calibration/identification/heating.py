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
"""Radians of the three hinges, the heaviest first. The first that the arm can bear is used."""
_SAMPLE_PERIOD = 0.5  # s; far shorter than the temperature takes to change by a degree
_RESTING_SHARE = 0.35  # share of the time that is spent resting, which shows the cooling
_SPARE_DEGREES = 5.0  # degrees C under arm.rest_temperature, so that the driver need not park
_EFFORT = 1.35  # times gravity; or the gear's friction would hold the arm, and the motor stay cold
_PULL = 0.12  # N*m, at most, back toward the pose
_READING_NOISE = 0.3  # degrees C; the standard deviation of rounding to whole ones
_ROOM_DOUBT = 3.0  # degrees C by which the coolest servo may differ from the room
_COOLING_RATE = 1 / 200  # 1/s; a loose prior, since a short run hardly shows it


def measure(tested: ArmUnderTest, seconds: float) -> Raw:
    poses = [tested.pose(hinges) for hinges in _OUTSTRETCHED]
    working = next((pose for pose in poses if tested.bears(pose, 0)), poses[-1])
    resting = tested.pose((-0.1, tested.model.straight_elbow + 0.2, 0))
    servos, rows = tested.driver.monitor.servos, []
    hottest = tested.config.arm.rest_temperature - _SPARE_DEGREES
    for pose, share in ((working, 1 - _RESTING_SHARE), (resting, _RESTING_SHARE)):
        tested.go(pose)
        if pose is working:
            lift = np.arange(5) == LIFT
            tested.tune(share=np.where(lift, _EFFORT, 1.0), ceiling=np.where(lift, _PULL, np.inf))
        for _ in range(round(share * seconds / _SAMPLE_PERIOD)):
            reading = tested.wait(_SAMPLE_PERIOD)
            heat = servos[LIFT].telemetry.temperature
            rows.append([reading.time, float(reading.duty[LIFT]) * tested.volts, heat])
            if pose is working and heat >= hottest:
                break
    return {
        "rows": rows,
        "volts": tested.volts,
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
