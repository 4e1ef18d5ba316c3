"""Whatever the wire does to replies, a reading is the servo's own or there is none."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from so101_core.errors import BusLostError
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.replies import find_replies
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.joint_map import SERVO_IDS

quick = settings(max_examples=400, deadline=None, derandomize=True)


def frame(servo, data, status=0):
    body = bytes([servo, len(data) + 2, status, *data])
    return b"\xff\xff" + body + bytes([255 - sum(body) % 256])


def memory(position):
    """A servo's registers, written out from the data sheet's addresses."""
    table = bytearray(range(100, 228))
    table[9:11] = (700).to_bytes(2, "little")
    table[56:71] = position.to_bytes(2, "little") + bytes(
        [0, 0, 0xC8, 4, 74, 31, 0, 0, 0, 0, 8, 3, 0]
    )
    return table


class Wire:
    """Answers sync reads from `positions`, through `harm`, in portions of any size."""

    holds_back = 0.0

    def __init__(self, harm=lambda _request, frames: b"".join(frames), portion=4096):
        self.positions = dict.fromkeys(SERVO_IDS, 2048)
        self.harm, self.portion, self.waiting, self.sent, self.waits = harm, portion, b"", [], []

    def write(self, request):
        self.sent.append(request)
        if request[4] == 0x82:
            address, size = request[5:7]
            frames = [frame(i, memory(self.positions[i])[address:][:size]) for i in request[7:-1]]
            self.waiting += self.harm(request, frames)

    def read(self, timeout):
        size = self.portion if timeout else len(self.waiting)
        data, self.waiting = self.waiting[:size], self.waiting[size:]
        self.waits += [] if data else [timeout]
        return data


harms = st.one_of(
    st.tuples(st.just("keep")),
    st.tuples(st.just("drop")),
    st.tuples(st.just("cut"), st.integers(0, 20)),
    st.tuples(st.just("flip"), st.integers(0, 20), st.integers(1, 255)),
    st.tuples(st.just("garbage"), st.binary(max_size=30)),
    st.tuples(st.just("cut, then garbage"), st.integers(0, 20), st.binary(max_size=30)),
)


def harmed(reply, kind, *how):
    if kind == "flip":
        return reply[: how[0]] + bytes([reply[how[0]] ^ how[1]]) + reply[how[0] + 1 :]
    if kind.startswith("cut"):
        return reply[: how[0]] + b"".join(how[1:])
    return {"keep": reply, "drop": b"", "garbage": b"".join(how) + reply}[kind]


@quick
@given(
    st.lists(st.lists(st.integers(0, 4095), min_size=6, max_size=6), min_size=1, max_size=4),
    st.lists(harms, min_size=24, max_size=24),
    st.booleans(),
    st.integers(1, 200),
)
def test_damaged_replies_never_give_a_wrong_position(cycles, plan, echo, portion):
    steps, whole = iter(plan), set()

    def harm(request, frames):
        chosen = [next(steps) for _ in frames]
        whole.update(
            i for i, how in zip(SERVO_IDS, chosen, strict=True) if how[0] in ("keep", "garbage")
        )
        return request * echo + b"".join(
            harmed(f, *how) for f, how in zip(frames, chosen, strict=True)
        )

    wire = Wire(harm, portion)
    bus = ServoBus(wire)
    for positions in cycles:
        whole.clear()
        wire.positions = dict(zip(SERVO_IDS, positions, strict=True))
        readings = bus.telemetry(SERVO_IDS)
        assert all(r.position == wire.positions[servo] for servo, r in readings.items())
        assert whole <= set(readings)


def test_no_cut_that_the_checksum_lets_through_gives_a_wrong_position():
    """Every cut of a reply, followed by the next servo's, at each of 256 positions."""
    fooled = 0
    for cut, low in itertools.product(range(21), range(256)):
        first, second = frame(1, memory(0x300 + low)[56:71]), frame(2, memory(low)[56:71])
        data = first[:cut] + second
        fooled += cut >= 4 and sum(data[2:21]) % 256 == 255
        found = dict(find_replies(data, SERVO_IDS, 15)[0])
        assert found.get(1, first[5:-1]) == first[5:-1]
        assert found[2] == second[5:-1]
    assert fooled > 5


@quick
@given(st.lists(st.integers(0, 7), min_size=5, max_size=30), st.integers(0, 2**32))
def test_a_late_reply_is_never_taken_for_a_later_request(delays, seed):
    rng, late, clock = np.random.default_rng(seed), {}, itertools.count()

    def harm(_request, frames):
        now = next(clock)
        late.setdefault(now + delays[now % len(delays)], []).extend(frames)
        return b"".join(late.pop(now, []))

    wire = Wire(harm)
    bus = ServoBus(wire)
    for _ in delays:
        wire.positions = {servo: int(rng.integers(4096)) for servo in SERVO_IDS}
        if rng.random() < 0.5:
            got = {servo: r.position for servo, r in bus.telemetry(SERVO_IDS).items()}
            assert got.items() <= wire.positions.items()
        else:
            register = (sts.POSITION, sts.MIN_POSITION)[rng.integers(2)]
            for servo, block in bus.read_block(SERVO_IDS, register.address, 2).items():
                assert block == memory(wire.positions[servo])[register.address :][:2]


def test_requests_are_the_data_sheets_frames():
    wire = Wire()
    bus = ServoBus(wire)
    bus.telemetry(SERVO_IDS)
    bus.send(sts.GOAL_POSITION, {1: 2048, 2: 1024})
    bus.write(sts.HOMING_OFFSET, 2, -1000)
    assert [request.hex(" ").upper() for request in wire.sent] == [
        "FF FF FE 0A 82 38 0F 01 02 03 04 05 06 19",
        "FF FF FE 0A 83 2A 02 01 00 08 02 00 04 39",
        "FF FF 02 05 03 1F E8 0B E3",
    ]


def test_telemetry_is_decoded_with_its_signs_and_units():
    reading = ServoBus(Wire()).telemetry([6])[6]
    assert (reading.position, reading.load, reading.voltage) == (2048, 0.2, 7.4)
    assert (reading.temperature, reading.current) == (31, pytest.approx(0.0195))


@pytest.mark.parametrize("silent", SERVO_IDS)
def test_a_silent_servo_costs_its_own_reading_and_4_ms(silent):
    wire = Wire(lambda _, frames: b"".join(f for f in frames if f[2] != silent))
    bus = ServoBus(wire)
    for _ in range(12):
        assert set(bus.telemetry(SERVO_IDS)) == set(SERVO_IDS) - {silent}
    assert max(wire.waits) == 0.004
    with pytest.raises(BusLostError, match=f"No reply from servo id {silent}"):
        bus.read(sts.MIN_POSITION, SERVO_IDS)


def test_endless_noise_ends_the_exchange():
    wire = Wire()
    wire.read = lambda timeout: b"\xff\xff\x01" if timeout else b""
    assert ServoBus(wire).telemetry(SERVO_IDS) == {}
