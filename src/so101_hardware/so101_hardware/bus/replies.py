"""Picks servos' replies out of whatever came over the wire."""

import struct
from collections.abc import Container
from typing import NamedTuple

from so101_hardware.bus import sts3215 as sts

_HEADER = b"\xff\xff"
_DATA_AT = 5  # bytes before a reply's data: header, id, length and status
_OVERHEAD = 6  # bytes of a reply that are not data: those, and the checksum
_LEAST_VOLTAGE = 20  # tenths of a volt; no servo runs on less, so such a reply is noise
_MOST_VOLTAGE = 200  # tenths of a volt; no servo survives more

TELEMETRY_START = sts.POSITION.address
TELEMETRY_SIZE = sts.CURRENT.address + sts.CURRENT.size - TELEMETRY_START
_LAYOUT = struct.Struct("<3H5B2xH")  # in one call, since this runs 600 times a second


class ServoTelemetry(NamedTuple):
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


def decode_telemetry(block: bytes) -> ServoTelemetry | None:
    """None for what no servo would send, since noise too has a good checksum now and then."""
    position, speed, load, volts, heat, pending, status, moving, current = _LAYOUT.unpack(block)
    if pending | moving > 1 or load >> 11 or not _LEAST_VOLTAGE <= volts <= _MOST_VOLTAGE:
        return None
    return ServoTelemetry(
        -(position & 0x7FFF) if position >> 15 else position,
        -(speed & 0x7FFF) if speed >> 15 else speed,
        (load & 0x3FF if load >> 10 else -load) / sts.FULL_DUTY,
        volts / 10,
        float(heat),
        (current & 0x7FFF) * sts.AMPS_PER_COUNT,
        status,
    )
