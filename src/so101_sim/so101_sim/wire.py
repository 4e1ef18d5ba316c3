"""The servos' end of the serial wire: parses requests, and answers with a real wire's losses."""

from collections.abc import Sequence

import numpy as np

from so101_hardware import sts3215 as sts
from so101_sim.servo import VirtualServo

_HEADER = b"\xff\xff"
_BROADCAST = 0xFE
_PING, _READ, _WRITE, _REG_WRITE, _ACTION, _SYNC_READ, _SYNC_WRITE = 1, 2, 3, 4, 5, 0x82, 0x83
_LONGEST_REPLY = 250


class VirtualBus:
    def __init__(
        self, servos: Sequence[VirtualServo], loss: float, rng: np.random.Generator
    ) -> None:
        self.servos = list(servos)
        self.connected = len(self.servos)
        """How many servos, counted from the controller, the daisy chain still reaches."""
        self.sync_reads = self.sync_writes = 0
        self._loss, self._rng = loss, rng
        self._received = bytearray()

    def exchange(self, data: bytes) -> bytes:
        """Take bytes from the host, in any portions, and return what the servos send back."""
        self._received += data
        replies = b""
        while (frame := self._next_frame()) is not None:
            replies += b"".join(map(self._damage, self._serve(frame[0], frame[2], frame[3:])))
        return replies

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

    def _listening(self, target: int) -> list[VirtualServo]:
        return [s for s in self.servos[: self.connected] if target in (s.id, _BROADCAST)]

    def _serve(self, target: int, instruction: int, body: bytes) -> list[bytes]:
        if instruction == _SYNC_READ and len(body) > 2:
            self.sync_reads += 1
            return [r for servo in body[2:] for r in self._serve(servo, _READ, body[:2])]
        if instruction == _SYNC_WRITE and len(body) > 2:
            self.sync_writes += 1
            for at in range(2, len(body) - body[1], body[1] + 1):
                for servo in self._listening(body[at]):
                    servo.write(body[0], body[at + 1 : at + 1 + body[1]])
            return []
        replies = []
        for servo in self._listening(target):
            data, answers = b"", target != _BROADCAST and servo.get(sts.RESPONSE_LEVEL) > 0
            if instruction == _PING:
                answers = True
            elif instruction == _READ and len(body) == 2 and body[1] <= _LONGEST_REPLY:
                data, answers = servo.read(*body), target != _BROADCAST
            elif instruction == _WRITE and len(body) > 1:
                servo.write(body[0], body[1:])
            elif instruction == _REG_WRITE and len(body) > 1:
                servo.hold_write(body[0], body[1:])
            elif instruction == _ACTION:
                servo.apply_held_write()
            else:
                answers = False
            if answers:
                sender = servo.id if target == _BROADCAST else target
                content = bytes([sender, len(data) + 2, servo.status]) + data
                replies.append(_HEADER + content + bytes([_checksum(content)]))
        return replies

    def _damage(self, reply: bytes) -> bytes:
        """Now and then: nothing, a reply cut short, or one with a wrong byte."""
        if not self._loss or self._rng.random() >= self._loss:
            return reply
        at = int(self._rng.integers(len(reply)))
        wrong = bytes([reply[at] ^ int(self._rng.integers(1, 256))])
        return (b"", reply[:at], reply[:at] + wrong + reply[at + 1 :])[self._rng.integers(3)]


class MemoryLink:
    """The hardware's Link port, straight onto a virtual bus."""

    def __init__(self, bus: VirtualBus) -> None:
        self._bus = bus
        self._replies = b""

    def write(self, data: bytes) -> None:
        self._replies += self._bus.exchange(data)

    def read(self, timeout: float) -> bytes:
        replies, self._replies = self._replies, b""
        return replies

    def close(self) -> None:
        self._replies = b""


def _checksum(content: bytes | bytearray) -> int:
    return ~sum(content) & 0xFF
