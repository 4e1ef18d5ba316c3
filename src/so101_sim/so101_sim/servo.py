"""A virtual STS3215: its registers, its firmware's position loop and protections, and its motor."""

import math

from so101_hardware import sts3215 as sts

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
}
_EEPROM_SIZE = sts.TORQUE_ENABLE.address
_MAX_DUTY = 0.97
_BROWN_OUT = 3.0  # volts; assumed
_MAX_SLEW = 3400.0  # ticks/s
# A stalled gripper has reached 50 C in a minute, and 2 W have added 15 C in ten.
_HEAT_CAPACITY, _THERMAL_RESISTANCE, _AMBIENT = 12.0, 10.0, 25.0
_VOLTAGE, _HOT = int(sts.Alarm.VOLTAGE), int(sts.Alarm.TEMPERATURE)
_CURRENT, _OVERLOAD = int(sts.Alarm.CURRENT), int(sts.Alarm.OVERLOAD)
TRIPS = _HOT | _CURRENT | _OVERLOAD


class VirtualServo:
    def __init__(
        self,
        eeprom: dict[sts.Register, int],
        volts: float,
        strength: float = 1.0,
        heat_capacity: float | None = None,
    ) -> None:
        """`strength` scales the winding's conductance, and with it the stiffness."""
        self.volts = volts
        self.temperature = _AMBIENT
        self.ambient = _AMBIENT
        self.dead = self.motor_dead = self.locked_up = False
        """A servo that has locked up is as silent as a dead one, until its power is cut."""
        self.mounting = 1
        """-1 if it turns its joint the other way than the drawing has it."""
        self.turns = 0
        self.heat_capacity = heat_capacity or _HEAT_CAPACITY
        self._resistance = sts.RESISTANCE / strength
        self._memory = bytearray(256)
        for register, value in (_FACTORY | eeprom).items():
            self._set(register, value)
        self._flash = self._memory[:_EEPROM_SIZE]
        self._encoder = 0
        self.power_up()

    def power_up(self) -> None:
        """Only what was written with the lock open is still there."""
        self._memory = self._flash.ljust(256, b"\0")
        self._set(sts.LOCK, 1)
        self._set(sts.TORQUE_LIMIT, self.get(sts.MAX_TORQUE))
        self.status, self.locked_up = 0, False
        self._pending: tuple[int, bytes] | None = None
        self._speed = self._duty = self._current = 0.0
        self._target = self._slew = 0.0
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
        self._set(sts.LOAD, -round(self._duty * 1000))
        self._set(sts.VOLTAGE, round(self.volts * 10))
        self._set(sts.TEMPERATURE, min(255, round(self.temperature)))
        self._set(sts.WRITE_PENDING, self._pending is not None)
        self._set(sts.STATUS, self.status)
        self._set(sts.MOVING, abs(self._speed) > 50 * sts.TICK)
        self._set(sts.TARGET, round(self._target))
        self._set(sts.CURRENT, round(self._current / sts.AMPS_PER_COUNT))
        return bytes(self._memory[address : address + count]).ljust(count, b"\0")

    def write(self, address: int, data: bytes) -> None:
        written, mode = range(address, address + len(data)), self.get(sts.MODE)
        for at, byte in zip(written, data, strict=True):
            if sts.ID.address <= at < sts.POSITION.address:
                self._memory[at] = byte
                if at < _EEPROM_SIZE and not self._memory[sts.LOCK.address]:
                    self._flash[at] = byte
        if self.get(sts.MODE) != mode:
            for register in (sts.TORQUE_ENABLE, sts.ACCELERATION, sts.GOAL_VELOCITY):
                self._set(register, 0)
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
            amps = (
                self._duty * self.volts - sts.TORQUE_CONSTANT * drive * speed
            ) / self._resistance
            amps = 0.0 if self.motor_dead else amps
            torque = sts.TORQUE_CONSTANT * amps
            if torque * self._duty > 0:
                stall = sts.STALL_TORQUE_PER_VOLT * self.volts
                torque = max(-stall, min(stall, torque))
            torque *= drive
            self._current = abs(amps * self._duty)
            self.temperature += amps * amps * self._resistance * dt / self.heat_capacity
        else:
            self._target, self._slew = position, 0.0
            self.status &= ~_OVERLOAD
            if self._braking:
                torque = -(sts.TORQUE_CONSTANT**2) * speed / self._resistance
        self.temperature -= (
            (self.temperature - self.ambient) * dt / _THERMAL_RESISTANCE / self.heat_capacity
        )
        self._protect(dt)
        return torque

    def position(self) -> int:
        position = (self._encoder - self._offset) % sts.TICKS
        return position + self.turns * sts.TICKS if self._counts_turns else position

    def _demand(self, position: int, dt: float) -> float:
        gap = self._goal - self._target
        slew = math.copysign(self._top_slew, gap)
        if self._acceleration:
            slew = math.copysign(
                min(self._top_slew, math.sqrt(2 * self._acceleration * abs(gap))), gap
            )
            change = self._acceleration * dt
            slew = max(self._slew - change, min(self._slew + change, slew))
        self._slew = gap / dt if 0 <= gap / dt <= slew or slew <= gap / dt <= 0 else slew
        self._target += self._slew * dt
        error = self._target - position
        beyond = abs(error) - self._dead_zones[error < 0]
        return math.copysign(beyond * self._gain, error) if beyond > 0 else 0.0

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
        self._goal = max(low, min(high, goal)) if low or high else goal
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
        self._ceiling = min(_MAX_DUTY, get(sts.TORQUE_LIMIT) / 1000)
        self._top_slew = min(_MAX_SLEW, abs(get(sts.GOAL_VELOCITY)) or _MAX_SLEW)
        self._acceleration = 100.0 * get(sts.ACCELERATION)
        self._unload_on = get(sts.UNLOAD_ON)
        self._overload_duty = get(sts.OVERLOAD_TORQUE) / 100
        self._overload_time = get(sts.PROTECTION_TIME) / 100
        self._protective_duty = get(sts.PROTECTIVE_TORQUE) / 100
        self._max_current = get(sts.PROTECTION_CURRENT) * sts.AMPS_PER_COUNT
        self._overcurrent_time = get(sts.OVERCURRENT_TIME) / 100
        self._max_temperature = get(sts.MAX_TEMPERATURE)
        self._min_volts, self._max_volts = get(sts.MIN_VOLTAGE) / 10, get(sts.MAX_VOLTAGE) / 10
