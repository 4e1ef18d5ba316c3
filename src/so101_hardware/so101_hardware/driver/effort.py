"""Estimates the torque with which each arm joint pushes on the world, and judges collisions by it.

    gap = motor(duty, volts) - gravity - inertia * a - damping * v - friction

A servo's strength and a link's mass can be a third off, so the gap also holds a share of every
torque that was expected. A collision is therefore a gap that opens suddenly, against the joint's
motion, by more than that share of what changed meanwhile. One that opens slowly must be far larger,
and must not pull the way gravity does, as a load or a weak servo would.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from so101_core.errors import CollisionError
from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.torques import Drive, TorqueModel

_SMOOTHING = 0.025  # s over which the torques are averaged, against the noise in duty and speed
_MEMORY = 0.25  # s; a gap that opens within about this long is sudden
_NOISE = 0.26  # N*m, from stiction, free play and the coarse speed reading
_DOUBT = 0.6  # share of an expected torque by which the nominal model may be wrong
_DOUBT_WHEN_FITTED = 0.35  # share by which the model of a characterized arm may still be wrong
_SPEED_DOUBT = 0.06  # N*m*s/rad by which the model's damping may be wrong
_LOAD = 3.0
"""Newtons of weight on the fingertips that may come to bear as the arm sets off."""
_SETTING_OFF = 0.5  # rad/s, which the arm passes within millimetres of where it stood
_SLOW_FACTOR = 2.0  # times the sudden gap's floor; a slow gap also holds the model's steady error
_LEAST_GRAVITY = 0.02  # N*m, under which the sign of a joint's load is not known
_TURNING = 0.2  # rad/s, above which a joint's friction is learned
_LEARNING_TIME = 0.15  # s over which it is averaged; short enough to learn within one move
_CYCLES = 2  # cycles over the limit in a row, so that one odd reading is no collision
_LEVER_CYCLES = 10  # cycles between two computations of the levers, which change slowly


@dataclass(slots=True)
class _JointEffort:
    now: tuple[float, float, float] | None = None
    """The gap, gravity, and the torque of motion, smoothed."""
    lately: tuple[float, float, float] = (0.0, 0.0, 0.0)
    speed: float = 0.0
    shares: list[float] = field(default_factory=lambda: [1.0, 1.0])
    bounded_shares: tuple[float, float] = (1.0, 1.0)

    def update(self, dt: float, drive: Drive, torque: float, speed: float, gravity: float) -> None:
        motion = 0.0 if self.now is None else drive.inertia * (speed - self.speed) / dt
        gap, self.speed = torque - gravity - motion, speed
        # A gear that stands takes up whatever it can. The speed reads 0 below 0.08 rad/s. One that
        # turns may be far smoother than those that were fitted.
        most = drive.friction + drive.load_friction * abs(gravity)
        friction = min(max(gap, 0.0 if speed > 0 else -most), 0.0 if speed < 0 else most)
        if abs(speed) > _TURNING:
            met = min(max((gap if speed > 0 else -gap) / max(most, 0.01), -1.0), 2.0)
            self.shares[speed > 0] += (met - self.shares[speed > 0]) * dt / (_LEARNING_TIME + dt)
            back, forward = self.shares
            self.bounded_shares = min(max(back, 0.0), 1.0), min(max(forward, 0.0), 1.0)
        sample = gap - friction, gravity, motion + friction + sts.VISCOUS_FRICTION * speed
        if self.now is None:
            self.now = self.lately = sample
        self.now = _toward(self.now, sample, dt / (_SMOOTHING + dt))
        self.lately = _toward(self.lately, self.now, dt / (_MEMORY + dt))

    def is_under(self, floor: float) -> bool:
        gap = 0.0 if self.now is None else self.now[0]
        return abs(gap - self.lately[0]) <= floor and abs(gap) <= _SLOW_FACTOR * floor


def _toward(
    old: tuple[float, float, float], new: tuple[float, float, float], share: float
) -> tuple[float, float, float]:
    (a, b, c), (x, y, z) = old, new
    return a + (x - a) * share, b + (y - b) * share, c + (z - c) * share


class EffortObserver:
    def __init__(self, torques: TorqueModel, force: float) -> None:
        """`force`, in newtons at the fingertips, is what counts as a collision; 0 for nothing."""
        self._torques, self._model, self._force = torques, torques.model, force
        self._doubt = _DOUBT_WHEN_FITTED if torques.fitted else _DOUBT
        self._joints = [_JointEffort() for _ in ARM_JOINTS]
        self._floor, self._load = np.zeros((2, 5))
        self._over = np.zeros(5, dtype=int)
        self._cycle = 0
        self._under_way = 0.0
        """Seconds since the arm was last meant to be slow."""

    @property
    def friction_shares(self) -> list[tuple[float, float]]:
        """Of the model's friction, what each joint has lately met: turning back, and forward."""
        return [joint.bounded_shares for joint in self._joints]

    def update(self, dt: float, torque: Array, speed: Array, gravity: Array) -> None:
        """`torque` is each motor's, less what its speed takes."""
        columns = torque.tolist(), speed.tolist(), gravity.tolist()
        for joint, drive, *values in zip(self._joints, self._torques.drives, *columns, strict=True):
            joint.update(dt, drive, *values)
        self._under_way += dt

    def collision(
        self, pose: Array, heading: Array, watch: Callable[[Array], Array], sudden_only: bool
    ) -> CollisionError | None:
        """`heading` is the speed that each joint is meant to have; `watch` makes a mask of it."""
        if not self._force:
            return None
        if self._cycle % _LEVER_CYCLES == 0:
            levers = self._model.point_and_jacobian(pose, (0, 0, 0))[1][:3]
            self._floor = _NOISE + self._force * np.linalg.norm(levers, axis=0)
            self._load = _LOAD * levers[2]
        self._cycle += 1
        if max(map(abs, heading.tolist())) < _SETTING_OFF:
            self._under_way = 0.0
        if all(map(_JointEffort.is_under, self._joints, self._floor.tolist())):
            self._over[:] = 0  # No limit below is under its floor.
            return None
        now, lately = np.transpose([(joint.now, joint.lately) for joint in self._joints], (1, 2, 0))
        change, gap, gravity = now - lately, now[0], now[1]
        loaded = (gap * gravity > 0) & (np.abs(gravity) > _LEAST_GRAVITY)
        loaded |= (gap * self._load > 0) & (np.abs(gap) < np.abs(self._load))
        gaps = watch(heading) * np.array([change[0], gap * ~loaded * (not sudden_only)])
        # An obstacle takes work out of the arm, though it may push one of the joints along.
        torques = np.abs(gaps) * (gaps @ heading > 0)[:, None]
        limits = np.array(
            [
                self._floor + self._doubt * np.abs(change[1:]).sum(axis=0),
                _SLOW_FACTOR * self._floor + self._doubt * np.abs(now[1:]).sum(axis=0),
            ]
        ) + _SPEED_DOUBT * np.abs(heading)
        still_new = math.exp(-self._under_way / _MEMORY)
        limits[0] += still_new * np.maximum(0, np.sign(change[0]) * self._load)
        self._over = (self._over + 1) * (torques > limits).any(axis=0)
        if self._over.max() < _CYCLES:
            return None
        joint = int(np.argmax(self._over))
        kind = np.argmax(torques[:, joint] - limits[:, joint])
        self._over[:] = 0
        return CollisionError(
            f"{ARM_JOINTS[joint]} met {torques[kind, joint]:.2f} N*m that it should not have, and "
            f"{limits[kind, joint]:.2f} are allowed. The arm has backed off.",
            "Clear its way; if it touched nothing, raise arm.collision_force.",
            joint=joint,
        )
