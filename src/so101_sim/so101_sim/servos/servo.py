"""A virtual STS3215: its registers, its firmware's position loop and protections, and its motor."""

import math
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
_HIGHEST_12V_SUPPLY = 140  # in tenths of a volt
MAX_DUTY = 0.97
_BROWN_OUT = 3.0  # volts; assumed
D_PERIOD = 0.02
"""Seconds over which the firmware takes the error's change for its D term."""
_D_LEAST_CHANGE = 2  # ticks
_MOST_PENDING = 64  # goals; only a servo whose loop has stopped gathers as many
# The current's noise in the logs of a real arm at rest: counts, and a share of the reading.
_CURRENT_NOISE, _CURRENT_NOISE_SHARE = 0.45, 0.12
# A stalled gripper has reached 50 C in a minute, and 2 W have added 15 C in ten.
_HEAT_CAPACITY, _THERMAL_RESISTANCE, _AMBIENT = 12.0, 10.0, 25.0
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
        """-1 if it turns its joint the other way than the drawing has it."""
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

    @property
    def id(self) -> int:
        return self._memory[sts.ID.address]

    def hears(self, baud_rate: int) -> bool:
        own = sts.BAUD_RATES[self._memory[sts.BAUD_RATE.address] % len(sts.BAUD_RATES)]
        return own == baud_rate and self.volts > _BROWN_OUT and not (self.dead or self.locked_up)

    def reflash(self, register: sts.Register, value: int) -> None:
        """Change a setting for good, as some earlier program might have."""
        self._set(register, value)
        self._flash[register.address : register.address + register.size] = register.encode(value)
        self._decode()

    def get(self, register: sts.Register) -> int:
        return register.decode(self._memory)

    def read(self, address: int, count: int) -> bytes:
        self._set(sts.POSITION, self.position())
        self._set(sts.VELOCITY, 50 * int(self._speed / sts.TICK / 50))
        duty, counts = self._duty, self._current / sts.AMPS_PER_COUNT
        if self._noise is not None and self._duty:
            one, other = self._noise.rng.standard_normal(2).tolist()
            duty = max(-1.0, min(1.0, duty + one * self._noise.load))
            counts += bool(counts) * other * (_CURRENT_NOISE + _CURRENT_NOISE_SHARE * counts)
        self._set(sts.LOAD, -round(duty * 1000))
        self._set(sts.VOLTAGE, round(self.volts * 10))
        self._set(sts.TEMPERATURE, min(255, round(self.temperature)))
        self._set(sts.WRITE_PENDING, self._pending is not None)
        self._set(sts.STATUS, self.status)
        self._set(sts.MOVING, abs(self._speed) > 50 * sts.TICK)
        self._set(sts.TARGET, round(self._ramp.target))
        self._set(sts.CURRENT, max(0, round(counts)))
        return bytes(self._memory[address : address + count]).ljust(count, b"\0")

    def write(self, address: int, data: bytes) -> None:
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
        if self.get(sts.TORQUE_ENABLE) == 128:
            self._set(sts.HOMING_OFFSET, max(-2047, self._encoder % sts.TICKS - 2048))
            self._set(sts.TORQUE_ENABLE, 0)
        if sts.GOAL_POSITION.address in written:
            self._set(sts.TORQUE_ENABLE, 1)
            self.status &= ~_CURRENT
        if written == range(sts.GOAL_POSITION.address, sts.GOAL_POSITION.address + 2):
            self._decode_goal()
        else:
            self._decode()

    def hold_write(self, address: int, data: bytes) -> None:
        self._pending = address, data

    def apply_held_write(self) -> None:
        if self._pending is not None:
            pending, self._pending = self._pending, None
            self.write(*pending)

    def step(self, encoder_angle: float, speed: float, dt: float) -> float:
        """Run for dt with the shaft at this angle and the motor at this speed. Returns N*m."""
        self._encoder = round(self.mounting * self._sense * encoder_angle / sts.TICK)
        self._speed, drive = self.mounting * self._sense * speed, self.mounting * self._drive
        position = self.position()
        torque = self._duty = self._current = 0.0
        alive = self.volts > _BROWN_OUT and not (self.dead or self.locked_up)
        if alive and self._driving and not self.status & self._unload_on & ~_OVERLOAD:
            self._duty = self._limit(self._demand(position, dt), position, dt)
            torque = self._duty * self.volts * self._torque_constant / self._resistance
            torque = 0.0 if self.motor_dead else torque - self._back_emf * drive * speed
            amps = torque / self._torque_constant
            if torque * self._duty > 0:
                # The datasheet's stall torque is what gets through the gear.
                stall = self._output_per_volt * self.volts
                stall += self.dry_friction + self.load_friction * stall
                torque = max(-stall, min(stall, torque))
            torque *= drive
            self._current = abs(amps * self._duty)
            self.temperature += amps * amps * self._resistance * dt / self.heat_capacity
        else:
            self._ramp.target, self._ramp.speed = position, 0.0
            self._d_from = self._d_term = 0.0
            self.status &= ~_OVERLOAD
            if self._braking:
                torque = -self._back_emf * speed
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
        while self._goals and self._goals[0][0] <= self._time + dt / 2:
            self._goal = self._goals.popleft()[1]
        self._time += dt
        error = self._ramp.step(self._goal, dt) - position
        error = math.copysign(max(0.0, abs(error) - self._dead_zones[error < 0]), error)
        if self._time >= self._d_time:
            change, self._d_from = error - self._d_from, error
            self._d_term = change * self._d_gain if abs(change) >= _D_LEAST_CHANGE else 0.0
            self._d_time = self._time + D_PERIOD - dt / 2
        return error * self._gain + self._d_term

    def _limit(self, demand: float, position: int, dt: float) -> float:
        size = min(abs(demand), self._ceiling)
        if size <= self._overload_duty or abs(position - self._overload_from) > 50:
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
        elif self.temperature < self._max_temperature - 5:
            self.status &= ~_HOT
        in_range = self._min_volts <= self.volts <= self._max_volts
        self.status = self.status & ~_VOLTAGE if in_range else self.status | _VOLTAGE

    def _set(self, register: sts.Register, value: int) -> None:
        self._memory[register.address : register.address + register.size] = register.encode(value)

    def _decode_goal(self) -> None:
        low, high, goal = map(self.get, (sts.MIN_POSITION, sts.MAX_POSITION, sts.GOAL_POSITION))
        goal = max(low, min(high, goal)) if low or high else goal
        if self._driving and len(self._goals) < _MOST_PENDING:
            self._goals.append((self._time + self.drivetrain.dead_time, goal))
        else:
            self._goal = goal
            self._goals.clear()
        self._driving = self.get(sts.TORQUE_ENABLE) == 1 and self.get(sts.MODE) == 0
        self._braking = self.get(sts.TORQUE_ENABLE) == 2

    def _decode(self) -> None:
        """Unpack the registers once for each write, since `step` runs 500 times a second."""
        get = self.get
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
        self._min_volts, self._max_volts = get(sts.MIN_VOLTAGE) / 10, get(sts.MAX_VOLTAGE) / 10
