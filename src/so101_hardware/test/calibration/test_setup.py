"""From loose servos to a calibrated arm, with the twin's stand-in as the owner."""

import json
import os

import numpy as np
import pytest

from so101_core.errors import BlockedError, BusLostError, CancelledError, ServoFaultError
from so101_core.kinematics import load_model
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.motor_setup import lone_servo, set_up_motors
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.identify import Expectation, identify
from so101_hardware.calibration.joint_map import SERVO_IDS, JointMap, read_calibration
from so101_hardware.calibration.procedure import Calibrator
from so101_hardware.calibration.store import CalibrationStore
from so101_sim.direct import TwinClock
from so101_sim.faults.injection import Faults
from so101_sim.people.operator import SimulatedOperator
from so101_sim.servos.wire import MemoryLink
from so101_sim.twin import Twin
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import sample_scenario

MODEL = load_model()


class Workshop:
    def __init__(self, config, *faults, seed=0, profile="measured"):
        self.twin = Twin(config, sample_scenario(config, PROFILES[profile], seed, seed))
        injected = Faults(self.twin)
        injected.set(faults)
        self.owner, self.store = SimulatedOperator(self.twin, injected, MODEL), CalibrationStore()
        self.bus = ServoBus(MemoryLink(self.twin.bus))

    def calibrate(self):
        return Calibrator(self.bus, TwinClock(self.twin), self.owner, MODEL).run(self.store)

    def power_cycle(self):
        for on in (False, True):
            self.twin.bus.switch(on)
        self.twin.advance(0.01)

    def assert_angles_are_true(self, calibration):
        joints, plant = JointMap(calibration, MODEL), self.twin.plant
        plant.held = True
        for pose in (MODEL.lower + 0.05, MODEL.upper - 0.05):
            plant.put(pose)
            self.twin.advance(0.05)
            ticks = np.array([r.position for r in self.bus.readings(SERVO_IDS).values()])
            assert np.abs(joints.angles(ticks) - pose)[[0, 1, 2, 3, 5]].max() < np.radians(1)
            assert abs(joints.angles(ticks) - pose)[4] < np.radians(8)


def test_new_servos_get_their_ids_and_a_calibration_that_outlast_the_power(config):
    shop = Workshop(config, "factory", "wrong_baud:elbow_flex", "echo", profile="harsh")
    found = set_up_motors(shop.bus, 1_000_000, shop.owner, range(5, -1, -1), print)
    assert found["elbow_flex"].baud_rate < 1_000_000
    shop.twin.bus.alone = None
    shop.power_cycle()
    assert [servo.id for servo in shop.twin.plant.servos] == list(SERVO_IDS)
    calibration = shop.calibrate()
    shop.power_cycle()
    assert read_calibration(shop.bus) == calibration
    shop.assert_angles_are_true(calibration)


def test_no_id_is_written_while_several_servos_are_connected(config):
    for faults in (["factory"], []):
        with pytest.raises(ServoFaultError, match="More than one servo answers"):
            lone_servo(Workshop(config, *faults).bus, 1_000_000)


@pytest.mark.parametrize("seed", range(4))
def test_the_seam_is_kept_out_of_the_travel(config, seed):
    shop = Workshop(config, "calibration_mismatch", seed=seed)
    shop.assert_angles_are_true(shop.calibrate())


@pytest.mark.parametrize("shift", [-1, 0, 1])
def test_an_encoder_that_reads_4095_at_mid_range_still_fits_the_offset(config, shift):
    shop = Workshop(config, profile="ideal")
    shop.twin.plant._encoder_at_zero[0] = (4095 + shift) * sts.TICK
    shop.assert_angles_are_true(shop.calibrate())


@pytest.mark.parametrize(
    "fault", ["mirrored", "inverted:shoulder_lift", "inverted", "multi_turn:2"]
)
def test_directions_are_learned_and_remembered(config, fault):
    shop = Workshop(config, fault)
    calibration = shop.calibrate()
    assert sum(joint.drive_mode for joint in calibration.joints) == ("turn" not in fault)
    assert [r.kind for r in shop.owner.asked[-2:]] == ["jaws_open", "jaws_shut"]
    shop.power_cycle()
    assert identify(shop.bus, MODEL, Expectation(store=shop.store)) == calibration
    shop.assert_angles_are_true(calibration)


def test_a_jam_does_not_become_the_reference(config):
    shop = Workshop(config, "obstruction")
    before = read_calibration(shop.bus)
    with pytest.raises(BlockedError, match=r"gripper went \d+ of about 110 deg"):
        shop.calibrate()
    assert read_calibration(shop.bus) == before


def test_a_failed_proof_or_an_owner_who_gives_up_leaves_the_old_calibration(config):
    shop = Workshop(config)
    before = read_calibration(shop.bus)
    shop.owner.says = lambda request: request.kind != "jaws_shut"
    with pytest.raises(ServoFaultError, match="The jaws were not closed"):
        shop.calibrate()
    shop.owner.do = lambda *_: False
    with pytest.raises(CancelledError):
        shop.calibrate()
    assert read_calibration(shop.bus) == before
    assert list(shop.store.folder.iterdir()) == []


def test_an_unplugged_change_is_undone_though_the_old_ranges_make_no_sense(config):
    shop = Workshop(config, profile="ideal")
    new = read_calibration(shop.bus)
    shop.bus.ensure(sts.MAX_POSITION, {1: 0})
    old = read_calibration(shop.bus)
    with pytest.raises(BusLostError), shop.store.changing(shop.bus, new, "applied"):
        shop.twin.bus.plugged_in = False
    shop.twin.bus.plugged_in = True
    assert read_calibration(shop.bus) == new
    shop.store.undo_unfinished(shop.bus)
    assert read_calibration(shop.bus) == old != new


@pytest.mark.parametrize("ending", ["interrupt", "kill", "kill and power cut"])
def test_a_change_that_ends_at_any_write_leaves_the_old_calibration_whole(config, ending):
    new = read_calibration(Workshop(config, "range_too_wide", seed=1).bus)
    shop, ended = Workshop(config, profile="ideal"), 0
    old, write = read_calibration(shop.bus), shop.bus.link.write
    for last in range(1, 400, 3):
        count = iter(range(1, 10**6))

        def failing(data, count=count, last=last):
            # A killed process writes nothing more, to the bus or to the disk.
            if (number := next(count)) == last or (number > last and ending != "interrupt"):
                raise KeyboardInterrupt
            write(data)

        shop.bus.link.write = failing
        try:
            with shop.store.changing(shop.bus, new, "applied"):
                pass
            break
        except KeyboardInterrupt:
            ended += 1
        finally:
            shop.bus.link.write = write
        if "power" in ending:
            shop.power_cycle()
        if ending != "interrupt":
            shop.store.undo_unfinished(shop.bus)
        assert read_calibration(shop.bus) == old
        shop.power_cycle()
        assert read_calibration(shop.bus) == old
    assert ended > 40
    assert read_calibration(shop.bus) == new


def test_each_calibration_has_an_identity_and_a_history(config, cli, tmp_path):
    shop = Workshop(config)
    found, first, second = read_calibration(shop.bus), shop.calibrate(), shop.calibrate()
    history = cli("calibration", "list", "--json").json["calibrations"]
    assert [(r["identity"], r["origin"], r["replaces"], r["version"]) for r in history] == [
        (found.identity, "found in the servos", "", 1),
        (first.identity, "calibrated", found.identity, 1),
        (second.identity, "calibrated", first.identity, 1),
    ]
    assert len({found.identity, first.identity, second.identity}) == 3
    out = tmp_path / "follower.json"
    assert cli("calibration", "export", first.identity, "--out", out).status == 0
    assert json.loads(out.read_text()) == history[1]["joints"]
    assert cli("calibration", "check", out, "--json").json["identity"] == first.identity


@pytest.mark.parametrize("verb", ["calibrate", "setup-motors"])
def test_without_a_terminal_nothing_waits(cli, verb):
    run = cli(verb, "--port", os.devnull)
    assert (run.status, "needs a terminal" in run.err) == (2, True)
