"""What the driver does to servos that it meets for the first time, and how it leaves them."""

import threading
import time
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from test_driver import OUT, Rig

from so101_core.alignment import Alignment, alignment_path, save_alignment
from so101_core.errors import BadInputError, ServoFaultError
from so101_core.joints import GRIPPER, ROLL
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.follower_check import FollowerCheck, leader_evidence
from so101_hardware.calibration.identify import Expectation
from so101_hardware.calibration.joint_map import read_calibration
from so101_hardware.calibration_file import load_record
from so101_hardware.driver.clocks import ticking
from so101_sim.servos.wire import MemoryLink
from so101_sim.twin import Twin


def built(config, **flaws):
    rig = Rig(config)
    scenario = replace(rig.twin.scenario, rig=replace(rig.twin.scenario.rig, **flaws))
    rig.twin = Twin(config, scenario)
    rig.servos, rig.bus = rig.twin.plant.servos, ServoBus(MemoryLink(rig.twin.bus))
    return rig


def test_new_servos_follow_as_closely_as_those_that_lerobot_has_set_up(config):
    worst = []
    for factory in (True, False):
        rig, errors = built(config, factory_registers=factory).start(), []
        rig.clock.sleep(1.0)
        rig.driver.on_cycle = lambda d=rig.driver, e=errors: e.append(d.tracking_errors())
        rig.go(OUT).go(config.arm.home)
        worst.append(np.abs(errors).max())
    assert worst[0] == pytest.approx(worst[1], abs=0.01)
    assert worst[0] < 0.1


def test_servos_for_7_4_volts_get_no_torque_from_12(config):
    rig = Rig(config)
    for servo in rig.servos:
        servo.volts = 12.0
    with pytest.raises(ServoFaultError, match=r"gets 12 V, and may have 8\. Switch the power off"):
        rig.start()
    assert rig.torques() == [0] * 6


def test_servos_for_12_volts_are_driven(config):
    rig = built(config, supply_v=12.0).start().go(OUT)
    assert rig.arm.joints()[:5] == pytest.approx(OUT, abs=0.02)


@pytest.mark.parametrize(("factory", "limit"), [(True, 1000), (False, 500)])
@pytest.mark.parametrize("parks", [False, True])
def test_the_gripper_gets_its_own_limit_back(config, factory, limit, parks):
    rig = built(config, factory_registers=factory).start().go(config.arm.home)
    assert rig.servos[GRIPPER].get(sts.TORQUE_LIMIT) < 250
    if parks:
        rig.arm.park()
    rig.driver.close()
    assert [servo.get(sts.TORQUE_LIMIT) for servo in rig.servos] == [1000] * 5 + [limit]


def test_the_jaw_opens_as_far_as_it_was_calibrated(config):
    rig = built(config, gripper_span_deg=135.0).start().go(config.arm.home)
    shut = config.arm.nominal.lower[GRIPPER]
    rig.arm.grip(shut + np.radians(134))
    assert np.degrees(rig.twin.plant.true_joints()[GRIPPER] - shut) > 131


def test_published_leaders_and_followers_are_told_apart(shared_data):
    verdicts = {}
    for path in (shared_data / "calibration").rglob("*.json"):
        if ("leader" in str(path)) != ("follower" in str(path)):
            try:
                calibration = load_record(path).calibration
            except BadInputError:  # an older format
                continue
            verdicts[path] = leader_evidence(calibration) is not None
    assert verdicts == {path: "leader" in str(path) for path in verdicts}
    assert set(verdicts.values()) == {True, False}


def test_an_arm_like_a_leader_gets_no_torque_until_its_owner_says_so_once(config):
    rig, asked = built(config, gripper_span_deg=108.0), []

    def check(answer):
        owner = SimpleNamespace(says=lambda request: asked.append(request.text) or answer)
        return Expectation(vet=FollowerCheck(pytest.fail, owner))

    with pytest.raises(BadInputError, match="108 deg, like a leader arm's trigger"):
        rig.start(check(False))
    assert rig.torques() == [0] * 6
    rig.start(check(True)).start(check(False))
    assert (len(asked), rig.torques()) == (2, [1] * 6)


def test_without_a_terminal_it_warns_until_the_flag_has_been_given(config):
    calibration, warnings = read_calibration(built(config, gripper_span_deg=108.0).bus), []
    for confirmed in (False, True, False):
        FollowerCheck(warnings.append, confirmed=confirmed)(calibration)
    FollowerCheck(warnings.append)(read_calibration(built(config, gripper_span_deg=128.0).bus))
    assert len(warnings) == 1
    assert "add --follower" in warnings[0]


def test_a_wrist_that_lies_beyond_its_encoders_seam_gets_no_torque(config, tmp_path):
    zeros = np.array([0, 0, 0, 0, 95.0, 0])
    rig = built(config, zero_error_deg=zeros)
    identity = read_calibration(rig.bus).identity
    known = Alignment(calibration=identity, zeros=tuple(-np.radians(zeros[:5])))
    save_alignment(known, alignment_path(tmp_path, identity))
    pose = rig.twin.plant.true_joints()
    pose[ROLL] = np.radians(120)
    rig.twin.plant.put(pose)
    rig.twin.advance(0.02)
    with pytest.raises(ServoFaultError, match="beyond its encoder's seam"):
        rig.start(Expectation(fits=tmp_path))
    assert rig.torques() == [0] * 6


def test_on_a_port_the_driver_ticks_while_its_caller_computes():
    ticks, enough = [], threading.Event()

    def tick(now):
        ticks.append(now)
        if len(ticks) == 20:
            enough.set()

    with ticking(SimpleNamespace(tick=tick)):
        deadline = time.monotonic() + 30
        while not enough.is_set() and time.monotonic() < deadline:
            sum(range(1000))  # It never sleeps, and never touches the clock.
    assert enough.is_set()
    count = len(ticks)
    time.sleep(0.03)
    assert len(ticks) == count


def test_what_breaks_the_drivers_thread_reaches_its_caller():
    def wait():
        with ticking(SimpleNamespace(tick=lambda _now: 1 / 0)) as clock:
            for _ in range(1000):
                clock.sleep(0.01)

    with pytest.raises(ZeroDivisionError):
        wait()


def test_an_arm_with_far_less_friction_than_the_fitted_ones_neither_hunts_nor_alarms(config):
    smooth = {"dry_friction": np.full(6, 0.05), "load_friction": np.zeros(6)}
    rig = built(config, **smooth).start().go(config.arm.home).go(OUT)
    rig.clock.sleep(1.5)
    assert np.ptp(rig.watch(1.0), axis=0).max() < 0.015
