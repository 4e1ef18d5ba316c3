"""The physical arm: MuJoCo's joints, driven by six virtual servos."""

from typing import Any

import mujoco
import numpy as np

from so101_core.frames import Array
from so101_core.joints import GRIPPER, JOINTS, ROLL
from so101_core.kinematics import ArmModel
from so101_hardware.bus import sts3215 as sts
from so101_hardware.calibration.joint_map import MIDDLE, REGISTERS, SERVO_IDS, Calibration, JointMap
from so101_sim.servos.servo import Drivetrain, SensorNoise, VirtualServo
from so101_sim.world.flaws import Rig
from so101_sim.world.scenario import Scenario

_FLEX_LAG = 0.02  # s in which a link bends under a new load, so that it does not ring


class Plant:
    def __init__(self, model: mujoco.MjModel, arm: ArmModel, scenario: Scenario) -> None:
        rig = scenario.rig
        self._bind(model, mujoco.MjData(model))
        self._arm, self._rig, self._plate = arm, rig, scenario.plate
        rng = np.random.default_rng([10, scenario.seed])
        self._noise = SensorNoise(rng, rig.load_noise) if rig.load_noise else None
        self.servos = [
            self._servo(i, strength) for i, strength in enumerate(rig.stiffness_scale.tolist())
        ]
        # The arm comes first in the model, so a joint's index serves qpos and qvel alike.
        self._motor = np.array([model.joint(name).id for name in JOINTS])
        model.dof_armature[self._motor] = rig.rotor_inertia
        if rig.gripper_span_deg is not None:
            jaw = model.joint(JOINTS[GRIPPER])
            jaw.range[1] = jaw.range[0] + np.radians(rig.gripper_span_deg)
        self._has_play = float(rig.backlash_deg.any())
        self._play = self._motor + int(self._has_play)
        zero_error = np.radians(rig.zero_error_deg + scenario.conditions.zero_drift_deg)
        self._drift = scenario.conditions.zero_drift_deg
        self._encoder_at_zero = (MIDDLE + rig.homing_offsets) * sts.TICK + zero_error
        drives = self._motor, self._play, np.radians(rig.flex_deg_per_nm)
        self._drives = list(zip(range(6), *(values.tolist() for values in drives), strict=True))
        self._flex = [0.0] * len(JOINTS)
        self.held = False
        """In the operator's hands the arm stays where it is put."""

    def _servo(self, joint: int, strength: float) -> VirtualServo:
        rig = self._rig
        drivetrain = Drivetrain(
            sts.motor(rig.supply_v),
            strength,
            None if rig.damping is None else float(rig.damping[joint]) - sts.VISCOUS_FRICTION,
            float(rig.dry_friction[joint]),
            float(rig.load_friction[joint]),
            float(rig.dead_time_s[joint]),
            rig.heat_capacity,
        )
        return VirtualServo(_eeprom(self._arm, joint, rig), rig.supply_v, drivetrain, self._noise)

    def refit(self, joint: int, strength: float) -> None:
        """Put in a servo of this share of the datasheet's stiffness, just switched on."""
        self.servos[joint] = self._servo(joint, strength)

    def move_to(self, model: mujoco.MjModel, scenario: Scenario) -> None:
        """Go on, arm and cube as they are, in another scene of the same rig."""
        data = mujoco.MjData(model)
        for name in ("dof_armature", "dof_frictionloss", "jnt_range"):
            getattr(model, name)[self._motor] = getattr(self.model, name)[self._motor]
        data.qpos[:], data.qvel[:], data.time = self.data.qpos, self.data.qvel, self.data.time
        if scenario.plate != self._plate:  # All has been laid anew, and has not slid yet.
            after_cube = model.joint("cube").qposadr[0] + 7
            data.qpos[after_cube:], self._plate = model.qpos0[after_cube:], scenario.plate
        mujoco.mj_forward(model, data)
        drift = scenario.conditions.zero_drift_deg
        self._encoder_at_zero += np.radians(drift - self._drift)
        self._drift = drift
        self._bind(model, data)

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
        """On plain floats, since NumPy's calls would cost more than MuJoCo's step."""
        data, dt = self.data, self._timestep
        qpos, qvel, applied, constraint, smooth, passive, friction = self._views
        # The first constraints are the gears' own friction, since the model has no equalities.
        # There are none before the first step.
        gears = data.efc_force[: len(JOINTS)].tolist() if data.nf >= len(JOINTS) else None
        zeros, flexes, has_play = self._encoder_at_zero.tolist(), self._flex, self._has_play
        for joint, motor, play, compliance in self._drives:
            # The encoder sees half of the free play. The links give under the torque that crosses
            # it, which leaves the encoder that much ahead of them.
            flex = flexes[joint]
            flexes[joint] = flex = flex + (compliance * constraint[play] - flex) * (dt / _FLEX_LAG)
            encoder = qpos[motor] + has_play * (qpos[play] / 2 + flex)
            load = 0.0  # N*m that weight and contact put on the gear in the last step
            if gears is not None:
                total = smooth[motor] + constraint[motor] - passive[motor]
                load = total - applied[motor] - gears[joint]
            servo = self.servos[joint]
            applied[motor] = servo.step(encoder + zeros[joint], qvel[motor], dt)
            friction[motor] = servo.dry_friction + servo.load_friction * abs(load)
        if self.held:
            data.qfrc_constraint[:] = 0
            data.time += dt
        else:
            mujoco.mj_step(self.model, data)

    def state(self) -> Array:
        """All that moves: qpos, then the obstacle's position and quaternion."""
        return np.concatenate(self._moving)

    def _bind(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        """Looks up once what each step needs."""
        self.model, self.data, self._timestep = model, data, float(model.opt.timestep)
        forces = data.qfrc_applied, data.qfrc_constraint, data.qfrc_smooth, data.qfrc_passive
        arrays = data.qpos, data.qvel, *forces, model.dof_frictionloss
        self._views: list[Any] = [memoryview(array) for array in arrays]
        self._moving = data.qpos, data.mocap_pos[0], data.mocap_quat[0]


def _eeprom(arm: ArmModel, index: int, rig: Rig) -> dict[sts.Register, int]:
    """A calibrated servo: otherwise new, or as LeRobot leaves it after running a follower."""
    low, high = (MIDDLE + round(a / sts.TICK) for a in (arm.lower[index], arm.upper[index]))
    if index == ROLL:
        low, high = 0, sts.TICKS - 1
    if index == GRIPPER and rig.gripper_span_deg is not None:
        high = low + round(rig.gripper_span_deg / sts.degrees(1))
    eeprom = {
        sts.ID: SERVO_IDS[index],
        sts.HOMING_OFFSET: int(rig.homing_offsets[index]),
        sts.MIN_POSITION: low,
        sts.MAX_POSITION: high,
    }
    if not rig.factory_registers:
        eeprom |= {sts.P_GAIN: 16, sts.MAX_ACCELERATION: 254}
        if index == GRIPPER:
            eeprom |= {sts.MAX_TORQUE: 500, sts.PROTECTION_CURRENT: 250, sts.OVERLOAD_TORQUE: 25}
    return eeprom
