"""Moves one joint by itself, slowly, and too weakly to trip its overload protection."""

import itertools
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from so101_core.joints import GRIPPER
from so101_core.ports import Clock
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.identify import refuse_overvoltage
from so101_hardware.calibration.joint_map import SERVO_IDS

PUSH_DISTANCE = 40
"""Ticks: more than free play and bending give a joint that is stuck."""
ARRIVED = 45
"""Ticks. Stopping this far short of an end is under the 64 at which LeRobot's gripper trips."""

_PERIOD = 0.01  # s between two goals, as in the driver
_RAMP_TIME = 0.5  # s in which a push reaches its full duty, so that a free joint moves gently
_STALL_TIME = 0.2  # s without progress, after which a push ends; far under an overload's time
_LONGEST_PUSH = 8.0  # s; bounds a push of a joint that only creeps
_GRIPPER_DUTY = 0.22  # share of the full duty; under the 0.25 at which LeRobot's gripper trips
_ARM_DUTY = 0.6  # share of the full duty; under the 0.8 at which an arm servo trips
_BELOW_TRIP = 0.03  # share of the full duty that is kept under the servo's own threshold
_LAST_READINGS = 10  # readings averaged at the end of a push, since the current is coarse
_GENTLY = 0.3  # share of the strongest push that is tried first, in case the arm lies on something
_WEIGHTLESS = 0.02  # N*m, under which gravity does not say which way is up
_PROGRESS = 3  # ticks; less is the encoder's noise
_ROOM = 3 * PUSH_DISTANCE  # ticks of range that a push needs; a servo weakens near its end
_NEAR = 3 * PUSH_DISTANCE  # ticks; from farther away, the joint is pushed back before it is eased
_RETURN_STEPS = 35  # goals on the way back, so that the arm is set down softly


@dataclass(frozen=True)
class Push:
    direction: int
    travel: int
    """Ticks in the direction of the push."""
    duty: float
    current: float
    volts: float
    """All three as the push ended."""

    @property
    def moved(self) -> bool:
        return self.travel >= PUSH_DISTANCE


class Probe:
    def __init__(self, bus: ServoBus, clock: Clock, joint: int) -> None:
        self._bus, self._clock, self._id = bus, clock, SERVO_IDS[joint]
        refuse_overvoltage(bus, [self._id])
        self._was_on = self._get(sts.TORQUE_ENABLE) == 1
        self._old_goal, self._old_limit = map(self._get, (sts.GOAL_POSITION, sts.TORQUE_LIMIT))
        self.lowest, self.highest = map(self._get, (sts.MIN_POSITION, sts.MAX_POSITION))
        self._duty_per_tick = sts.DUTY_PER_RADIAN * sts.TICK * max(1, self._get(sts.P_GAIN))
        self.start, self._pushed = self.position(), False
        # A joint that holds the arm up keeps the effort that it has, and pushes on top of it.
        self._carries = self._was_on and joint != GRIPPER
        self._bias = (
            self._carries * (self._clamp(self._old_goal) - self.start) * self._duty_per_tick
        )
        self._strengths = (1.0,) if joint == GRIPPER else (_GENTLY, 1.0)
        self._strongest = min(
            _GRIPPER_DUTY if joint == GRIPPER else _ARM_DUTY + abs(self._bias),
            self._get(sts.OVERLOAD_TORQUE) / 100 - _BELOW_TRIP,
        )

    def position(self) -> int:
        return self._bus.readings([self._id])[self._id].position

    def wiggle(self, upward: float = 0.0, propped: bool = False) -> list[Push]:
        """Push each way that the range allows, until the joint moves.

        An arm with its torque off lies on something, so it begins gently, and in the direction of
        `upward`: the N*m, toward higher ticks, that would hold the joint. One that is `propped`
        on the arm itself is pushed down only if it will not go up at all.
        """
        room = {1: self.highest - self.start, -1: self.start - self.lowest}
        first = (
            int(np.sign(upward)) if abs(upward) > _WEIGHTLESS else max(room, key=room.__getitem__)
        )
        pushes: list[Push] = []
        tries = list(itertools.product(self._strengths, (first, -first)))
        for strength, direction in sorted(tries, key=lambda each: propped and each[1] != first):
            if room[direction] >= _ROOM and not any(push.moved for push in pushes):
                pushes.append(self._push(direction, PUSH_DISTANCE, _RAMP_TIME, strength))
        return pushes

    def push_once(self, direction: int) -> Push:
        """One way only."""
        return self._push(direction, PUSH_DISTANCE, _RAMP_TIME)

    def go_to(self, tick: int) -> int:
        """Returns where it came to rest."""
        gap = tick - self.position()
        self._push(1 if gap > 0 else -1, abs(gap), _RAMP_TIME / 5)
        return self.position()

    def go_back(self) -> None:
        """And come to rest there, since a motor that is let go while it turns coasts on."""
        if not self._pushed:
            return
        if abs(self.start - self.position()) > _NEAR and self._clamp(self.start) == self.start:
            self.go_to(self.start)
        elif self._clamp(self.start) != self.start and not self._carries:
            self._set(sts.TORQUE_LIMIT, 0)  # at no duty the motor brakes
        goal = self._old_goal if self._carries else self.start
        away = self.position() - self.start
        for share in np.linspace(1, 0, _RETURN_STEPS):  # slowing, to set the arm down softly
            self._set(sts.GOAL_POSITION, self._clamp(round(goal + away * share**2)))
            self._clock.sleep(_PERIOD)
        self._clock.sleep(_STALL_TIME / 2)

    def release(self) -> None:
        """Leave the servo's torque on or off, as it was."""
        if self._was_on:
            here = self.position()
            near = self._carries or abs(here - self.start) <= PUSH_DISTANCE
            self._bus.ensure(sts.GOAL_POSITION, {self._id: self._old_goal if near else here})
        else:
            self._bus.ensure(sts.TORQUE_ENABLE, {self._id: 0})
        self._bus.ensure(sts.TORQUE_LIMIT, {self._id: self._old_limit})

    def _push(self, direction: int, distance: int, ramp_time: float, strength: float = 1.0) -> Push:
        """Keep the goal a growing way ahead of the joint, until it has gone that far or stalls."""
        began, self._pushed = self._clock.now(), True
        origin, best, progressed = self.position(), 0, began + ramp_time * strength
        efforts: deque[tuple[float, float, float]] = deque(maxlen=_LAST_READINGS)
        if not self._carries:
            # A joint outside its range heads for the range whatever its goal.
            self._bus.ensure(sts.TORQUE_LIMIT, {self._id: 0})
        while True:
            reading, now = self._bus.readings([self._id])[self._id], self._clock.now()
            efforts.append((abs(reading.load), reading.current, reading.voltage))
            travel = (reading.position - origin) * direction
            if travel > best + _PROGRESS:
                best, progressed = travel, max(progressed, now)
            stalled = now - progressed > _STALL_TIME or now - began > _LONGEST_PUSH
            if stalled or not -PUSH_DISTANCE < travel < distance:
                break
            share = min(strength, (now - began) / ramp_time)
            duty = self._bias + share * (direction * self._strongest - self._bias)
            if not self._carries:
                self._set(sts.TORQUE_LIMIT, max(0, round(sts.FULL_DUTY * abs(duty))))
            self._set(sts.GOAL_POSITION, self._ahead(reading.position, duty))
            self._clock.sleep(_PERIOD)
        self._set(sts.GOAL_POSITION, self._ahead(reading.position, self._bias))
        return Push(direction, travel, *np.mean(efforts, axis=0).tolist())

    def _ahead(self, position: int, duty: float) -> int:
        return self._clamp(position + round(duty / self._duty_per_tick))

    def _clamp(self, tick: int) -> int:
        return max(self.lowest, min(self.highest, tick))

    def _get(self, register: sts.Register) -> int:
        return self._bus.read(register, [self._id])[self._id]

    def _set(self, register: sts.Register, value: int) -> None:
        self._bus.send(register, {self._id: value})


@contextmanager
def probing(bus: ServoBus, clock: Clock, joint: int) -> Iterator[Probe]:
    """Afterwards the joint is where it was. If interrupted, it stays where it is."""
    probe = Probe(bus, clock, joint)
    try:
        yield probe
        probe.go_back()
    finally:
        probe.release()
