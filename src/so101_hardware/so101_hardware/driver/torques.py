"""The torques that this arm needs and gives: by the nominal URDF, or as they were measured."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from so101_core.frames import Array, length
from so101_core.joints import ELBOW, LIFT
from so101_core.kinematics import GRAVITY, ArmModel
from so101_hardware.bus import sts3215 as sts
from so101_hardware.dynamics_file import Dynamics

HINGES = slice(1, 4)
"""The joints that carry the arm's weight."""
_NOMINAL = Dynamics()
_INERTIA_STRIDE = 0.12  # rad, within which the inertias are taken as unchanged
_LOW_SUPPLY = 6.0  # V, under which a weak servo may stall beneath the outstretched arm


def low_supply_advice(joint: int, volts: float) -> str:
    """What to add to the error of a joint that has stalled, if its supply may be the cause."""
    if joint not in (LIFT, ELBOW) or volts >= _LOW_SUPPLY:
        return ""
    return (
        f" If nothing touched it, this servo is too weak on {volts:.1f} V to lift the outstretched "
        "arm: use a 7.4 V supply."
    )


class Drive(NamedTuple):
    """One joint's values as plain floats. In each cycle, NumPy's calls would cost far more."""

    inertia: float
    friction: float
    load_friction: float
    dead_time: float


class TorqueModel:
    def __init__(
        self, model: ArmModel, dynamics: Dynamics = _NOMINAL, applied: Sequence[float] = (0,) * 5
    ) -> None:
        """`applied` are the zeros by which an alignment has already corrected the angles."""
        self.fitted, self.weighed = dynamics.masses is not None, dynamics.weighed
        self.model = model if dynamics.masses is None else with_masses(model, dynamics.masses)
        self._offsets = np.zeros(5)
        if dynamics.zeros is not None:
            self._offsets[HINGES] = np.subtract(dynamics.zeros, applied[HINGES])
        self.strength = dynamics.of_drives("strength", 1.0)
        self.inertia = dynamics.of_drives("inertia", sts.ROTOR_INERTIA)
        self.friction = dynamics.of_drives("friction", sts.DRY_FRICTION)
        self.load_friction = dynamics.of_drives("load_friction", sts.LOAD_FRICTION[:5])
        self.dead_time = dynamics.of_drives("dead_time", sts.DEAD_TIME)
        columns = self.inertia, self.friction, self.load_friction, self.dead_time
        self.drives = [Drive(*row) for row in np.transpose(columns).tolist()]
        self._links_at, self._links = np.full(5, np.inf), np.zeros(5)
        self._damping = dynamics.of_drives("damping", np.nan)
        self._dampings: dict[sts.Motor, Array] = {}

    def damping(self, volts: float) -> Array:
        """N*m*s/rad, with the back-EMF's."""
        if (motor := sts.motor(volts)) not in self._dampings:
            nominal = self.strength * motor.back_emf + sts.VISCOUS_FRICTION
            self._dampings[motor] = np.where(np.isnan(self._damping), nominal, self._damping)
        return self._dampings[motor]

    def inertias(self, q: Array) -> Array:
        """kg*m^2 of motors and links. Stretched out, the links double a motor's own."""
        if length(q - self._links_at) > _INERTIA_STRIDE:
            self._links_at, self._links = q, self.inertia + self.model.link_inertias(q)
        return self._links

    def friction_under(self, load: Array) -> Array:
        """N*m that each gear loses while it bears this many."""
        return self.friction + self.load_friction * np.abs(load)

    def gravity(self, q: Array, payload: float = 0.0) -> Array:
        """N*m to hold the pose, with this many kilograms on the fingertips."""
        q = q[:5] + self._offsets
        torque = self.model.gravity_torque(q)[:5]
        if payload:
            torque = torque + payload * GRAVITY * self.model.point_and_jacobian(q, (0, 0, 0))[1][2]
        return torque

    def stall_torque(self, duty: Array, volts: float) -> Array:
        return np.asarray(self.strength * duty * (sts.stall_torque(volts)))


def link_scales(masses: Sequence[float]) -> Array:
    """For the link after each of the six joints, from upper arm, forearm and hand."""
    upper_arm, forearm, hand = masses
    return np.array([1.0, upper_arm, forearm, hand, hand, hand])


def with_masses(model: ArmModel, masses: Sequence[float]) -> ArmModel:
    scales = np.append(1.0, link_scales(masses))
    links = {}
    for name, link in model.description.links.items():
        scale = scales[model.mounts[name][0]]
        links[name] = replace(link, mass=link.mass * scale, inertia=link.inertia * scale)
    return ArmModel(replace(model.description, links=links))
