"""The physical arm: MuJoCo's joints, driven by six virtual servos."""

import mujoco
import numpy as np

from so101_core.frames import Array
from so101_core.joints import GRIPPER, JOINTS, ROLL
from so101_core.kinematics import ArmModel
from so101_hardware import sts3215 as sts
from so101_hardware.calibration import MIDDLE, REGISTERS, SERVO_IDS, Calibration, JointMap
from so101_sim.scenario import Scenario
from so101_sim.servo import VirtualServo

_FLEX_LAG = 0.02


class Plant:
    def __init__(self, model: mujoco.MjModel, arm: ArmModel, scenario: Scenario) -> None:
        rig = scenario.rig
        self.model, self.data = model, mujoco.MjData(model)
        self._arm, self._rig = arm, rig
        self.servos = [
            self._servo(i, strength) for i, strength in enumerate(rig.stiffness_scale.tolist())
        ]
        # The arm comes first in the model, so a joint's index serves qpos and qvel alike.
        self._motor = np.array([model.joint(name).id for name in JOINTS])
        if rig.rotor_inertia is not None:
            model.dof_armature[self._motor] = rig.rotor_inertia
            model.dof_frictionloss[self._motor] = rig.dry_friction
        self._has_play = float(rig.backlash_deg.any())
        self._play = self._motor + int(self._has_play)
        zero_error = np.radians(rig.zero_error_deg + scenario.conditions.zero_drift_deg)
        self._drift = scenario.conditions.zero_drift_deg
        self._encoder_at_zero = (MIDDLE + rig.homing_offsets) * sts.TICK + zero_error
        self._compliance = np.radians(rig.flex_deg_per_nm)
        self._flex = np.zeros(6)
        self.held = False
        """In the owner's hands the arm stays where it is put."""

    def _servo(self, joint: int, strength: float) -> VirtualServo:
        eeprom = _eeprom(self._arm, joint, int(self._rig.homing_offsets[joint]))
        return VirtualServo(eeprom, self._rig.supply_v, strength, self._rig.heat_capacity)

    def refit(self, joint: int, strength: float) -> None:
        """Put in a servo of this share of the datasheet's stiffness, just switched on."""
        self.servos[joint] = self._servo(joint, strength)

    def move_to(self, model: mujoco.MjModel, scenario: Scenario) -> None:
        """Go on, arm and cube as they are, in another scene of the same rig."""
        data = mujoco.MjData(model)
        for name in ("dof_armature", "dof_frictionloss", "jnt_range"):
            getattr(model, name)[:] = getattr(self.model, name)
        data.qpos[:], data.qvel[:], data.time = self.data.qpos, self.data.qvel, self.data.time
        mujoco.mj_forward(model, data)
        drift = scenario.conditions.zero_drift_deg
        self._encoder_at_zero += np.radians(drift - self._drift)
        self.model, self.data, self._drift = model, data, drift

    def true_joints(self) -> Array:
        return np.asarray(self.data.qpos[self._motor] + self._has_play * self.data.qpos[self._play])

    def put(self, joints: Array) -> None:
        self.data.qpos[self._play], self.data.qpos[self._motor] = 0, joints
        self.data.qvel[self._play] = self.data.qvel[self._motor] = 0

    def adopt(self, calibration: Calibration, arm: ArmModel) -> None:
        """Become the arm on which this calibration was made, its stops included."""
        joints = JointMap(calibration, arm)
        for index, (servo, joint) in enumerate(zip(self.servos, calibration.joints, strict=True)):
            zero = (joints.zero[index] + joint.homing_offset) * joints.sign[index]
            self._encoder_at_zero[index], servo.mounting = zero * sts.TICK, int(joints.sign[index])
            for register, value in zip(REGISTERS, joint.registers, strict=True):
                servo.reflash(register, value)
            if index != ROLL:
                self.model.joint(JOINTS[index]).range = joints.lower[index], joints.upper[index]
        self.put(np.clip(self.true_joints(), joints.lower, joints.upper))

    def step(self) -> None:
        data, dt = self.data, self.model.opt.timestep
        # The encoder sees half of the free play. The links give under the torque that crosses it,
        # which leaves the encoder that much ahead of them.
        load = data.qfrc_constraint[self._play]
        self._flex += (self._compliance * load - self._flex) * (dt / _FLEX_LAG)
        qpos = data.qpos
        encoders = qpos[self._motor] + self._has_play * (qpos[self._play] / 2 + self._flex)
        states = (encoders + self._encoder_at_zero).tolist(), data.qvel[self._motor].tolist()
        data.qfrc_applied[self._motor] = [
            servo.step(angle, speed, dt)
            for servo, angle, speed in zip(self.servos, *states, strict=True)
        ]
        if self.held:
            data.qfrc_constraint[:] = 0
            data.time += dt
        else:
            mujoco.mj_step(self.model, data)


def _eeprom(arm: ArmModel, index: int, homing_offset: int) -> dict[sts.Register, int]:
    """A servo as LeRobot leaves it after calibrating and running a follower."""
    low, high = (MIDDLE + round(a / sts.TICK) for a in (arm.lower[index], arm.upper[index]))
    if index == ROLL:
        low, high = 0, sts.TICKS - 1
    eeprom = {
        sts.ID: SERVO_IDS[index],
        sts.HOMING_OFFSET: homing_offset,
        sts.MIN_POSITION: low,
        sts.MAX_POSITION: high,
        sts.P_GAIN: 16,
    }
    if index == GRIPPER:
        eeprom |= {sts.MAX_TORQUE: 500, sts.PROTECTION_CURRENT: 250, sts.OVERLOAD_TORQUE: 25}
    return eeprom
