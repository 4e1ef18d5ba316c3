"""The virtual servos against the frames and figures of the STS3215's data sheets."""

import math

import numpy as np
import pytest

from so101_hardware.bus import sts3215 as sts
from so101_sim.servos.servo import VirtualServo
from so101_sim.servos.wire import VirtualBus

STEP = 0.002


def stalled(servo, tick, seconds=0.1):
    """The torque after this long with the shaft held at this tick."""
    return [servo.step(tick * sts.TICK, 0.0, STEP) for _ in range(round(seconds / STEP))][-1]


def put(servo, register, value):
    servo.write(register.address, register.encode(value))


def bus():
    servos = [VirtualServo({sts.ID: i}, 7.4) for i in (1, 2)]
    for servo, tick in zip(servos, (2048, 1024), strict=True):
        stalled(servo, tick)
    return VirtualBus(servos, 0.0, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("request_", "reply"),
    [
        ("FF FF 01 02 01 FB", "FF FF 01 02 00 FC"),
        ("FF FF 01 04 02 03 02 F3", "FF FF 01 04 00 09 03 EE"),
        ("FF FF 01 04 02 38 02 BE", "FF FF 01 04 00 00 08 F2"),
        ("FF FF 02 05 03 1F E8 0B E3", "FF FF 02 02 00 FB"),
        ("FF FF FE 0A 83 2A 02 01 00 08 02 00 04 39", ""),
        ("FF FF FE 06 82 38 02 01 02 3C", "FF FF 01 04 00 00 08 F2 FF FF 02 04 00 00 04 F5"),
        ("FF FF 01 02 01 FA", ""),
    ],
)
def test_frames_get_the_data_sheets_replies_however_they_are_portioned(request_, reply):
    data = bytes.fromhex(request_)
    assert bus().exchange(data) == bytes.fromhex(reply)
    wire = bus()
    assert b"".join(wire.exchange(bytes([byte])) for byte in data) == bytes.fromhex(reply)


def test_a_goal_switches_the_torque_on_and_is_clamped_to_the_range():
    servo = VirtualServo({sts.MAX_POSITION: 2050, sts.P_GAIN: 16}, 7.4)
    assert stalled(servo, 2000) == 0
    put(servo, sts.GOAL_POSITION, 4000)
    assert stalled(servo, 2000, 0.5) / (49 * sts.TICK) == pytest.approx(8.9, abs=0.05)
    assert servo.get(sts.GOAL_POSITION) == 4000


def test_stall_torque_is_capped_and_the_load_opposes_the_motion():
    servo = VirtualServo({}, 5.0)
    stalled(servo, 1000)
    put(servo, sts.GOAL_POSITION, 2000)
    through_the_gear = (stalled(servo, 1000, 1.5) - servo.dry_friction) / (1 + servo.load_friction)
    assert through_the_gear == pytest.approx(1.35, rel=0.02)
    assert sts.LOAD.decode(servo.read(0, 71)) == -970


@pytest.mark.parametrize(("past_contact", "trips"), [(55, False), (70, True)])
def test_lerobots_gripper_trips_64_ticks_past_contact_after_2_s(past_contact, trips):
    servo = VirtualServo({sts.P_GAIN: 16, sts.OVERLOAD_TORQUE: 25}, 7.4)
    stalled(servo, 2000)
    put(servo, sts.GOAL_POSITION, 2000 - past_contact)
    stalled(servo, 2000, 1.9)
    assert servo.status == 0
    stalled(servo, 2000, 0.3)
    assert servo.status == trips * sts.Alarm.OVERLOAD


@pytest.mark.parametrize(("lock", "kept"), [(0, -1000), (1, 0)])
def test_only_a_write_with_the_lock_open_outlasts_the_power(lock, kept):
    servo = VirtualServo({}, 7.4)
    put(servo, sts.LOCK, lock)
    put(servo, sts.HOMING_OFFSET, -1000)
    servo.step(math.tau * 3500 / 4096, 0.0, STEP)
    assert servo.position() == 404
    servo.power_up()
    assert servo.get(sts.HOMING_OFFSET) == kept


def seconds_to_ramp(servo, ticks):
    stalled(servo, 1000)
    put(servo, sts.GOAL_POSITION, 1000 + ticks)
    for step in range(5000):
        servo.step(1000 * sts.TICK, 0.0, STEP)
        if sts.TARGET.decode(servo.read(0, 71)) == 1000 + ticks:
            return step * STEP
    return math.inf


def test_a_new_servo_takes_an_acceleration_of_0_as_a_slow_ramp():
    """From rest to rest, it takes 2 sqrt(distance / acceleration). The unit is 100 ticks/s^2."""
    new, set_up = VirtualServo({}, 7.4), VirtualServo({sts.MAX_ACCELERATION: 254}, 7.4)
    put(new, sts.ACCELERATION, 0)
    put(set_up, sts.ACCELERATION, 254)
    assert seconds_to_ramp(new, 200) == pytest.approx(2 * math.sqrt(200 / 5000), abs=0.02)
    assert seconds_to_ramp(set_up, 200) == pytest.approx(2 * math.sqrt(200 / 25400), abs=0.02)
