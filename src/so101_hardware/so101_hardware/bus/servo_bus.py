"""Reads and writes servo registers. feetech-servo-sdk builds the requests.

The SDK's own reader spins while it waits, drops every reply after a missing one, and takes echoes
and late replies for answers. So we wait on the port, and take each servo's reply by itself.
"""

import time
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import scservo_sdk as sdk

from so101_core.errors import BusLostError, ServoFaultError
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.link import Link
from so101_hardware.bus.replies import (
    TELEMETRY_SIZE,
    TELEMETRY_START,
    ServoTelemetry,
    decode_telemetry,
    find_replies,
)

_FIRST_REPLY = 0.05  # s to wait for it; allows for USB, and for a servo that is saving a setting
_NEXT_REPLY = 0.004  # s to wait between two replies; bounds what a silent servo costs each cycle
_LONGEST_EXCHANGE = 0.15  # s; ends a read on a line whose noise never stops
_ATTEMPTS = 8  # tries, so that a flaky cable is not taken for a silent servo
_OVERDUE_EXCHANGES = 8  # exchanges for which a missing reply may still come
_SWEEP_GAP = 0.002  # s to wait for each id, so that all 254 take about half a second
_SWEEP_BITS = 160  # bits of a request and its reply, whose time on the wire is waited besides
_SAVE_ATTEMPTS = 3  # writes of a setting; few, since each one wears the servo's flash


class _BusRequest:
    """Stands in for the SDK's port, and keeps the frame that the SDK writes to it."""

    is_using = False
    frame = b""

    def writePort(self, packet: list[int]) -> int:  # noqa: N802
        self.frame = bytes(packet)
        return len(packet)

    def clearPort(self) -> None:  # noqa: N802
        """The bus does this."""

    def setPacketTimeout(self, _length: int) -> None:  # noqa: N802
        """The bus does the waiting."""


class ServoBus:
    def __init__(self, link: Link) -> None:
        self.link = link
        self._sdk = sdk.PacketHandler(0)
        self._sent = b""
        self._overdue: deque[int] = deque(maxlen=_OVERDUE_EXCHANGES)

    def close(self) -> None:
        self.link.close()

    def read_block(self, ids: Sequence[int], address: int, count: int) -> dict[int, bytes]:
        """One sync read. Servos whose reply is missing or damaged are left out."""
        # A reply does not say what it answers. So while one may still come, we ask for a few
        # registers more, and tell the late one by its length.
        size = count
        while size in self._overdue:
            size += 1
        start = max(0, address + count - size)
        self._ask(self._sdk.syncReadTx, start, size, list(ids), len(ids))
        self._overdue.append(size)
        data, patience, deadline = b"", _FIRST_REPLY, time.monotonic() + _LONGEST_EXCHANGE
        blocks: dict[int, bytes] = {}
        while chunk := self.link.read(patience):
            data += chunk
            replies, end = find_replies(data, ids, size)
            blocks.update(replies)
            data = data[end:]
            if len(blocks) == len(ids):
                self._overdue[-1] = 0
                break
            if time.monotonic() > deadline:
                break
            if blocks:
                begun = 0 < len(data) < size + 6
                patience = _NEXT_REPLY + begun * self.link.holds_back
        return {servo: block[address - start :][:count] for servo, block in blocks.items()}

    def telemetry(self, ids: Sequence[int]) -> dict[int, ServoTelemetry]:
        blocks = self.read_block(ids, TELEMETRY_START, TELEMETRY_SIZE)
        return {s: t for s, block in blocks.items() if (t := decode_telemetry(block)) is not None}

    def readings(self, ids: Sequence[int]) -> dict[int, ServoTelemetry]:
        """Telemetry of every one of these servos, asking again for lost replies."""
        found: dict[int, ServoTelemetry] = {}
        for _ in range(_ATTEMPTS):
            found |= self.telemetry([servo for servo in ids if servo not in found])
            if len(found) == len(ids):
                return {servo: found[servo] for servo in ids}
        raise _silence(servo for servo in ids if servo not in found)

    def read(self, register: sts.Register, ids: Sequence[int]) -> dict[int, int]:
        """A setting of each servo. It is believed when two replies agree."""
        last: dict[int, bytes] = {}
        values: dict[int, int] = {}
        for _ in range(_ATTEMPTS + 2):
            missing = [servo for servo in ids if servo not in values]
            for servo, block in self.read_block(missing, register.address, register.size).items():
                if last.get(servo) == block:
                    values[servo] = register.decode(block, register.address)
                last[servo] = block
            if len(values) == len(ids):
                return {servo: values[servo] for servo in ids}
        raise _silence(servo for servo in ids if servo not in values)

    def send(self, register: sts.Register, values: Mapping[int, int]) -> None:
        """One sync write. Nothing confirms it."""
        data = [b for servo, value in values.items() for b in (servo, *register.encode(value))]
        self._ask(
            self._sdk.syncWriteTxOnly,
            register.address,
            register.size,
            data,
            len(data),
            discard=False,
        )

    def write(self, register: sts.Register, servo: int, value: int) -> bool:
        """Write to one servo, and give it time to save. Whether it acknowledged."""
        data = list(register.encode(value))
        self._ask(self._sdk.writeTxOnly, servo, register.address, register.size, data)
        return bool(find_replies(self._drain(_FIRST_REPLY), range(sdk.BROADCAST_ID), 0)[0])

    def ensure(self, register: sts.Register, values: Mapping[int, int]) -> None:
        """Write the values that differ, and read them back."""
        for _ in range(_ATTEMPTS):
            present = self.read(register, list(values))
            values = {servo: value for servo, value in values.items() if present[servo] != value}
            if not values:
                return
            self.send(register, values)
        raise _refusal(values, register)

    def save(self, servo: int, values: Mapping[sts.Register, int]) -> None:
        """Write settings so that they outlast the power. Reading back cannot prove that."""
        self.ensure(sts.LOCK, {servo: 0})
        try:
            for register, value in values.items():
                # A servo that is set not to acknowledge gets every attempt.
                any(self.write(register, servo, value) for _ in range(_SAVE_ATTEMPTS))
                if self.read(register, [servo])[servo] != value:
                    raise _refusal([servo], register)
        finally:
            self.ensure(sts.LOCK, {servo: 1})

    def call_on(self, servo: int, address: int, count: int) -> tuple[int, bool]:
        """Ask one id alone. Returns how many whole replies came, and whether anything did."""
        self._ask(self._sdk.readTx, servo, address, count)
        data = self._drain(_FIRST_REPLY)
        return len(find_replies(data, [servo], count)[0]), bool(data)

    def anyone_there(self) -> bool:
        """Whether a broadcast ping stirs anything. Several servos answer it at once, garbled."""
        self._ask(self._sdk.txPacket, [0, 0, sdk.BROADCAST_ID, 2, sdk.INST_PING, 0])
        return bool(self._drain(_FIRST_REPLY))

    def sweep(self, ids: Sequence[int], baud_rate: int) -> set[int]:
        """Which of many ids answer. No reply is waited for long, but a late one still counts."""
        data = b""
        for servo in ids:
            self._ask(self._sdk.readTx, servo, sts.ID.address, 1, discard=False)
            data += self._drain(_SWEEP_GAP + _SWEEP_BITS / baud_rate)
        data += self._drain(_FIRST_REPLY)
        return {servo for servo, block in find_replies(data, ids, 1)[0] if block[0] == servo}

    def _ask(self, build: Any, *arguments: Any, discard: bool = True) -> None:
        request = _BusRequest()
        build(request, *arguments)
        if discard:
            self.link.read(0)
        self._sent = request.frame
        self.link.write(request.frame)

    def _drain(self, patience: float) -> bytes:
        """All that comes until the line is quiet, less an adapter's echo of the request."""
        data, deadline = b"", time.monotonic() + _LONGEST_EXCHANGE
        while chunk := self.link.read(patience):
            data = (data + chunk).replace(self._sent, b"")
            if not self._sent.startswith(data):
                patience = min(patience, _NEXT_REPLY)
            if time.monotonic() > deadline:
                break
        return data


def _silence(ids: Iterable[int]) -> BusLostError:
    return BusLostError(
        f"No reply from servo id {', '.join(map(str, ids))}.",
        "Check the arm's power and cables; 'so101 doctor' finds the cause.",
    )


def _refusal(ids: Iterable[int], register: sts.Register) -> ServoFaultError:
    return ServoFaultError(
        f"Servo id {', '.join(map(str, ids))} does not take a write to register "
        f"{register.address}.",
        "Switch the arm off and on, and try again.",
    )
