"""The driver against a block in its way, and under loads that are no collision."""

import numpy as np
import pytest
from test_driver import Rig

from so101_core.errors import CollisionError, StoppedError
from so101_core.job import JobClock
from so101_core.trajectory import Trajectory
from so101_hardware.driver.following import Following
from so101_sim.world import loads

LEFT, RIGHT = (np.array([pan, 0.1, 0.1, 0.6, -1.5]) for pan in (-0.5, 0.5))


@pytest.fixture
def blocked(config):
    """At LEFT, with a block halfway to RIGHT."""
    rig = Rig(config).start().go((LEFT + RIGHT) / 2)
    spot = loads.fingertips(rig.twin.plant)
    rig.go(LEFT).clock.sleep(0.4)
    loads.fix_cube(rig.twin.plant, spot)
    return rig


def assert_backed_off(rig):
    assert loads.contact_force(rig.twin.plant, "cube") == 0
    assert -0.4 < rig.twin.plant.true_joints()[0] < -0.08
    assert np.ptp(rig.watch(0.5), axis=0).max() < 0.03


def test_a_collision_is_answered_at_once_and_the_next_move_goes_ahead(blocked):
    rig, touched = blocked, 0
    motion = rig.driver.follow(rig.driver.paths.timed([LEFT, RIGHT], 0.5))
    motion.awaited = True
    while not (motion.done or rig.driver.arm.backing_off):
        rig.clock.sleep(0.01)
        touched += bool(touched or loads.contact_force(rig.twin.plant, "cube"))
    assert 0 < touched <= 10
    with pytest.raises(CollisionError, match=r"shoulder_pan met \d\.\d\d N\*m.*collision_force"):
        rig.go(RIGHT)  # It does not replace backing off.
    assert_backed_off(rig)
    assert rig.go(LEFT).arm.joints()[:5] == pytest.approx(LEFT, abs=0.05)


def test_a_stream_is_told_once(blocked):
    def stream():
        for goal in np.linspace(LEFT, RIGHT, 40):
            blocked.arm.stream(Trajectory(np.array([0.05]), goal[None]))
            blocked.clock.sleep(0.03)

    with pytest.raises(CollisionError):
        stream()
    assert_backed_off(blocked)
    blocked.go(LEFT)


def test_beneath_ros2_control_the_arm_backs_off_and_the_claim_is_told(blocked):
    following = Following(blocked.driver)
    for goal in np.linspace(blocked.driver.arm.reference, RIGHT, 150):
        following.offer(goal)
        blocked.clock.sleep(0.01)
    assert not following.in_step
    assert_backed_off(blocked)
    assert isinstance(blocked.driver.arm.untold_collision(), CollisionError)


def test_a_job_outlives_a_collision_but_not_a_stop(blocked):
    job = JobClock(blocked.clock)
    job.interrupt(CollisionError())
    with pytest.raises(CollisionError):
        job.check()
    job.check()
    for reason in (CollisionError(), StoppedError(), CollisionError()):
        job.interrupt(reason)
    for _ in range(2):
        with pytest.raises(StoppedError):
            job.check()


@pytest.mark.parametrize(("seed", "mass"), [(0, 0.1), (1, 0.1), (5, 0.02)])
def test_as_much_as_a_harsh_arm_can_lift_is_no_collision(config, seed, mass):
    """Rig 5's elbow has 60 % of its strength, and stalls at full duty under 40 g."""
    rig = Rig(config, "harsh", seed).start().go(config.arm.home)
    loads.hang(rig.twin.plant, mass)
    rig.clock.sleep(0.6)
    rig.go(LEFT).go(RIGHT).go(config.arm.home)


@pytest.mark.parametrize(("after", "is_collision"), [(0.05, False), (0.5, True)])
def test_a_downward_pull_is_a_weight_only_as_the_arm_sets_off(config, after, is_collision):
    low, high = (np.array([0.0, lift, -0.3, 0.6, -1.5]) for lift in (0.5, -0.9))
    rig = Rig(config).start().go(low)
    rig.clock.sleep(0.4)
    rig.driver.follow(rig.driver.paths.timed([low, high]))
    rig.clock.sleep(after)
    loads.hang(rig.twin.plant, 0.45)
    rig.clock.sleep(0.3)
    assert rig.driver.arm.backing_off == is_collision
