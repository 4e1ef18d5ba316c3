"""The driver on the twin's bus, judged by the twin's true state."""

import math
from dataclasses import replace

import numpy as np
import pytest

from so101_core.errors import (
    BadInputError,
    BlockedError,
    BusLostError,
    BusyError,
    ServoFaultError,
    StoppedError,
)
from so101_core.kinematics import load_model
from so101_core.trajectory import Trajectory
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.identify import Expectation
from so101_hardware.calibration.joint_map import Calibration, read_calibration
from so101_hardware.driver.clocks import DrivingClock
from so101_hardware.driver.direct_arm import DirectArm
from so101_hardware.driver.driver import Driver
from so101_hardware.driver.ownership import LEASE, Ownership
from so101_sim.direct import TwinClock
from so101_sim.faults.injection import Faults
from so101_sim.servos.wire import MemoryLink
from so101_sim.twin import Twin
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import sample_scenario

OUT = np.array([0.3, 0.2, -0.3, 0.3, -1.0])


class Rig:
    def __init__(self, config, profile="measured", seed=3, faults=()):
        self.config = config
        self.twin = Twin(config, sample_scenario(config, PROFILES[profile], seed, seed))
        self.faults, self.servos = Faults(self.twin), self.twin.plant.servos
        self.faults.set(faults)
        self.bus = ServoBus(MemoryLink(self.twin.bus))

    def start(self, *expectation):
        self.driver = Driver(self.bus, load_model(), self.config, self.twin.time, *expectation)
        self.clock = DrivingClock(TwinClock(self.twin), self.driver)
        self.arm = DirectArm(self.driver, self.clock)
        return self

    def go(self, pose):
        self.arm.follow(self.driver.paths.free_move(self.arm.joints(), np.array(pose)))
        return self

    def watch(self, seconds):
        """The true joints, every 10 ms."""
        path = [self.twin.plant.true_joints()]
        for _ in range(round(100 * seconds)):
            self.clock.sleep(0.01)
            path.append(self.twin.plant.true_joints())
        return np.array(path)

    def torques(self):
        return [servo.get(sts.TORQUE_ENABLE) for servo in self.servos]


@pytest.mark.parametrize("seed", range(4))
def test_torque_comes_on_without_a_jump_whatever_goal_was_left(config, seed):
    rig = Rig(config, seed=seed)
    rig.twin.advance(1)
    for servo in rig.servos:
        servo.write(sts.GOAL_POSITION.address, sts.GOAL_POSITION.encode(2500))
        servo.write(sts.TORQUE_ENABLE.address, b"\0")
    path = rig.start().watch(1.5)
    assert rig.torques() == [1] * 6
    assert np.abs(path - path[0]).max() < 0.1
    assert np.abs(np.diff(path, axis=0)).max() / 0.01 < 0.6


def test_a_second_driver_takes_over_a_raised_arm_without_a_dip(config):
    rig = Rig(config).start().go(OUT)
    rig.driver.close()
    rig.twin.advance(1)
    path = rig.start().watch(1.5)
    assert np.abs(path - path[0]).max() < 0.02


def test_gravity_is_fed_forward(config):
    rig = Rig(config, "ideal").start().go(OUT)
    sag = load_model().gravity_torque(OUT)[1] / sts.stiffness(16, 7.4)
    assert abs(sag) > math.radians(4)
    assert rig.watch(0.3)[-1][:5] == pytest.approx(OUT, abs=math.radians(0.6))


def test_a_cycle_is_one_sync_read_and_one_sync_write(config):
    rig = Rig(config, "harsh").start()
    rig.clock.sleep(1)
    reads, writes = rig.twin.bus.sync_reads, rig.twin.bus.sync_writes
    rig.clock.sleep(1)
    assert (rig.twin.bus.sync_reads - reads, rig.twin.bus.sync_writes - writes) == (100, 100)


def test_it_moves_through_lost_replies(config):
    rig = Rig(config).start()
    rig.faults.set(["flaky_link:shoulder_lift"])
    rig.go(config.arm.home)
    assert rig.arm.joints()[:5] == pytest.approx(config.arm.home, abs=0.05)
    errors = [servo.link_errors for servo in rig.driver.monitor.servos]
    assert errors[0] < 5 < errors[1]


def test_with_one_servo_silent_from_the_start_five_report_and_none_is_powered(config):
    rig = Rig(config, "ideal", faults=["dead_servo:elbow_flex"]).start()
    for _ in range(20):
        rig.clock.sleep(0.01)
        fresh = [servo.heard == pytest.approx(rig.twin.time) for servo in rig.driver.monitor.servos]
        assert fresh == [True, True, False, True, True, True]
    assert rig.torques() == [0] * 6
    with pytest.raises(BusLostError, match="No reply from elbow_flex"):
        rig.go(OUT)
    rig.faults.set([])
    rig.clock.sleep(0.1)
    assert rig.go(OUT).arm.joints()[:5] == pytest.approx(OUT, abs=0.03)


def test_after_a_power_cut_it_holds_where_the_arm_fell(config):
    rig = Rig(config).start().go(config.arm.home)
    rig.faults.set(["no_reply"])
    rig.clock.sleep(4)
    rig.faults.set([])
    path = rig.watch(1.5)
    assert rig.torques() == [1] * 6
    assert np.abs(path - path[0]).max() < 0.12


def test_another_arm_on_the_port_is_not_written_to(config):
    rig = Rig(config).start()
    rig.faults.set(["no_port"])
    rig.clock.sleep(0.5)
    rig.faults.set(["calibration_mismatch"])
    rig.clock.sleep(2)
    assert rig.torques() == [0] * 6
    with pytest.raises(BadInputError, match="This is another arm"):
        rig.go(OUT)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("uncalibrated:elbow_flex", "elbow_flex has never been calibrated"),
        ("multi_turn:wrist_flex", "wrist_flex servo counts whole turns"),
        ("inverted:shoulder_lift", "shoulder_lift servo is set to turn backwards"),
        ("range_too_wide:shoulder_pan", "shoulder_pan's range is"),
        ("calibration_mismatch", "outside its calibrated range"),
    ],
)
def test_an_unfit_arm_is_refused_before_any_torque(config, fault, words):
    rig = Rig(config, faults=[fault])
    with pytest.raises(ServoFaultError, match=words):
        rig.start()
    assert rig.torques() == [0] * 6


def test_a_files_direction_makes_a_mirrored_gripper_close(config):
    rig = Rig(config, faults=["mirrored"])
    *arm, gripper = read_calibration(rig.bus).joints
    rig.start(Expectation(Calibration((*arm, replace(gripper, drive_mode=1)))))
    for angle in (1.2, -0.1):
        assert not rig.arm.grip(angle).stalled
        assert rig.twin.plant.true_joints()[5] == pytest.approx(angle, abs=0.06)


def test_no_command_outruns_the_speed_limit(config):
    slow = config.model_copy(
        update={"arm": config.arm.model_copy(update={"max_speed": 0.8, "speed": 0.8})}
    )
    rig = Rig(slow, "ideal").start().go(config.arm.home)
    rig.arm.stream(
        Trajectory(np.array([0.3]), (rig.driver.arm.reference + np.eye(5)[0] * 0.55)[None])
    )
    path = rig.watch(1.2)[:, 0]
    assert path[-1] - path[0] == pytest.approx(0.55, abs=0.02)
    assert np.all(path - path[0] <= 0.8 * 0.01 * np.arange(len(path)) + 0.02)


@pytest.mark.parametrize(
    ("time", "change", "words"),
    [
        (0.0, 0.5, "shoulder_pan would jump 0.50 rad"),
        (0.1, 1.5, "would jump"),
        (3, 2.5, "cannot go"),
    ],
)
def test_a_jump_or_a_place_beyond_the_limits_is_refused(config, time, change, words):
    rig = Rig(config).start().go(config.arm.home)
    goal = rig.driver.arm.reference + np.eye(5)[0] * change
    with pytest.raises(BadInputError, match=words):
        rig.arm.stream(Trajectory(np.array([time]), goal[None]))
    assert np.ptp(rig.watch(0.5)[:, 0]) < 0.01


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf])
def test_a_gripper_command_that_is_no_number_is_refused(config, value):
    driver = Rig(config).start().driver
    with pytest.raises(BadInputError, match="gripper cannot go"):
        driver.grip(value)
    with pytest.raises(BadInputError, match="effort"):
        driver.grip(0.5, value)


def test_it_holds_when_a_stream_stops(config):
    rig = Rig(config).start().go(config.arm.home)
    for step in range(20):
        goal = np.array(config.arm.home) + np.eye(5)[0] * 0.03 * step
        rig.arm.stream(Trajectory(np.array([0.05]), goal[None]))
        rig.clock.sleep(0.03)
    assert np.ptp(rig.watch(2)[30:], axis=0).max() < 0.02
    assert rig.arm.joints()[0] == pytest.approx(goal[0], abs=0.02)


def test_a_blocked_joint_ends_the_move_and_stops_pushing(config):
    numb = config.model_copy(update={"arm": config.arm.model_copy(update={"collision_force": 0})})
    rig = Rig(numb).start().go(config.arm.home)
    rig.faults.set(["jam:shoulder_pan"])
    with pytest.raises(BlockedError, match=r"shoulder_pan is 2[34] deg from where it should be"):
        rig.go([1.5, *config.arm.home[1:]])
    rig.clock.sleep(3)
    assert rig.servos[0].status == 0


def test_many_small_steps_that_add_up_to_a_jump_are_refused(config):
    rig = Rig(config).start().go(config.arm.home)
    times = np.arange(1, 11) / 100
    way = rig.driver.arm.reference + np.outer(10 * times, np.eye(5)[0])
    with pytest.raises(BadInputError, match=r"shoulder_pan would jump 0\.65 rad"):
        rig.arm.stream(
            Trajectory(1 + np.append(0, times), np.vstack([rig.driver.arm.reference, way]))
        )
    rig.arm.stream(Trajectory(3 * times, way))


def steer(rig, change, frames=20):
    ticks = rig.driver.monitor.ticks() + change
    for _ in range(frames):
        rig.clock.sleep(0.03)
        rig.driver.steer(ticks, 0.03)


def test_a_steered_joint_that_is_held_up_stops_pushing_at_a_stop(config):
    rig = Rig(config.changed("arm", collision_force=0)).start().go(config.arm.home)
    rig.faults.set(["jam:shoulder_pan"])
    steer(rig, 600 * np.eye(6)[0])
    assert abs(rig.driver.monitor.duties()[0]) < 0.4
    assert rig.driver.limit == "contact"
    rig.driver.stop(StoppedError("stop"))
    rig.clock.sleep(1)
    assert abs(rig.driver.monitor.duties()[0]) < 0.1


def test_a_steered_joint_that_may_push_hard_stops_pushing_at_a_stop(config):
    rig = Rig(config.changed("arm", collision_force=0, contact_force=30))
    rig.start().go(config.arm.home)
    rig.faults.set(["jam:shoulder_pan"])
    steer(rig, 600 * np.eye(6)[0])
    assert abs(rig.driver.monitor.duties()[0]) > 0.6
    rig.driver.stop(StoppedError("stop"))
    rig.clock.sleep(1)
    assert abs(rig.driver.monitor.duties()[0]) < 0.1


def jaws_torque(rig):
    """What of the motor's gets through the gear, as the jaw closes."""
    motor, servo = -rig.twin.plant.data.joint("gripper").qfrc_applied[0], rig.servos[5]
    return max(0, motor - servo.dry_friction) / (1 + servo.load_friction)


@pytest.mark.parametrize("holding", [True, False])
def test_a_stop_in_a_stream_keeps_a_grip_and_halts_a_free_jaw(config, holding):
    rig = Rig(config, "ideal").start()
    rig.arm.grip(1.5)
    rig.faults.set(["obstruction"] * holding)
    steer(rig, -1000 * np.eye(6)[5], 60 if holding else 5)
    rig.driver.stop(StoppedError("stop"))
    jaw = rig.watch(1)[:, 5]
    assert jaws_torque(rig) == pytest.approx(config.arm.grip_effort * holding, abs=0.1)
    assert np.ptp(jaw) < 0.15


def test_the_gripper_stops_at_contact_and_holds_with_the_set_effort(config):
    rig = Rig(config, "ideal").start()
    rig.arm.grip(1.5)
    rig.faults.set(["obstruction"])
    assert rig.arm.grip(-0.17).stalled
    rig.clock.sleep(3)
    assert jaws_torque(rig) == pytest.approx(config.arm.grip_effort, rel=0.1)
    assert rig.servos[5].status == 0


@pytest.mark.parametrize(("configured", "asked"), [(0.45, 0.8), (0.8, None)])
def test_a_firm_grip_closes_with_its_torque_and_never_trips_lerobots_overload(
    config, configured, asked
):
    arm = config.arm.model_copy(update={"grip_effort": configured})
    config = config.model_copy(update={"arm": arm})
    rig, torques = Rig(config, "ideal").start(), []
    rig.arm.grip(1.5)
    rig.faults.set(["obstruction"])
    rig.driver.on_cycle = lambda: torques.append(jaws_torque(rig))
    rig.arm.grip(-0.17, asked)
    rig.clock.sleep(3)
    assert 0.7 < max(torques) < 1.1
    assert (rig.servos[5].status, rig.servos[5].get(sts.TORQUE_LIMIT)) == (0, 240)


@pytest.mark.parametrize("seed", [7000, 7012])
def test_a_shoulder_that_cannot_lift_the_arm_on_5_v_is_blamed_on_the_supply(config, seed):
    rig = Rig(config, "harsh", seed).start().go([0, 1.1, -1.15, 0.4, -1.5])
    with pytest.raises((BlockedError, ServoFaultError), match=r"too weak on \d\.\d V.*7\.4 V"):
        rig.go(config.arm.home)


def test_an_overload_left_by_another_program_is_cleared(config):
    rig = Rig(config, faults=["overload"])
    assert rig.servos[5].status == sts.Alarm.OVERLOAD
    rig.start().clock.sleep(0.3)
    assert rig.servos[5].status == 0
    rig.go(config.arm.home)


@pytest.mark.parametrize("seed", range(3))
def test_it_parks_before_it_lets_go(config, seed):
    rig = Rig(config, seed=seed).start().go(OUT)
    rig.arm.park()
    assert rig.torques() == [0] * 6
    path = rig.watch(2)
    assert rig.torques() == [0] * 6
    assert path[0][:5] == pytest.approx(config.arm.park, abs=0.25)
    tool = [load_model().tool_pose(q)[:3, 3] for q in (path[0], path[-1])]
    assert np.linalg.norm(tool[1] - tool[0]) < 0.03


def test_a_hot_arm_parks_rests_and_works_again(config):
    rig = Rig(config).start().go(OUT)
    rig.servos[1].temperature = 61
    rig.clock.sleep(0.5)
    with pytest.raises(ServoFaultError, match=r"shoulder_lift is hot.* cooled to 50 C"):
        rig.go(config.arm.home)
    rig.driver.halt(StoppedError("a client gives the arm back"))
    rig.clock.sleep(5)
    assert rig.torques() == [0] * 6
    assert rig.driver.joints()[:5] == pytest.approx(config.arm.park, abs=0.25)
    rig.servos[1].temperature = 49
    rig.clock.sleep(0.1)
    assert rig.go(OUT).torques() == [1] * 6


def test_stop_overrides_the_move_to_rest(config):
    rig = Rig(config).start().go(OUT)
    rig.servos[1].temperature = 61
    rig.clock.sleep(0.7)
    rig.driver.stop(StoppedError("stop"))
    assert np.ptp(rig.watch(3)[70:], axis=0).max() < 0.02
    assert rig.torques() == [1] * 6
    with pytest.raises(ServoFaultError, match="torque is still on"):
        rig.go(OUT)


def test_a_hot_arm_goes_on_to_park_after_its_bus_has_dropped_out(config):
    rig = Rig(config).start().go(OUT)
    rig.servos[1].temperature = 61
    rig.clock.sleep(0.5)
    rig.twin.bus.plugged_in = False
    rig.clock.sleep(0.5)
    assert not rig.driver.parking
    rig.twin.bus.plugged_in = True
    rig.clock.sleep(6)
    assert rig.torques() == [0] * 6


def test_an_arm_found_hot_keeps_its_torque_off(config):
    rig = Rig(config, faults=["overheat"]).start()
    rig.clock.sleep(1)
    assert rig.torques() == [0] * 6


def test_one_client_at_a_time_and_a_claim_lapses():
    arm = Ownership()
    token = arm.take("pick_place", 0.0)
    for intrusion in (lambda: arm.take("act", 0.1), lambda: arm.admit("", 0.1)):
        with pytest.raises(BusyError, match="in use by pick_place"):
            intrusion()
    arm.admit(token, 1.0)
    assert arm.lapsed(0.9 + LEASE) is None
    assert arm.lapsed(1.1 + LEASE) == "pick_place"
    with pytest.raises(StoppedError):
        arm.admit(token, 4.0)


def test_after_a_stop_a_stream_without_a_claim_must_pause():
    arm = Ownership()
    arm.stop(0.0)
    for time in np.arange(0.1, 2, 0.1):
        with pytest.raises(StoppedError, match="Send nothing"):
            arm.admit("", time)
    arm.admit("", 2.5)
