"""The servos' end of the serial wire: parses requests, and answers with a real wire's losses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from so101_core.errors import BusLostError
from so101_hardware.bus import sts3215 as sts
from so101_sim.servos.servo import VirtualServo

_HEADER = b"\xff\xff"
_BROADCAST = 0xFE  # the protocol's id for all servos
_PING = 1  # the protocol's instructions
_READ = 2
_WRITE = 3
_REG_WRITE = 4
_ACTION = 5
_SYNC_READ = 0x82
_SYNC_WRITE = 0x83
_LONGEST_REPLY = 250  # bytes; a frame's length must fit in one byte
_USB_DELAY = 0.0005  # s that the adapter adds to an exchange: half a USB frame
_BITS_PER_BYTE = 10  # with the start and stop bits
_OVERVOLTAGE_LOSS = 0.15  # the share of replies that too high a supply spoils; assumed


@dataclass
class Cable:
    """The one into a servo. Whatever is wrong with it cuts off every servo behind it."""

    loose: bool = False
    broken: bool = False
    bad_socket: bool = False
    """Where it leaves the servo before."""
    loss: float = 0.0


class VirtualBus:
    def __init__(
        self, servos: Sequence[VirtualServo], loss: float, rng: np.random.Generator
    ) -> None:
        self.servos = list(servos)
        self.cables = [Cable() for _ in self.servos]
        self.alone: int | None = None
        """The servo that is on the controller by itself, on a good cable, if one is."""
        self.baud_rate = sts.BAUD_RATES[0]
        """The host's."""
        self.plugged_in = self.powered = True
        self.echoes = False
        self.sync_reads = self.sync_writes = 0
        self._loss, self._rng = loss, rng
        self._received = bytearray()
        self._reached: dict[VirtualServo, float] = {}

    def exchange(self, data: bytes) -> bytes:
        """Take bytes from the host, in any portions, and return what the servos send back."""
        self._received += data
        replies = data if self.echoes else b""
        while (frame := self._next_frame()) is not None:
            self._reached = self._reach()
            replies += self._serve(frame[0], frame[2], frame[3:])
        return replies

    def switch(self, on: bool) -> None:
        """The servos' power supply."""
        if on != self.powered:
            for servo in self.servos:
                servo.power_up()
        self.powered = on

    def line_idle(self) -> None:
        """A pause on the line makes the servos forget a frame that was cut short."""
        self._received.clear()

    def _next_frame(self) -> bytes | None:
        """The next frame with a good checksum, from its id to its last parameter."""
        received = self._received
        while len(received) >= 4:
            if received[:2] == _HEADER and received[2] != 0xFF and received[3] >= 2:
                end = received[3] + 4
                if len(received) < end:
                    return None
                if _checksum(received[2 : end - 1]) == received[end - 1]:
                    frame = bytes(received[2 : end - 1])
                    del received[:end]
                    return frame
            del received[0]
        return None

    def _reach(self) -> dict[VirtualServo, float]:
        """The servos that a request gets to, each with the chance that its reply is harmed."""
        chain = list(zip(self.servos, self.cables, strict=True))
        if self.alone is not None:
            chain = [(self.servos[self.alone], Cable())]
        reached, loss = {}, self._loss
        for servo, cable in chain if self.powered else ():
            if cable.loose or cable.broken or cable.bad_socket:
                break
            if cable.loss and self._rng.random() < cable.loss / 2:
                break
            loss += cable.loss / 2
            if servo.hears(self.baud_rate):
                overvolted = servo.volts > servo.max_volts
                reached[servo] = loss + overvolted * _OVERVOLTAGE_LOSS
        return reached

    def _listening(self, target: int) -> list[VirtualServo]:
        if target == _BROADCAST:
            return list(self._reached)
        return [servo for servo in self._reached if servo.id == target]

    def _serve(self, target: int, instruction: int, body: bytes) -> bytes:
        if instruction == _SYNC_READ and len(body) > 2:
            self.sync_reads += 1
            return b"".join([self._serve(servo, _READ, body[:2]) for servo in body[2:]])
        if instruction == _SYNC_WRITE and len(body) > 2:
            self.sync_writes += 1
            for at in range(2, len(body) - body[1], body[1] + 1):
                for servo in self._listening(body[at]):
                    servo.write(body[0], body[at + 1 : at + 1 + body[1]])
            return b""
        replies = []
        for servo in self._listening(target):
            if instruction == _READ and len(body) == 2 and body[1] <= _LONGEST_REPLY:
                data, answers = servo.read(body[0], body[1]), target != _BROADCAST
            elif instruction == _PING:
                data, answers = b"", True
            else:
                acknowledges = target != _BROADCAST and servo.get(sts.RESPONSE_LEVEL) > 0
                data, answers = b"", _obey(servo, instruction, body) and acknowledges
            if answers:
                sender = servo.id if target == _BROADCAST else target
                content = bytes([sender, len(data) + 2, servo.status]) + data
                reply = _HEADER + content + bytes([_checksum(content)])
                replies.append(self._damage(reply, self._reached[servo]))
        return self._collide(replies) if len(replies) > 1 else b"".join(replies)

    def _collide(self, replies: list[bytes]) -> bytes:
        """Servos that talk at once, perhaps a byte apart. On the wire a low bit wins."""
        shifted = [b"\xff" * int(self._rng.integers(2)) + reply for reply in replies]
        return bytes(np.bitwise_and.reduce(bits) for bits in zip_longest(*shifted, fillvalue=0xFF))

    def _damage(self, reply: bytes, loss: float) -> bytes:
        """Now and then: nothing, a reply cut short, or one with a wrong byte."""
        if not loss or self._rng.random() >= loss:
            return reply
        at = int(self._rng.integers(len(reply)))
        wrong = bytes([reply[at] ^ int(self._rng.integers(1, 256))])
        return (b"", reply[:at], reply[:at] + wrong + reply[at + 1 :])[self._rng.integers(3)]


class MemoryLink:
    """The hardware's Link port, straight onto a virtual bus."""

    holds_back = 0.0

    def __init__(self, bus: VirtualBus, wait: Callable[[float], None] | None = None) -> None:
        """`wait` is told how long each read would have taken on a real wire."""
        self._bus, self._wait = bus, wait
        self._replies = b""
        self._sent = 0

    def write(self, data: bytes) -> None:
        if not self._bus.plugged_in:
            raise BusLostError("The twin's port has gone.", "Plug the arm's USB cable in again.")
        self._replies += self._bus.exchange(data)
        self._sent += len(data)

    def read(self, timeout: float) -> bytes:
        replies, self._replies = self._replies, b""
        if self._wait is not None and timeout:
            wire = (self._sent + len(replies)) * _BITS_PER_BYTE / self._bus.baud_rate
            self._wait(wire + _USB_DELAY if replies else timeout)
            self._sent = 0
        return replies

    def set_baud_rate(self, rate: int) -> bool:
        self._bus.baud_rate = rate
        return True

    def close(self) -> None:
        self._replies = b""


def _obey(servo: VirtualServo, instruction: int, body: bytes) -> bool:
    """Whether it was a well-formed instruction to write."""
    if instruction == _WRITE and len(body) > 1:
        servo.write(body[0], body[1:])
    elif instruction == _REG_WRITE and len(body) > 1:
        servo.hold_write(body[0], body[1:])
    elif instruction == _ACTION:
        servo.apply_held_write()
    else:
        return False
    return True


def _checksum(content: bytes | bytearray) -> int:
    return ~sum(content) & 0xFF
