"""Picks servos' replies out of whatever came over the wire."""

from collections.abc import Container
from dataclasses import dataclass

from so101_hardware import sts3215 as sts

_HEADER = b"\xff\xff"
_DATA_AT, _OVERHEAD = 5, 6

TELEMETRY_START = sts.POSITION.address
TELEMETRY_SIZE = sts.CURRENT.address + sts.CURRENT.size - TELEMETRY_START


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


def find_replies(
    data: bytes, ids: Container[int], size: int
) -> tuple[list[tuple[int, bytes]], int]:
    """The id and the data of each whole reply of this size, and where the last of them ends."""
    replies, end, at = [], 0, data.find(_HEADER)
    while 0 <= at <= len(data) - size - _OVERHEAD:
        frame = data[at + 2 : at + size + _OVERHEAD]
        sound = frame[0] in ids and frame[1] == size + 2 and sum(frame) & 0xFF == 0xFF
        # One in 256 replies that were cut short has a good checksum, with the next one's header in
        # it. No register that we read holds those two bytes.
        if sound and _HEADER not in frame:
            replies.append((frame[0], data[at + _DATA_AT : at + _DATA_AT + size]))
            end = at + size + _OVERHEAD
        at = data.find(_HEADER, max(at + 1, end - 1))
    return replies, end


def decode_telemetry(block: bytes) -> Telemetry | None:
    """None for what no servo would send, since noise too has a good checksum now and then."""
    start = TELEMETRY_START
    load, volts = sts.LOAD.decode(block, start), block[sts.VOLTAGE.address - start] / 10
    flags = block[sts.WRITE_PENDING.address - start] | block[sts.MOVING.address - start]
    if flags > 1 or abs(load) > 1023 or not 2 <= volts <= 20:
        return None
    return Telemetry(
        sts.POSITION.decode(block, start),
        sts.VELOCITY.decode(block, start),
        -load / 1000,
        volts,
        float(block[sts.TEMPERATURE.address - start]),
        abs(sts.CURRENT.decode(block, start)) * sts.AMPS_PER_COUNT,
        block[sts.STATUS.address - start],
    )
