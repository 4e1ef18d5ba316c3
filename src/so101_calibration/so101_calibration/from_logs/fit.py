"""System identification from logs: the twin's servo values that best replay a real arm's motion.

    (inertia + links) * a = stall * duty - damping * v - gravity - (friction + share * |gravity|)

The duty is the firmware's, from the ramp's target a dead time ago. The twin is too slow to search
with, so each joint is simulated by itself here, in many short windows at once, under the gravity of
the poses that were recorded. The twin then judges the result.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS, ELBOW, LIFT
from so101_core.kinematics import ArmModel
from so101_hardware.bus import sts3215 as sts
from so101_hardware.dynamics_file import Drive, Dynamics
from so101_sim.playback import Log
from so101_sim.servos.ramp import Ramp
from so101_sim.servos.servo import D_PERIOD, MAX_DUTY

SUPPLIES = (5.0, 7.4, 12.0)
"""Volts. A log holds none, so the one that best explains the servos' stiffness is taken."""
WINDOW = 2.0  # s; long beside a servo's lag, and short enough that a contact spoils little
LEAST_TRAVEL = np.radians(3)
"""Radians. A joint that moves less than this in every window is not fitted."""

_STEP = 0.005  # s of one step of the simulation; short beside a servo's response
_MOST_WINDOWS = 240  # windows; bounds the fit's time and memory
_OUTLIER = np.radians(0.7)  # rad; a larger miss counts ever less, since it may be a contact
_EVIDENCE = 400.0  # independent misses of that size that a log is worth, against the priors
_ROUNDS = 7  # steps of the search; bounds its time
_DAMPINGS = (0.0, 0.03, 1.0)  # Levenberg-Marquardt's, of which each round takes the best

# The unknowns, with the rows in this order. Strength and damping are shares of the nominal motor's.
_NAMES = ("strength", "damping", "inertia", "friction", "load_friction", "dead_time")
_PRIOR = np.array([1.0, 1.0, sts.ROTOR_INERTIA, 0.1, 0.5, 0.005])[:, None]
"""In the SI units of Drive: what each is taken for, where the log says nothing of it."""
_SPREAD = np.array([0.15, 0.25, 0.008, 0.04, 0.4, 0.01])[:, None]
"""The same units: one standard deviation of that belief."""
_LOWEST = np.array([0.4, 0.35, 0.008, 0.0, 0.0, 0.0])[:, None]
"""The same units: bounds the search, to values that a dynamics file may hold."""
_HIGHEST = np.array([2.5, 3.0, 0.09, 0.5, 1.8, 0.08])[:, None]
"""The same units: the other bound."""
_DIFFERENCE = 0.15  # share of the spread, for the slopes; large, since friction makes steps


@dataclass(frozen=True)
class _Windows:
    """Arrays run over time, if they have it, then over windows and joints."""

    steps: int
    """Of the simulation, for each row of `angles`."""
    step: float
    targets: Array
    """For each step, beginning a whole window early."""
    angles: Array
    gravity: Array
    links: Array
    p_gains: Array
    d_gains: Array


def fit_logs(model: ArmModel, logs: Sequence[Log], travel: Array) -> Dynamics:
    """The logs share one period, and at least one lasts a window. `travel` is as for `play`."""
    windows = _cut(model, logs, travel)
    start = np.repeat(_PRIOR, len(ARM_JOINTS), axis=1)
    loose = np.where(np.arange(len(_NAMES))[:, None] < 2, 4 * _SPREAD, _SPREAD)
    stall = _search(windows, 7.4, start, loose, travel)[0, [LIFT, ELBOW]].mean()
    stall *= sts.stall_torque(7.4)
    supply = min(SUPPLIES, key=lambda volts: abs(np.log(sts.stall_torque(volts) / stall)))
    values = _search(windows, supply, start, _SPREAD, travel)
    values[1] *= _nominal_damping(supply)
    moved = np.ptp(windows.angles, axis=0).max(axis=0) >= LEAST_TRAVEL
    drives = {
        name: Drive.model_validate(dict(zip(_NAMES, column.round(4).tolist(), strict=True)))
        for name, column, fitted in zip(ARM_JOINTS, values.T, moved, strict=True)
        if fitted
    }
    return Dynamics.model_validate({"supply": supply, **drives})


def _nominal_damping(supply: float) -> float:
    return sts.motor(supply).back_emf + sts.VISCOUS_FRICTION


def _cut(model: ArmModel, logs: Sequence[Log], travel: Array) -> _Windows:
    period = logs[0].period
    rows, steps = round(WINDOW / period), max(1, round(period / _STEP))
    places = [(log, at) for log in logs for at in range(0, len(log.goals) - rows + 1, rows)]
    moving = [p for p in places if np.ptp(p[0].goals[p[1] :][:rows], axis=0).max() > LEAST_TRAVEL]
    places = moving or places
    places = places[:: -(-len(places) // _MOST_WINDOWS)]
    targets, angles = [], []
    for log, at in places:
        # The ramp gets a run-up as long as the window, or else starts at rest.
        goals = log.goals[np.arange(at - rows, at + rows).clip(min=0)].clip(*travel) / sts.TICK
        ramps = [Ramp(100.0 * sts.FASTEST_RAMP, goal) for goal in goals[0].tolist()]
        targets.append(
            [
                [ramp.step(goal, period / steps) for goal in column for _ in range(steps)]
                for ramp, column in zip(ramps, goals.T.tolist(), strict=True)
            ]
        )
        angles.append(log.angles[at : at + rows])
    return _Windows(
        steps,
        period / steps,
        np.ascontiguousarray(np.transpose(targets, (2, 0, 1))) * sts.TICK,
        np.transpose(angles, (1, 0, 2)),
        np.transpose([[model.gravity_torque(q)[:5] for q in each] for each in angles], (1, 0, 2)),
        np.array([model.link_inertias(each[rows // 2]) for each in angles]),
        np.array([log.p_gains for log, _ in places]),
        np.array([log.d_gains for log, _ in places]),
    )


def _misses(windows: _Windows, supply: float, values: Array, travel: Array) -> Array:
    """For each set of values: simulated less recorded, by time, window and joint."""
    strength, damping, inertia, friction, share, dead_time = values.transpose(1, 0, 2)[:, :, None]
    stall, damping = strength * sts.stall_torque(supply), damping * _nominal_damping(supply)
    angles, step = windows.angles, windows.step
    per_torque = step / (inertia + windows.links)
    p_gain, d_gain = (sts.DUTY_PER_RADIAN * k for k in (windows.p_gains, windows.d_gains / 2))
    early, part = np.divmod(dead_time / step, 1)
    index = len(windows.targets) // 2 - early.astype(int)
    window, joint = np.ogrid[: angles.shape[1], : angles.shape[2]]
    angle = np.repeat(angles[None, 0], len(values), axis=0)
    speed = np.broadcast_to((angles[1] - angles[0]) / (step * windows.steps), angle.shape)
    path, d_term, d_from = [angle], 0.0, None
    for number in range((len(angles) - 1) * windows.steps):
        later, earlier = (windows.targets[index + number - n, window, joint] for n in (0, 1))
        error = later + part * (earlier - later) - angle
        error -= error.clip(-sts.TICK, sts.TICK)
        if number % max(1, round(D_PERIOD / step)) == 0:
            d_term, d_from = 0.0 if d_from is None else d_gain * (error - d_from), error
        duty = np.clip(p_gain * error + d_term, -MAX_DUTY, MAX_DUTY)
        gravity = windows.gravity[number // windows.steps]
        speed = speed + per_torque * (stall * duty - damping * speed - gravity)
        lost = per_torque * (friction + share * np.abs(gravity))
        speed = speed - speed.clip(-lost, lost)
        angle = (angle + step * speed).clip(*travel)
        if (number + 1) % windows.steps == 0:
            path.append(angle)
    return np.stack(path, axis=1) - angles


def _search(windows: _Windows, supply: float, start: Array, spread: Array, travel: Array) -> Array:
    """Levenberg-Marquardt with a Cauchy loss. The joints do not affect each other."""
    values, count = start.copy(), len(_NAMES)

    def cost(candidates: Array, misses: Array) -> Array:
        data = np.log1p((misses / _OUTLIER) ** 2).mean(axis=(1, 2))
        return np.asarray(_EVIDENCE * data + (((candidates - start) / spread) ** 2).sum(axis=1))

    for _ in range(_ROUNDS):
        shifted = (
            values + np.vstack([np.zeros(count), np.eye(count)])[..., None] * _DIFFERENCE * _SPREAD
        )
        misses = _misses(windows, supply, shifted, travel)
        here = misses[0].reshape(-1, len(ARM_JOINTS)) / _OUTLIER
        slopes = (misses[1:] - misses[0]).reshape(count, *here.shape) / _OUTLIER
        slopes *= (spread / (_DIFFERENCE * _SPREAD))[:, None]
        weighted = slopes * (_EVIDENCE / len(here) / (1 + here**2))
        curvature = np.einsum("anj,bnj->jab", weighted, slopes) + np.eye(count)
        gradient = np.einsum("anj,nj->ja", weighted, here) + ((values - start) / spread).T
        steps = [
            np.linalg.solve(curvature * (1 + damping * np.eye(count)), gradient[..., None])
            for damping in _DAMPINGS
        ]
        tried = np.clip([values - spread * step[..., 0].T for step in steps], _LOWEST, _HIGHEST)
        costs = [
            cost(values[None], misses[:1]),
            cost(tried, _misses(windows, supply, tried, travel)),
        ]
        best = np.vstack(costs).argmin(axis=0)
        values = np.concatenate([values[None], tried])[best, :, np.arange(len(best))].T
    return values
