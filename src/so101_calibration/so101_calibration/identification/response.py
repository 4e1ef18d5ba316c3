"""Lag, reflected inertia and damping, from each joint's answer to a rising sine.

torque(duty, volts) = inertia * a + damping * v + friction * sign(v) + gravity
"""

from dataclasses import replace
from typing import Literal

import numpy as np

from so101_calibration.identification.arm_under_test import ArmUnderTest
from so101_calibration.identification.estimate import Estimate, Raw, judged, regression
from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS
from so101_core.trajectory import Trajectory
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.driver import PERIOD
from so101_hardware.driver.torques import TorqueModel

_POSE = (-0.7, -0.3, -0.4)  # rad of the three hinges; leaves each joint room to swing
_SECONDS = 4.0  # s of each joint's sine; several periods, and short enough to keep it cool
_SLOWEST = 0.5  # Hz at the start, where the servo follows and shows its lag
_FASTEST = 3.0  # Hz at the end, where inertia takes a good part of the torque
_AMPLITUDE = 0.14  # rad; well beyond the free play
_TOP_SPEED = 1.2  # rad/s; shrinks the fast part, so that the servo does not saturate
_LAG_SECONDS = 1.8  # s from the start, by when the sine has reached about 1 Hz
_PLAY_DOUBT = 0.007  # kg*m^2: the error from the links' play on the twin, which no residual shows
_MOVING = 0.1  # rad/s; in a joint that sticks, friction takes any value, and the equation fails
_WINDOW = np.hanning(13) / np.hanning(13).sum()  # 13 cycles; smooths the ticks, and passes 3 Hz


def measure(tested: ArmUnderTest) -> Raw:
    pose = tested.pose(_POSE)
    tested.go(pose)
    tested.tune(wary=False)  # The links knock about in their play, which would pass for collisions.
    times = np.linspace(PERIOD, _SECONDS, round(_SECONDS / PERIOD))
    pulsation = 2 * np.pi * _SLOWEST * (_FASTEST / _SLOWEST) ** (times / _SECONDS)
    top_speed = min(_TOP_SPEED, tested.config.arm.max_speed)
    size = np.minimum(_AMPLITUDE, top_speed / pulsation) * np.minimum(1, (_SECONDS - times) / 0.2)
    wave, runs = size * np.sin(np.cumsum(pulsation) * PERIOD), []
    for joint, axis in enumerate(np.eye(5)):
        tested.wait(0.2)
        readings = tested.play(Trajectory(times, pose + wave[:, None] * axis))
        rows = [
            (r.time - readings[0].time, r.reference[joint], r.joints[joint], r.duty[joint])
            for r in readings
            if r.fresh[joint]
        ]
        runs.append(np.round(rows, 5).tolist())
    gain = tested.config.arm.p_gain
    return {"pose": pose.tolist(), "volts": tested.volts, "gain": gain, "runs": runs}


def fit(raw: Raw, torques: TorqueModel, weighed: bool) -> list[Estimate]:
    estimates, links = [], torques.model.link_inertias(np.array(raw["pose"]))
    for joint, (name, run) in enumerate(zip(ARM_JOINTS, raw["runs"], strict=True)):
        stamps, *columns = np.transpose(run)
        times = np.arange(0, stamps[-1], PERIOD)
        reference, angle, duty = (np.interp(times, stamps, column) for column in columns)
        # Duty is read at the end of a cycle, when the joint has caught up a step on its goal.
        step = np.diff(angle)
        duty = duty[1:] + sts.DUTY_PER_RADIAN * raw["gain"] * step / 2
        torque = torques.stall_torque(duty[:, None], raw["volts"])[:, joint]
        speed = step / PERIOD
        terms = np.gradient(speed, PERIOD), speed, np.sign(_smooth(speed, "same")), angle[1:]
        table = np.column_stack([*map(_smooth, terms), np.ones(len(_smooth(speed)))])
        moving = np.abs(_smooth(speed)) > _MOVING
        # Smoothing makes neighbouring rows alike, so only some of them count as independent.
        values, sigmas = regression(table[moving], _smooth(torque)[moving])
        sigmas = sigmas * np.sqrt(len(_WINDOW))
        if moving.sum() < table.shape[1] * len(_WINDOW):
            sigmas = np.full(len(values), np.inf)
        known = weighed and 0 < joint < 4
        note = "" if known else "In proportion to the servo's strength, which no weight has shown."
        rows = (
            ("inertia", values[0] - links[joint], sigmas[0], "kg*m^2", (0.005, 0.1), 0.3),
            ("damping", values[1], sigmas[1], "N*m*s/rad", (0.1, 3.0), 0.3),
        )
        inertia, damping = (judged(row[0], name, *row[1:], note) for row in rows)
        if inertia.sigma is not None:
            inertia = replace(inertia, sigma=round(float(np.hypot(inertia.sigma, _PLAY_DOUBT)), 4))
        estimates += [inertia, damping]
        lag = _lag(times, reference, angle)
        estimates.append(judged("lag", name, lag, PERIOD / 2, "s", (0.005, 0.35), 0.5))
    return estimates


def _smooth(values: Array, mode: Literal["valid", "same"] = "valid") -> Array:
    return np.convolve(values, _WINDOW, mode)


def _lag(times: Array, reference: Array, angle: Array) -> float:
    """The delay at which the reference looks most like the angle, up to about 1 Hz."""
    early, delays = times < _LAG_SECONDS, np.arange(0, 0.4, 0.001)
    mismatch = [
        np.cov(np.interp(times[early] - delay, times, reference) - angle[early]) for delay in delays
    ]
    return float(delays[np.argmin(mismatch)])
