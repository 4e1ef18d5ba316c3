"""Estimates the torque with which each arm joint pushes on the world, and judges collisions by it.

    gap = motor(duty, volts) - gravity - inertia * a - damping * v - friction

A servo's strength and a link's mass can be a third off, so the gap also holds a share of every
torque that was expected. A collision is therefore a gap that opens suddenly, against the joint's
motion, by more than that share of what changed meanwhile. One that opens slowly must be far larger,
and must not pull the way gravity does, as a load or a weak servo would.
"""

import numpy as np

from so101_core.errors import CollisionError
from so101_core.frames import Array, clamp
from so101_core.joints import ARM_JOINTS
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.torques import TorqueModel

_SMOOTHING = 0.025  # s over which the torques are averaged, against the noise in duty and speed
_MEMORY = 0.25  # s; a gap that opens within about this long is sudden
_NOISE = 0.26  # N*m, from stiction, free play and the coarse speed reading
_DOUBT = 0.6  # share of an expected torque by which the nominal model may be wrong
_DOUBT_WHEN_FITTED = 0.35  # share by which the model of a characterized arm may still be wrong
_SPEED_DOUBT = 0.06  # N*m*s/rad by which the model's damping may be wrong
_LOAD = 3.0
"""Newtons of weight on the fingertips that may come to bear at any time."""
_SLOW_FACTOR = 2.0  # times the sudden gap's floor; a slow gap also holds the model's steady error
_LEAST_GRAVITY = 0.02  # N*m, under which the sign of a joint's load is not known
_TURNING = 0.2  # rad/s, above which a joint's friction is learned
_LEARNING_TIME = 0.15  # s over which it is averaged; short enough to learn within one move
_WAYS = np.array([[-1], [1]])  # signs of a joint's speed; friction is learned for each
_CYCLES = 2  # cycles over the limit in a row, so that one odd reading is no collision
_LEVER_CYCLES = 10  # cycles between two computations of the levers, which change slowly


class EffortObserver:
    def __init__(self, torques: TorqueModel, force: float) -> None:
        """`force`, in newtons at the fingertips, is what counts as a collision; 0 for nothing."""
        self._torques, self._model, self._force = torques, torques.model, force
        self._doubt = _DOUBT_WHEN_FITTED if torques.fitted else _DOUBT
        # Rows: the gap, gravity, and the torque of motion; smoothed, and as they were lately.
        self._now: Array | None = None
        self._lately = np.zeros((3, 5))
        self._speed, self._floor, self._load = np.zeros((3, 5))
        self._over = np.zeros(5, dtype=int)
        self._cycle = 0
        self._shares = np.ones((2, 5))

    @property
    def friction_shares(self) -> Array:
        """Of the model's friction, what each joint has lately met: turning back, and forward."""
        return clamp(self._shares, 0, 1)

    def update(self, dt: float, torque: Array, speed: Array, gravity: Array) -> None:
        """`torque` is each motor's, less what its speed takes."""
        torques = self._torques
        acceleration = 0.0 if self._now is None else (speed - self._speed) / dt
        motion, self._speed = torques.inertia * acceleration, speed
        gap = torque - gravity - motion
        # A gear that stands takes up whatever it can. The speed reads 0 below 0.08 rad/s. One that
        # turns may be far smoother than those that were fitted.
        most = torques.friction_under(gravity)
        way = np.sign(speed)
        friction = np.where(way, way * clamp(way * gap, 0, most), clamp(gap, -most, most))
        learning = (np.abs(speed) > _TURNING) * (way == _WAYS) * dt / (_LEARNING_TIME + dt)
        self._shares += learning * (clamp(way * gap / np.maximum(most, 0.01), -1, 2) - self._shares)
        sample = np.array(
            [gap - friction, gravity, motion + friction + sts.VISCOUS_FRICTION * speed]
        )
        if self._now is None:
            self._now, self._lately = sample, sample.copy()
        self._now += (sample - self._now) * (dt / (_SMOOTHING + dt))
        self._lately += (self._now - self._lately) * (dt / (_MEMORY + dt))

    def collision(
        self, pose: Array, heading: Array, watched: Array, sudden_only: bool
    ) -> CollisionError | None:
        """`heading` is the speed that each joint is meant to have; `watched` is a mask."""
        if not self._force or self._now is None:
            return None
        if self._cycle % _LEVER_CYCLES == 0:
            levers = self._model.point_and_jacobian(pose, (0, 0, 0))[1][:3]
            self._floor = _NOISE + self._force * np.linalg.norm(levers, axis=0)
            self._load = _LOAD * levers[2]
        self._cycle += 1
        change = self._now - self._lately
        gap, gravity = self._now[0], self._now[1]
        if (np.maximum(np.abs(change[0]), np.abs(gap) / _SLOW_FACTOR) <= self._floor).all():
            self._over[:] = 0  # No limit below is under its floor.
            return None
        loaded = (gap * gravity > 0) & (np.abs(gravity) > _LEAST_GRAVITY)
        loaded |= (gap * self._load > 0) & (np.abs(gap) < np.abs(self._load))
        gaps = watched * np.array([change[0], gap * ~loaded * (not sudden_only)])
        # An obstacle takes work out of the arm, though it may push one of the joints along.
        torques = np.abs(gaps) * (gaps @ heading > 0)[:, None]
        limits = np.array(
            [
                self._floor + self._doubt * np.abs(change[1:]).sum(axis=0),
                _SLOW_FACTOR * self._floor + self._doubt * np.abs(self._now[1:]).sum(axis=0),
            ]
        ) + _SPEED_DOUBT * np.abs(heading)
        limits[0] += np.maximum(0, np.sign(change[0]) * self._load)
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
