"""Feels what the arm touches, and decides between letting go of it and backing off."""

import numpy as np

from so101_core.errors import CollisionError
from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS, ROLL
from so101_hardware.driver.arm_control import ArmControl
from so101_hardware.driver.effort import EffortObserver

_ROLL_HINT = "If that was the wrist's own stop, its zero is off: run 'so101 align'."


class ContactMonitor:
    def __init__(self, arm: ArmControl, collision_force: float, aligned: bool) -> None:
        """`collision_force` is in newtons at the fingertips; with 0, nothing is a collision."""
        self._arm, self._force, self._aligned = arm, collision_force, aligned
        self.effort = EffortObserver(arm.torques, collision_force)

    def update(
        self,
        now: float,
        dt: float,
        joints: Array,
        duties: Array,
        speeds: Array,
        volts: float,
        stiffness: Array,
    ) -> None:
        """`duties` and `speeds` are the five arm servos', positive toward larger angles."""
        arm = self._arm
        torque = arm.torques.stall_torque(duties, volts) - arm.torques.damping(volts) * speeds
        self.effort.update(dt, torque, speeds, arm.gravity)
        arm.speed = speeds
        for joint, shares in zip(arm.joints, self.effort.friction_shares, strict=True):
            joint.friction_shares = shares
        if arm.backing_off:
            return
        lift_off = None
        if arm.softness is None:
            lift_off = arm.guard.feel(dt, arm.torques, torque, arm.heading, arm.gravity)
        if collision := self._collision(joints, lift_off):
            if collision.joint == ROLL and not self._aligned:
                collision = CollisionError(
                    collision.cause, f"{collision.remedy} {_ROLL_HINT}", joint=ROLL
                )
            arm.back_off(collision, now, joints)
        elif lift_off is not None:
            arm.let_go(joints, lift_off, stiffness)

    def _collision(self, joints: Array, lift_off: Array | None) -> CollisionError | None:
        """A gentle contact that a trajectory would push through, or else a sudden torque."""
        arm = self._arm
        if not (arm.moving and self._force):
            return None
        if arm.softness is not None and not arm.softness.wary:
            return None
        joint = None if lift_off is None else arm.pressed_joint(joints, -np.sign(lift_off))
        if joint is not None:
            return CollisionError(
                f"{ARM_JOINTS[joint]} has met something, such as the table or the arm itself. The "
                "arm has backed off.",
                "Clear its way, or raise arm.contact_force to let it push.",
                joint=joint,
            )
        return self.effort.collision(joints, arm.heading, arm.clear_of_stops, arm.plain)
