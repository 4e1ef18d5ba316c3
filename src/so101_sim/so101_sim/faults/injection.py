"""Injects the faults of fault_names into a running twin, and puts them right again."""

import copy
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

import numpy as np

from so101_core.joints import GRIPPER, JOINTS
from so101_hardware.bus import sts3215 as sts
from so101_hardware.calibration.joint_map import MIDDLE, REGISTERS, SERVO_IDS, JointCalibration
from so101_sim.faults.fault_names import FAULT_KINDS, parse_fault
from so101_sim.servos.servo import VirtualServo
from so101_sim.twin import Twin

_AWAY = 3.0  # m, which is out of every camera's view
_FALL_TIME = 2.0  # s in which an arm without torque comes to rest
_RECALIBRATED = ("inverted", "mirrored", "calibration_mismatch", "uncalibrated", "multi_turn")
_SEIZED = 8.0  # N*m of friction
_SHUTTER_FAULTS = {
    "unplugged": ("plugged_in", False),
    "covered": ("covered", True),
    "mirrored": ("mirrored", True),
}


def _put(servo: VirtualServo, register: sts.Register, value: int) -> None:
    servo.write(register.address, register.encode(value))


class Faults:
    """Has a method for each fault but a camera's. Sizes are sampled from the scenario's seed."""

    def __init__(self, twin: Twin) -> None:
        self._twin, self._bus, self._servos = twin, twin.bus, twin.plant.servos
        self._undo = ExitStack()
        self._rng = np.random.default_rng([6, twin.scenario.seed])
        self.present: list[tuple[str, int | None]] = []

    def set(self, texts: Iterable[str]) -> None:
        """Put right what was wrong, and inject these."""
        faults = [parse_fault(text) for text in texts if text.strip()]
        for name, _ in faults:
            if role := FAULT_KINDS[name].camera:
                self._twin.config.cameras.require(role)
        self._undo.close()
        self.present = faults
        if any(name in _RECALIBRATED for name, _ in faults):
            self._let_go()
        # Goals that the others write must be in the ticks that these leave.
        for name, joint in sorted(faults, key=lambda fault: fault[0] not in _RECALIBRATED):
            if role := FAULT_KINDS[name].camera:
                shutter = self._twin.shutters[self._twin.config.cameras.require(role)]
                self._change(shutter, *_SHUTTER_FAULTS[name.rpartition("_")[2]])
            else:
                getattr(self, f"_{name}")(*(() if joint is None else (joint,)))

    def _change(self, owner: Any, name: str, value: Any) -> None:
        self._undo.callback(setattr, owner, name, copy.copy(getattr(owner, name)))
        setattr(owner, name, value)

    def _reflash(self, servo: VirtualServo, register: sts.Register, value: int) -> None:
        self._undo.callback(servo.reflash, register, servo.get(register))
        servo.reflash(register, value)

    def _no_port(self) -> None:
        self._change(self._bus, "plugged_in", False)

    def _no_reply(self) -> None:
        self._undo.callback(self._bus.switch, True)
        self._bus.switch(False)

    def _chain_break(self, joint: int) -> None:
        self._change(self._bus.cables[joint], "loose", True)

    def _broken_cable(self, joint: int) -> None:
        self._change(self._bus.cables[joint], "broken", True)

    def _bad_socket(self, joint: int) -> None:
        self._change(self._bus.cables[joint], "bad_socket", True)

    def _flaky_link(self, joint: int) -> None:
        self._change(self._bus.cables[joint], "loss", self._rng.uniform(0.2, 0.5))

    def _echo(self) -> None:
        self._change(self._bus, "echoes", True)

    def _wrong_id(self, joint: int) -> None:
        self._reflash(self._servos[joint], sts.ID, int(self._rng.integers(7, sts.HIGHEST_ID + 1)))

    def _wrong_baud(self, joint: int) -> None:
        index = int(self._rng.integers(1, len(sts.BAUD_RATES)))
        self._reflash(self._servos[joint], sts.BAUD_RATE, index)

    def _duplicate_id(self, joint: int) -> None:
        others = [servo for servo in SERVO_IDS if servo != SERVO_IDS[joint]]
        self._reflash(self._servos[joint], sts.ID, int(self._rng.choice(others)))

    def _factory(self) -> None:
        for joint, servo in enumerate(self._servos):
            self._uncalibrated(joint)
            settings = {sts.ID: 1, sts.P_GAIN: 32, sts.OVERLOAD_TORQUE: 80, sts.MAX_TORQUE: 1000}
            settings[sts.MAX_ACCELERATION] = 50
            for register, value in settings.items():
                self._reflash(servo, register, value)

    def _supply(self, volts: float) -> None:
        for servo in self._servos:
            self._change(servo, "volts", volts)

    def _voltage(self) -> None:
        for servo in self._servos:  # An arm that had 12 V servos now has the others.
            self._reflash(servo, sts.MAX_VOLTAGE, 80)
        self._supply(12.0)

    def _low_voltage(self) -> None:
        self._supply(self._rng.uniform(3.5, 4.3))

    def _overheat(self, joint: int) -> None:
        heat = self._rng.uniform(62, 85)
        for name in ("ambient", "temperature"):
            self._change(self._servos[joint], name, heat)

    def _overload(self, joint: int) -> None:
        self._change(self._servos[joint], "dry_friction", _SEIZED)
        servo = self._servos[joint]
        middle = (servo.get(sts.MIN_POSITION) + servo.get(sts.MAX_POSITION)) // 2
        goal = servo.position() + (400 if servo.position() < middle else -400)
        _put(servo, sts.TORQUE_LIMIT, servo.get(sts.MAX_TORQUE))  # our driver's limit prevents it
        _put(servo, sts.GOAL_POSITION, goal)
        self._twin.advance(servo.get(sts.PROTECTION_TIME) / 100 + 0.5)

    def _locked_up(self, joint: int) -> None:
        self._change(self._servos[joint], "locked_up", True)

    def _torque_off(self, joint: int) -> None:
        for index, servo in enumerate(self._servos):
            if index == joint:
                _put(servo, sts.TORQUE_ENABLE, 0)
            elif not servo.get(sts.TORQUE_ENABLE):
                # One that stands outside its range pulls toward it, and must not trip as well.
                _put(servo, sts.TORQUE_LIMIT, 10 * servo.get(sts.PROTECTIVE_TORQUE))
                _put(servo, sts.GOAL_POSITION, servo.position())

    def _dof(self, joint: int) -> Any:
        return self._twin.plant.model.joint(JOINTS[joint])

    def _change_joint(self, joint: int, name: str, value: Any) -> None:
        """The model may have been built anew by the time this is undone."""
        before = copy.copy(getattr(self._dof(joint), name))
        self._undo.callback(lambda: setattr(self._dof(joint), name, before))
        setattr(self._dof(joint), name, value)

    def _jam(self, joint: int) -> None:
        """Either the gears have seized, or something pins the link."""
        if self._rng.random() < 0.5:
            self._change(self._servos[joint], "dry_friction", _SEIZED)
        else:
            angle = self._twin.plant.data.joint(JOINTS[joint]).qpos[0]
            self._change_joint(joint, "range", angle + self._rng.uniform(0, 0.015, 2) * (-1, 1))

    def _obstruction(self, joint: int) -> None:
        angle, (low, high) = self._twin.plant.true_joints()[joint], self._dof(joint).range
        if angle < (low + high) / 2:
            high = angle + (high - angle) * self._rng.uniform(0.2, 0.7)
        else:
            low = angle + (low - angle) * self._rng.uniform(0.2, 0.7)
        self._change_joint(joint, "range", (low, high))

    def _let_go(self) -> None:
        """A calibration is written with the torque off."""
        if any(servo.get(sts.TORQUE_ENABLE) for servo in self._servos):
            for servo in self._servos:
                _put(servo, sts.TORQUE_ENABLE, 0)
            self._twin.advance(_FALL_TIME)

    def _inverted(self, joint: int) -> None:
        servo = self._servos[joint]
        self._reflash(servo, sts.PHASE, servo.get(sts.PHASE) ^ sts.REVERSE_PHASE_BITS)
        self._calibrate_backwards(servo)

    def _mirrored(self, joint: int) -> None:
        self._change(self._servos[joint], "mounting", -self._servos[joint].mounting)
        self._calibrate_backwards(self._servos[joint])

    def _calibrate_backwards(self, servo: VirtualServo) -> None:
        """The offset that LeRobot would find: the range fits the travel, end for end."""
        offset = (MIDDLE - sum(map(servo.get, REGISTERS))) % sts.TICKS - MIDDLE
        self._reflash(servo, sts.HOMING_OFFSET, min(offset, MIDDLE))
        self._twin.advance(0.002)

    def _range_too_wide(self, joint: int) -> None:
        """The jaw's by 7 to 35 deg, an arm joint's by 35 to 60."""
        extra = int(self._rng.integers(*((80, 400) if joint == GRIPPER else (400, 680))))
        register, sign = ((sts.MIN_POSITION, -1), (sts.MAX_POSITION, 1))[self._rng.integers(2)]
        limit = self._servos[joint].get(register) + sign * extra
        self._reflash(self._servos[joint], register, max(0, min(sts.TICKS - 1, limit)))

    def _calibration_mismatch(self) -> None:
        for servo in self._servos:
            self._reflash(servo, sts.HOMING_OFFSET, int(self._rng.integers(-MIDDLE, MIDDLE + 1)))

    def _uncalibrated(self, joint: int) -> None:
        for register, value in zip(REGISTERS, JointCalibration().registers, strict=True):
            self._reflash(self._servos[joint], register, value)

    def _multi_turn(self, joint: int) -> None:
        servo = self._servos[joint]
        self._change(servo, "turns", int(self._rng.choice([-1, 1])))
        self._reflash(servo, sts.PHASE, servo.get(sts.PHASE) | sts.MULTI_TURN_PHASE_BIT)

    def _dead_servo(self, joint: int) -> None:
        self._change(self._servos[joint], "dead", True)

    def _dead_motor(self, joint: int) -> None:
        self._change(self._servos[joint], "motor_dead", True)

    def _cube_removed(self) -> None:
        self._undo.callback(self._lay_cube, 0.0)
        self._lay_cube(_AWAY)

    def _lay_cube(self, away: float) -> None:
        joint, model = self._twin.plant.data.joint("cube"), self._twin.plant.model
        joint.qpos[:], joint.qvel[:] = model.qpos0[model.joint("cube").qposadr[0] :][:7], 0
        joint.qpos[0] += away

    def _plate_removed(self) -> None:
        """Laying the plate anew brings it back too."""
        plate = self._twin.plant.model.geom("plate")
        if body := int(plate.bodyid[0]):  # It is loose, and takes its print along.
            plate = self._twin.plant.model.body(body)
        self._change(plate, "pos", plate.pos + np.array([_AWAY, 0, 0]))
