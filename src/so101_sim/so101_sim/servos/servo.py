"""A virtual STS3215: its registers, its firmware's position loop and protections, and its motor."""

import math
import struct
from collections import deque
from dataclasses import dataclass

import numpy as np

from so101_hardware.bus import sts3215 as sts
from so101_sim.servos.ramp import TOP_SPEED, Ramp

_FACTORY = {
    sts.FIRMWARE_MAJOR: 3,
    sts.FIRMWARE_MINOR: 10,
    sts.MODEL: sts.MODEL_NUMBER,
    sts.ID: 1,
    sts.RESPONSE_LEVEL: 1,
    sts.MAX_POSITION: 4095,
    sts.MAX_TEMPERATURE: 70,
    sts.MAX_VOLTAGE: 80,
    sts.MIN_VOLTAGE: 40,
    sts.MAX_TORQUE: 1000,
    sts.PHASE: 12,
    sts.UNLOAD_ON: 44,
    sts.BLINK_ON: 47,
    sts.P_GAIN: 32,
    sts.D_GAIN: 32,
    sts.STARTUP_FORCE: 16,
    sts.CW_DEAD_ZONE: 1,
    sts.CCW_DEAD_ZONE: 1,
    sts.PROTECTION_CURRENT: 310,
    sts.RESOLUTION: 1,
    sts.PROTECTIVE_TORQUE: 20,
    sts.PROTECTION_TIME: 200,
    sts.OVERLOAD_TORQUE: 80,
    sts.OVERCURRENT_TIME: 200,
    sts.LOCK: 1,
    sts.MAX_ACCELERATION: 50,
    sts.ACCELERATION_FACTOR: 1,
}
_RAM = range(sts.TORQUE_ENABLE.address, 80)
_READ_ONLY = range(sts.POSITION.address, _RAM.stop)
_REGISTERS = sts.ACCELERATION_FACTOR.address + 1
_GOAL = slice(sts.GOAL_POSITION.address, sts.GOAL_POSITION.address + sts.GOAL_POSITION.size)
_READINGS = struct.Struct("<3H5B2H")  # the registers from POSITION to CURRENT
_SIGN = 1 << 15  # the bit that marks a negative position or speed
_LOAD_SIGN = 1 << 10  # the same for the load
_SET_MIDDLE = 128  # written to TORQUE_ENABLE, it makes the present position the middle
_SPEED_STEP = 50  # ticks/s; the firmware reports speeds in these steps
_STALLED_WITHIN = 50  # ticks; a shaft that turns farther restarts the overload timer
_COOLED_BY = 5  # C below the limit, at which the temperature alarm clears
_HIGHEST_12V_SUPPLY = 140  # tenths of a volt; MAX_VOLTAGE of the 12 V variant
MAX_DUTY = 0.97  # the largest share of the supply that the firmware gives the motor
_BROWN_OUT = 3.0  # V, at which the servo stops working; assumed
D_PERIOD = 0.02
"""Seconds over which the firmware takes the error's change for its D term."""
_D_LEAST_CHANGE = 2  # ticks; the D term ignores a smaller change
_MOST_PENDING = 64  # goals; only a servo whose loop has stopped gathers as many
_CURRENT_NOISE = 0.45  # counts, as a standard deviation; from the logs of a real arm at rest
_CURRENT_NOISE_SHARE = 0.12  # of the reading, on top of that; from the same logs
_HEAT_CAPACITY = 12.0  # J/K; a stalled gripper has reached 50 C in a minute
_THERMAL_RESISTANCE = 10.0  # K/W; 2 W have added 15 C in ten minutes
_AMBIENT = 25.0  # C; a room
_VOLTAGE, _HOT = int(sts.Alarm.VOLTAGE), int(sts.Alarm.TEMPERATURE)
_CURRENT, _OVERLOAD = int(sts.Alarm.CURRENT), int(sts.Alarm.OVERLOAD)
TRIPS = _HOT | _CURRENT | _OVERLOAD


@dataclass(frozen=True)
class Drivetrain:
    """One servo's motor and gear."""

    motor: sts.Motor = sts.MOTOR_7V4
    strength: float = 1.0
    """Scales the winding's conductance, and with it the stiffness."""
    back_emf: float | None = None
    """N*m*s/rad, if it was measured. Otherwise it follows from the motor."""
    dry_friction: float = sts.DRY_FRICTION
    load_friction: float = sts.LOAD_FRICTION[0]
    dead_time: float = sts.DEAD_TIME
    heat_capacity: float | None = None


@dataclass(frozen=True)
class SensorNoise:
    rng: np.random.Generator
    load: float
    """The standard deviation of the duty that is reported."""


class VirtualServo:
    def __init__(
        self,
        eeprom: dict[sts.Register, int],
        volts: float,
        drivetrain: Drivetrain | None = None,
        noise: SensorNoise | None = None,
    ) -> None:
        self.drivetrain = drivetrain = drivetrain or Drivetrain()
        self.dry_friction, self.load_friction = drivetrain.dry_friction, drivetrain.load_friction
        self._noise = noise
        self.volts = volts
        self.temperature = _AMBIENT
        self.ambient = _AMBIENT
        self.dead = self.motor_dead = self.locked_up = False
        """A servo that has locked up is as silent as a dead one, until its power is cut."""
        self.mounting = 1
        """-1 if it turns its joint the other way than the URDF has it."""
        self.turns = 0
        self.heat_capacity = drivetrain.heat_capacity or _HEAT_CAPACITY
        motor = drivetrain.motor
        self._resistance = motor.resistance / drivetrain.strength
        self._torque_constant, self._output_per_volt = motor.torque_constant, motor.output_per_volt
        self._back_emf = drivetrain.back_emf or drivetrain.strength * motor.back_emf
        self._memory = bytearray(256)
        variant = {sts.MAX_VOLTAGE: _HIGHEST_12V_SUPPLY} if motor == sts.MOTOR_12V else {}
        for register, value in (_FACTORY | variant | eeprom).items():
            self._set(register, value)
        self._flash = self._memory.copy()
        self._encoder = 0
        self.power_up()

    def power_up(self) -> None:
        """Only what was written with the lock open is still there."""
        self._memory = self._flash.copy()
        self._memory[_RAM.start : _RAM.stop] = bytes(len(_RAM))
        self._set(sts.LOCK, 1)
        self._set(sts.TORQUE_LIMIT, self.get(sts.MAX_TORQUE))
        self.status, self.locked_up = 0, False
        self._pending: tuple[int, bytes] | None = None
        self._speed = self._duty = self._current = 0.0
        self._ramp, self._time = Ramp(self._latch_ramp()), 0.0
        self._goals: deque[tuple[float, int]] = deque()
        """Those that have come and are not heeded yet, each with the time from which it is."""
        self._goal, self._driving = 0, False
        self._d_time = self._d_from = self._d_term = 0.0
        self._overcurrent_for = self._overload_for = 0.0
        self._overload_from = 0
        self._decode()

    def hears(self, baud_rate: int) -> bool:
        alive = self.volts > _BROWN_OUT and not (self.dead or self.locked_up)
        return alive and self._baud_rate == baud_rate

    def reflash(self, register: sts.Register, value: int) -> None:
        """Change a setting for good, as some earlier program might have."""
        self._set(register, value)
        self._flash[register.address : register.address + register.size] = register.encode(value)
        self._decode()

    def get(self, register: sts.Register) -> int:
        return register.decode(self._memory)

    def read(self, address: int, count: int) -> bytes:
        duty, counts = self._duty, self._current / sts.AMPS_PER_COUNT
        if self._noise is not None and self._duty:
            one, other = self._noise.rng.standard_normal(2).tolist()
            duty = max(-1.0, min(1.0, duty + one * self._noise.load))
            counts += bool(counts) * other * (_CURRENT_NOISE + _CURRENT_NOISE_SHARE * counts)
        position, load, target = self.position(), -round(duty * 1000), round(self._ramp.target)
        velocity = _SPEED_STEP * int(self._speed / sts.TICK / _SPEED_STEP)
        _READINGS.pack_into(
            self._memory,
            sts.POSITION.address,
            position if position >= 0 else _SIGN - position,
            velocity if velocity >= 0 else _SIGN - velocity,
            load if load >= 0 else _LOAD_SIGN - load,
            round(self.volts * 10),
            min(255, round(self.temperature)),
            self._pending is not None,
            self.status,
            abs(self._speed) > _SPEED_STEP * sts.TICK,
            target if target >= 0 else _SIGN - target,
            max(0, round(counts)),
        )
        return bytes(self._memory[address : address + count]).ljust(count, b"\0")

    def write(self, address: int, data: bytes) -> None:
        if address == _GOAL.start and len(data) == sts.GOAL_POSITION.size:  # nearly every write
            self._memory[_GOAL] = data
            self._switch_on()
            self._decode_goal()
            return
        written, mode = range(address, address + len(data)), self.get(sts.MODE)
        for at, byte in zip(written, data, strict=True):
            if sts.ID.address <= at < _REGISTERS and at not in _READ_ONLY:
                self._memory[at] = byte
                if at not in _RAM and not self._memory[sts.LOCK.address]:
                    self._flash[at] = byte
        if self.get(sts.MODE) != mode:
            for register in (sts.TORQUE_ENABLE, sts.ACCELERATION, sts.GOAL_VELOCITY):
                self._set(register, 0)
        if sts.ACCELERATION.address in written or self.get(sts.MODE) != mode:
            self._ramp.acceleration = self._latch_ramp()
        if self.get(sts.TORQUE_ENABLE) == _SET_MIDDLE:
            self._set(sts.HOMING_OFFSET, max(-2047, self._encoder % sts.TICKS - 2048))
            self._set(sts.TORQUE_ENABLE, 0)
        if sts.GOAL_POSITION.address in written:
            self._switch_on()
        self._decode()

    def hold_write(self, address: int, data: bytes) -> None:
        self._pending = address, data

    def apply_held_write(self) -> None:
        if self._pending is not None:
            pending, self._pending = self._pending, None
            self.write(*pending)

    def step(self, encoder_angle: float, speed: float, dt: float) -> float:
        """Run for dt with the shaft at this angle and the motor at this speed. Returns N*m.

        This runs 3000 times a simulated second, so it compares where `min` and `max` would do.
        """
        sense, volts = self.mounting * self._sense, self.volts
        self._encoder, self._speed = round(sense * encoder_angle / sts.TICK), sense * speed
        position = self.position()
        alive = volts > _BROWN_OUT and not (self.dead or self.locked_up)
        if alive and self._driving and not self.status & self._unload_on & ~_OVERLOAD:
            drive = self.mounting * self._drive
            self._duty = duty = self._limit(self._demand(position, dt), position, dt)
            torque = duty * volts * self._torque_constant / self._resistance
            torque = 0.0 if self.motor_dead else torque - self._back_emf * drive * speed
            amps = torque / self._torque_constant
            if torque * duty > 0:
                # The datasheet's stall torque is what gets through the gear.
                stall = self._output_per_volt * volts
                stall += self.dry_friction + self.load_friction * stall
                if not -stall <= torque <= stall:
                    torque = math.copysign(stall, torque)
            torque *= drive
            self._current = abs(amps * duty)
            self.temperature += amps * amps * self._resistance * dt / self.heat_capacity
        else:
            self._ramp.target, self._ramp.speed = position, 0.0
            self._duty = self._current = self._d_from = self._d_term = 0.0
            self.status &= ~_OVERLOAD
            torque = -self._back_emf * speed if self._braking else 0.0
        self.temperature -= (
            (self.temperature - self.ambient) * dt / _THERMAL_RESISTANCE / self.heat_capacity
        )
        self._protect(dt)
        return torque

    def position(self) -> int:
        position = (self._encoder - self._offset) % sts.TICKS
        return position + self.turns * sts.TICKS if self._counts_turns else position

    def _latch_ramp(self) -> float:
        """Ticks/s^2. The firmware works it out only when ACCELERATION is written."""
        wanted, most = self.get(sts.ACCELERATION), self.get(sts.MAX_ACCELERATION)
        if wanted and most:
            self._set(sts.ACCELERATION, wanted := min(wanted, most))
        return 100.0 * (wanted or most * self.get(sts.ACCELERATION_FACTOR))

    def _demand(self, position: int, dt: float) -> float:
        goals = self._goals
        while goals and goals[0][0] <= self._time + dt / 2:
            self._goal = goals.popleft()[1]
        self._time += dt
        error = self._ramp.step(self._goal, dt) - position
        beyond = abs(error) - self._dead_zones[error < 0]
        error = math.copysign(beyond if beyond > 0.0 else 0.0, error)
        if self._time >= self._d_time:
            change, self._d_from = error - self._d_from, error
            self._d_term = change * self._d_gain if abs(change) >= _D_LEAST_CHANGE else 0.0
            self._d_time = self._time + D_PERIOD - dt / 2
        return error * self._gain + self._d_term

    def _limit(self, demand: float, position: int, dt: float) -> float:
        size = abs(demand)
        if size > self._ceiling:
            size = self._ceiling
        if size <= self._overload_duty or abs(position - self._overload_from) > _STALLED_WITHIN:
            self._overload_for, self._overload_from = 0.0, position
        else:
            self._overload_for += dt
            if self._overload_for >= self._overload_time:
                self.status |= _OVERLOAD
        if self.status & _OVERLOAD:
            if size < self._protective_duty:
                self.status &= ~_OVERLOAD
            elif self._unload_on & _OVERLOAD:
                size = self._protective_duty
        return math.copysign(size, demand)

    def _protect(self, dt: float) -> None:
        over = 0 < self._max_current <= self._current
        self._overcurrent_for = self._overcurrent_for + dt if over else 0.0
        if over and self._overcurrent_for >= self._overcurrent_time:
            self.status |= _CURRENT
            if self._unload_on & _CURRENT:
                self.write(sts.TORQUE_ENABLE.address, b"\0")
        if self.temperature > self._max_temperature:
            self.status |= _HOT
        elif self.temperature < self._max_temperature - _COOLED_BY:
            self.status &= ~_HOT
        in_range = self._min_volts <= self.volts <= self.max_volts
        self.status = self.status & ~_VOLTAGE if in_range else self.status | _VOLTAGE

    def _set(self, register: sts.Register, value: int) -> None:
        self._memory[register.address : register.address + register.size] = register.encode(value)

    def _switch_on(self) -> None:
        """Any goal does that, and clears the overcurrent alarm."""
        self._memory[sts.TORQUE_ENABLE.address] = 1
        self.status &= ~_CURRENT

    def _decode_goal(self) -> None:
        (low, high), goal = self._range, sts.GOAL_POSITION.decode(self._memory)
        if not low <= goal <= high and (low or high):
            goal = max(low, min(high, goal))
        if self._driving and len(self._goals) < _MOST_PENDING:
            self._goals.append((self._time + self.drivetrain.dead_time, goal))
        else:
            self._goal = goal
            self._goals.clear()
        enable = self._memory[sts.TORQUE_ENABLE.address]
        self._driving = enable == 1 and self._memory[sts.MODE.address] == 0
        self._braking = enable == 2

    def _decode(self) -> None:
        """Unpack the registers once for each write, since `step` runs 500 times a second."""
        get = self.get
        self.id = get(sts.ID)
        self._baud_rate = sts.BAUD_RATES[get(sts.BAUD_RATE) % len(sts.BAUD_RATES)]
        self._range = get(sts.MIN_POSITION), get(sts.MAX_POSITION)
        self._decode_goal()
        self._offset, phase = get(sts.HOMING_OFFSET), get(sts.PHASE)
        self._drive = -1 if phase & sts.REVERSE_DRIVE_PHASE_BIT else 1
        self._sense = -1 if phase & sts.REVERSE_SENSOR_PHASE_BIT else 1
        self._counts_turns = phase & sts.MULTI_TURN_PHASE_BIT
        self._gain = sts.DUTY_PER_RADIAN * sts.TICK * get(sts.P_GAIN)
        self._dead_zones = get(sts.CW_DEAD_ZONE), get(sts.CCW_DEAD_ZONE)
        self._ceiling = min(MAX_DUTY, get(sts.TORQUE_LIMIT) / 1000)
        self._d_gain = sts.DUTY_PER_RADIAN * sts.TICK * get(sts.D_GAIN) / 2
        self._ramp.top_speed = min(TOP_SPEED, abs(get(sts.GOAL_VELOCITY)) or TOP_SPEED)
        self._unload_on = get(sts.UNLOAD_ON)
        self._overload_duty = get(sts.OVERLOAD_TORQUE) / 100
        self._overload_time = get(sts.PROTECTION_TIME) / 100
        self._protective_duty = get(sts.PROTECTIVE_TORQUE) / 100
        self._max_current = get(sts.PROTECTION_CURRENT) * sts.AMPS_PER_COUNT
        self._overcurrent_time = get(sts.OVERCURRENT_TIME) / 100
        self._max_temperature = get(sts.MAX_TEMPERATURE)
        self._min_volts, self.max_volts = get(sts.MIN_VOLTAGE) / 10, get(sts.MAX_VOLTAGE) / 10
