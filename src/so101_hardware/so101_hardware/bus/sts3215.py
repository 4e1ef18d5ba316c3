"""The Feetech STS3215: its control table, its alarms and its motor."""

import math
from enum import IntFlag
from typing import NamedTuple

from so101_core import joints
from so101_core.frames import Array

TICKS = 4096  # to a turn, of the 12-bit encoder
TICK = math.tau / TICKS  # rad; one step of the encoder
MODEL_NUMBER = 777  # what the MODEL register of an STS3215 holds
HIGHEST_ID = 253  # the next id is the protocol's broadcast
BAUD_RATES = joints.BAUD_RATES
"""By the value of the BAUD_RATE register."""
START_TIME = 1.0
"""Seconds to wait after the power has come. A servo takes 0.8."""
AMPS_PER_COUNT = 0.0065  # A; the unit of the CURRENT register
FULL_DUTY = 1000  # tenths of a percent, the unit of LOAD and of the torque limits


class Register(NamedTuple):
    address: int
    size: int = 1
    sign_bit: int | None = None
    """Signed values are sign and magnitude, with the sign in this bit."""

    def encode(self, value: int) -> bytes:
        if self.sign_bit is not None:
            if abs(value) >= 1 << self.sign_bit:
                raise OverflowError(f"{value} does not fit register {self.address}")
            value = abs(value) | (value < 0) << self.sign_bit
        return value.to_bytes(self.size, "little")

    def decode(self, block: bytes | bytearray, start: int = 0) -> int:
        """The value, from a block of registers that begins at address `start`."""
        at = self.address - start
        value = int.from_bytes(block[at : at + self.size], "little")
        if self.sign_bit is not None and value >> self.sign_bit & 1:
            return -(value & ~(1 << self.sign_bit))
        return value


FIRMWARE_MAJOR = Register(0)
FIRMWARE_MINOR = Register(1)
MODEL = Register(3, 2)
ID = Register(5)
BAUD_RATE = Register(6)
RESPONSE_LEVEL = Register(8)
MIN_POSITION = Register(9, 2)
MAX_POSITION = Register(11, 2)
MAX_TEMPERATURE = Register(13)
MAX_VOLTAGE = Register(14)
MIN_VOLTAGE = Register(15)
MAX_TORQUE = Register(16, 2)
PHASE = Register(18)
UNLOAD_ON = Register(19)
BLINK_ON = Register(20)
P_GAIN = Register(21)
D_GAIN = Register(22)
I_GAIN = Register(23)
STARTUP_FORCE = Register(24, 2)
CW_DEAD_ZONE = Register(26)
CCW_DEAD_ZONE = Register(27)
PROTECTION_CURRENT = Register(28, 2)
RESOLUTION = Register(30)
HOMING_OFFSET = Register(31, 2, 11)
MODE = Register(33)
PROTECTIVE_TORQUE = Register(34)
PROTECTION_TIME = Register(35)
OVERLOAD_TORQUE = Register(36)
OVERCURRENT_TIME = Register(38)
TORQUE_ENABLE = Register(40)
ACCELERATION = Register(41)
GOAL_POSITION = Register(42, 2, 15)
GOAL_VELOCITY = Register(46, 2, 15)
TORQUE_LIMIT = Register(48, 2)
LOCK = Register(55)
POSITION = Register(56, 2, 15)
VELOCITY = Register(58, 2, 15)
LOAD = Register(60, 2, 10)
VOLTAGE = Register(62)
TEMPERATURE = Register(63)
WRITE_PENDING = Register(64)
STATUS = Register(65)
MOVING = Register(66)
TARGET = Register(67, 2, 15)
CURRENT = Register(69, 2, 15)
MAX_ACCELERATION = Register(85)
ACCELERATION_FACTOR = Register(86)

FASTEST_RAMP = 254
"""For MAX_ACCELERATION and ACCELERATION, in 100 ticks/s^2. LeRobot writes the same."""

MULTI_TURN_PHASE_BIT = 0x10  # bit of PHASE; the position counts whole turns
NO_CURRENT_PHASE_BIT = 0x20  # bit of PHASE; the servo measures no current
REVERSE_DRIVE_PHASE_BIT = 0x01  # bit of PHASE; the motor turns the other way
REVERSE_SENSOR_PHASE_BIT = 0x80  # bit of PHASE; the encoder counts the other way
REVERSE_PHASE_BITS = REVERSE_DRIVE_PHASE_BIT | REVERSE_SENSOR_PHASE_BIT


class Alarm(IntFlag):
    VOLTAGE = 0x01
    SENSOR = 0x02
    TEMPERATURE = 0x04
    CURRENT = 0x08
    OVERLOAD = 0x20


def alarm_names(status: int) -> list[str]:
    return [str(alarm.name).lower() for alarm in Alarm if status & alarm]


DUTY_PER_RADIAN = 0.166  # 1/rad of position error, for each unit of P_GAIN: the firmware's law
# Of the 7.4 V servo.
ROTOR_INERTIA = 0.0284  # kg*m^2 at the output shaft, as fitted by Rhoban's BAM project
VISCOUS_FRICTION = 0.0591  # N*m*s/rad at the output shaft, by the same fit
# Of three real arms with 12 V servos; benchmarks/real_arms.py fits them.
DEAD_TIME = 0.004
"""Seconds from a goal's arrival until the servo's ramp sets off toward it."""
DRY_FRICTION = 0.11
"""N*m that the gear loses with no load, net of the firmware's start-up force."""
LOAD_FRICTION = (0.51, 0.59, 0.89, 0.45, 0.51, 0.51)
"""What it loses besides, as a share of the load, in each joint. Those that gravity does not load
have the median of all."""


class Motor(NamedTuple):
    """One variant's motor, at the output shaft and before the gear's friction."""

    torque_constant: float
    """N*m/A, and V*s/rad."""
    resistance: float
    output_per_volt: float
    """N*m at stall, after the gear, by the datasheet."""

    @property
    def back_emf(self) -> float:
        """N*m*s/rad."""
        return self.torque_constant**2 / self.resistance

    def stall_torque(self, volts: float) -> float:
        """N*m at the full duty."""
        return volts * self.torque_constant / self.resistance


MOTOR_7V4 = Motor(1.2116, 2.676, 0.27)  # by BAM
MOTOR_12V = Motor(2.02, 4.44, 0.245)  # the datasheet's stall current, and real arms' speed
_HIGHEST_7V4_SUPPLY = 9.0  # V; between the supplies of the two variants, 7.4 and 12
_FAIR_CURRENT = 0.2  # share of a whole winding's current; low, since the reading is coarse


def motor(volts: float) -> Motor:
    """The variant that this supply is meant for. The model number is the same for both."""
    return MOTOR_12V if volts > _HIGHEST_7V4_SUPPLY else MOTOR_7V4


def stiffness(p_gain: int, volts: float) -> float:
    """N*m per radian between goal and position."""
    return DUTY_PER_RADIAN * p_gain * stall_torque(volts)


def stall_torque(volts: float) -> float:
    return motor(volts).stall_torque(volts)


def degrees(ticks: float) -> float:
    return ticks * 360 / TICKS


def draws_current(duty: float, volts: float, current: float) -> bool:
    """Whether a stalled motor draws a fair share of what a whole winding would."""
    return current > _FAIR_CURRENT * duty**2 * volts / motor(volts).resistance


def motor_torque(duty: Array, volts: float, speed: Array) -> Array:
    """N*m before the gear's friction. What does not turn the motor drives current through it."""
    return duty * stall_torque(volts) - motor(volts).back_emf * speed
