"""Reads and writes servo registers. feetech-servo-sdk builds and parses the frames.

Every read is a sync read, because an adapter's echo of one cannot be mistaken for a reply. The
replies are taken one by one, so that a silent servo costs its own reading and no other.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import scservo_sdk as sdk

from so101_core.errors import BusLostError, ServoFaultError
from so101_hardware import sts3215 as sts
from so101_hardware.link import Link

# Seconds to wait for the first reply, between two replies, and for the rest of a begun one. The
# last covers the 16 ms for which FTDI adapters hold back a partly filled packet.
_FIRST_REPLY, _NEXT_REPLY, _REST_OF_REPLY = 0.05, 0.004, 0.02
_MOST_BYTES = 2048
_ATTEMPTS = 5
_FRAME_OVERHEAD = 6


@dataclass(frozen=True)
class Telemetry:
    position: int
    velocity: int
    """Ticks, and ticks a second."""
    load: float
    """Duty from -1 to 1, positive toward higher ticks."""
    voltage: float
    temperature: float
    current: float
    status: int


class _SdkPort:
    """What the SDK asks of its PortHandler, blocking where that one spins."""

    def __init__(self, link: Link) -> None:
        self.is_using = False
        self.patience = _FIRST_REPLY
        self._link = link
        self._buffer = bytearray()
        self._allowance = _MOST_BYTES
        self._timed_out = False

    def clearPort(self) -> None:  # noqa: N802
        self._link.read(0)
        self._buffer.clear()
        self._allowance, self._timed_out, self.patience = _MOST_BYTES, False, _FIRST_REPLY

    def writePort(self, packet: list[int]) -> int:  # noqa: N802
        self._link.write(bytes(packet))
        return len(packet)

    def readPort(self, count: int) -> bytes:  # noqa: N802
        if count > 0 and not self._buffer and not self._timed_out:
            self._buffer += self._link.read(self.patience)
            self._allowance -= len(self._buffer)
            self._timed_out = not self._buffer or self._allowance < 0
        self.patience = _REST_OF_REPLY
        data = bytes(self._buffer[: max(count, 0)])
        del self._buffer[: len(data)]
        return data

    def setPacketTimeout(self, _length: int) -> None:  # noqa: N802
        """Unused: `patience` sets each wait."""

    def isPacketTimeout(self) -> bool:  # noqa: N802
        return self._timed_out


class ServoBus:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._port = _SdkPort(link)
        self._sdk = sdk.PacketHandler(0)

    def close(self) -> None:
        self._link.close()

    def read_block(self, ids: Sequence[int], address: int, count: int) -> dict[int, bytes]:
        """One sync read. Servos whose reply is missing or damaged are left out."""
        self._port.is_using = False
        self._sdk.syncReadTx(self._port, address, count, list(ids), len(ids))
        blocks: dict[int, bytes] = {}
        while len(blocks) < len(ids) and not self._port.isPacketTimeout():
            frame, result = self._sdk.rxPacket(self._port)
            self._port.patience = _NEXT_REPLY
            whole = result == sdk.COMM_SUCCESS and frame[3] == count + 2
            if whole and len(frame) == count + _FRAME_OVERHEAD and frame[2] in ids:
                blocks[frame[2]] = bytes(frame[5:-1])
        return blocks

    def telemetry(self, ids: Sequence[int]) -> dict[int, Telemetry]:
        start = sts.POSITION.address
        count = sts.CURRENT.address + sts.CURRENT.size - start
        return {
            servo: Telemetry(
                sts.POSITION.decode(block, start),
                sts.VELOCITY.decode(block, start),
                -sts.LOAD.decode(block, start) / 1000,
                sts.VOLTAGE.decode(block, start) / 10,
                float(sts.TEMPERATURE.decode(block, start)),
                abs(sts.CURRENT.decode(block, start)) * sts.AMPS_PER_COUNT,
                sts.STATUS.decode(block, start),
            )
            for servo, block in self.read_block(ids, start, count).items()
        }

    def read(self, register: sts.Register, ids: Sequence[int]) -> dict[int, int]:
        """One register of each servo, asking again for lost replies."""
        blocks: dict[int, bytes] = {}
        for _ in range(_ATTEMPTS):
            missing = [servo for servo in ids if servo not in blocks]
            blocks |= self.read_block(missing, register.address, register.size)
            if len(blocks) == len(ids):
                return {servo: register.decode(blocks[servo], register.address) for servo in ids}
        silent = ", ".join(str(servo) for servo in ids if servo not in blocks)
        raise BusLostError(
            f"No reply from servo id {silent}. Check the arm's power supply, and the cable that "
            "leads to the first of them."
        )

    def send(self, register: sts.Register, values: Mapping[int, int]) -> None:
        """One sync write. Nothing confirms it."""
        data = [b for servo, value in values.items() for b in (servo, *register.encode(value))]
        self._port.is_using = False
        self._sdk.syncWriteTxOnly(self._port, register.address, register.size, data, len(data))

    def ensure(self, register: sts.Register, values: Mapping[int, int]) -> None:
        """Write the values that differ, and read them back."""
        for _ in range(_ATTEMPTS):
            present = self.read(register, list(values))
            values = {servo: value for servo, value in values.items() if present[servo] != value}
            if not values:
                return
            self.send(register, values)
        raise ServoFaultError(
            f"Servo id {', '.join(map(str, values))} does not take a write to register "
            f"{register.address}. Switch the arm off and on, and try again."
        )
