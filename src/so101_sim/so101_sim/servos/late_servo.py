"""Stands between the wire and a virtual servo, and makes it slow to set off."""

from typing import Any, cast

from so101_hardware.bus import sts3215 as sts
from so101_sim.servos.servo import VirtualServo
from so101_sim.servos.wire import VirtualBus

_STILL_SPEED = 0.05  # rad/s; under one step of the servo's speed reading
_STILL_TIME = 0.15  # s at rest, after which its next start is late
_NEW_GOAL = 20  # ticks


class LateServo:
    """From a standstill it heeds a new goal only after `dead_time`, and then the newest."""

    def __init__(self, servo: VirtualServo, dead_time: float) -> None:
        self._servo, self._dead_time = servo, dead_time
        self._still_for = self._waited = 0.0
        self._withheld: bytes | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._servo, name)

    @property
    def late(self) -> bool:
        return self._withheld is not None

    def splice_into(self, bus: VirtualBus) -> None:
        bus.servos[bus.servos.index(self._servo)] = cast(VirtualServo, self)

    def write(self, address: int, data: bytes) -> None:
        goal = sts.GOAL_POSITION
        if (address, len(data)) == (goal.address, goal.size) and self._servo.get(sts.TORQUE_ENABLE):
            new = abs(goal.decode(bytes(address) + data) - self._servo.get(goal)) > _NEW_GOAL
            if self.late or (new and self._still_for >= _STILL_TIME):
                self._withheld = data
                return
        self._servo.write(address, data)

    def pass_time(self, seconds: float, speed: float) -> None:
        """`speed` is the shaft's, in rad/s."""
        self._still_for = self._still_for + seconds if abs(speed) < _STILL_SPEED else 0.0
        self._waited = self._waited + seconds if self.late else 0.0
        if self._withheld is not None and self._waited >= self._dead_time:
            if self._servo.get(sts.TORQUE_ENABLE):  # a goal would switch it on again
                self._servo.write(sts.GOAL_POSITION.address, self._withheld)
            self._withheld, self._still_for = None, 0.0
