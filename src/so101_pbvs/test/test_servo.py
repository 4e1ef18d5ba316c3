"""The visual servo on an arm without dynamics, whose camera reports exact corners, late."""

import math

import numpy as np
import pytest

from so101_core import ik
from so101_core.errors import BlockedError, MisalignedError, OutOfReachError, TagsLostError
from so101_core.frames import apply, from_rpy, inverse, transform
from so101_core.history import JointHistory
from so101_core.kinematics import load_model
from so101_core.layout import cube_tags, square_corners
from so101_core.ports import Tag, TagFrame
from so101_core.workcell import Workcell
from so101_pbvs.servo import VisualServo

MODEL = load_model()
MATRIX = np.array([[552, 0, 319.5], [0, 552, 239.5], [0, 0, 1]])
CUBE = from_rpy((0.25, 0.05, 0.0126), (0, 0, 1.9))
BETWEEN_JAWS = np.array([-0.025, 0, -0.002])
WRONG_ZEROS = np.radians([4, -3, 4, -4, 5])


class FakeRig:
    """The clock, the arm and the camera. True joints are the measured ones plus `zeros`."""

    def __init__(self, config, zeros=0.0, cube=CUBE, delay=0.08):
        self.config, self.zeros, self.cube, self.delay = config, zeros, cube, delay
        self.sees = lambda _tag: True
        self.may_go_to = lambda _q: True
        self.time, self.history, self.motion, self.path = 1.0, JointHistory(), None, []
        self.grasp = MODEL.tool_pose(self._reaching(0, 90))
        self.q = np.append(self._reaching(0.075, 80, back=0.025), 0.6)
        self.history.add(self.time, self.q)

    def _reaching(self, above, pitch_deg, back=0.0):
        position, q = CUBE[:3, 3] + (-back, 0, above), np.array([0, 0, 0, 0, MODEL.level_roll])
        for _ in range(3):
            target = ik.ToolTarget(position, math.radians(pitch_deg), q[4], BETWEEN_JAWS)
            q = ik.nearest(MODEL, target, ik.Limits.of(MODEL))
            q[4] = MODEL.roll_toward(q, CUBE[:3, 0])
        return q

    def now(self):
        return self.time

    def spent(self, _work):
        self.sleep(0.01)

    def sleep(self, seconds):
        for _ in range(math.ceil(seconds / 0.01 - 1e-6)):
            self.time += 0.01
            if self.motion is not None:
                q = np.append(self.motion[1].at(self.time - self.motion[0]), 0.6)
                self.q = q if self.may_go_to(q) else self.q
            self.history.add(self.time, self.q)
            self.path.append((self.q, self.error()))

    def joints(self):
        return self.q

    def joints_at(self, time):
        return self.history.at(time)

    def stream(self, trajectory):
        self.motion = self.time, trajectory.starting_from(self.q[:5], np.zeros(5))

    def follow(self, trajectory):
        self.stream(trajectory)
        self.sleep(trajectory.duration)

    def next_tags(self, after):
        while (exposed := math.floor((self.time - self.delay) * 30) / 30) + 0.015 <= after:
            self.sleep(0.01)
        camera = MODEL.camera_pose(self.history.at(exposed)[:5] + self.zeros)
        tags = []
        for tag, cube_from_tag in cube_tags(self.config.cube).items():
            pose = inverse(camera) @ self.cube @ cube_from_tag
            rays = square_corners(pose, self.config.cube.tag_size) @ MATRIX.T
            corners = rays[:, :2] / rays[:, 2:]
            facing = pose[:3, 2] @ pose[:3, 3] < -0.3 * np.linalg.norm(pose[:3, 3])
            if facing and np.all(np.abs(corners - (320, 240)) < (320, 240)) and self.sees(tag):
                tags.append(Tag(tag, corners))
        return TagFrame(exposed + 0.015, tuple(tags), MATRIX)

    def error(self):
        """From the point between the true jaws to the true cube, in the tool's frame."""
        tool = MODEL.tool_pose(self.q[:5] + self.zeros)
        return apply(inverse(tool), self.cube[:3, 3]) - BETWEEN_JAWS

    def miss_mm(self):
        return 1e3 * np.linalg.norm(self.error())

    def servo(self, shift=(0, 0, 0)):
        self.progress = []
        servo = VisualServo(Workcell(self.config), self, self, self, self.progress.append)
        return servo.servo_to_grasp(transform(shift) @ CUBE, transform(shift) @ self.grasp)


@pytest.mark.parametrize("delay", [0.02, 0.15])
@pytest.mark.parametrize("sign", [1, -1])
def test_wrong_zeros_are_corrected_however_late_the_pictures(config, sign, delay):
    rig = FakeRig(config, sign * WRONG_ZEROS, delay=delay)
    target = ik.ToolTarget(CUBE[:3, 3], math.pi / 2, rig.q[4], BETWEEN_JAWS)
    blind = ik.solve(MODEL, target, ik.Limits.of(MODEL)) + rig.zeros
    assert math.dist(apply(MODEL.tool_pose(blind), BETWEEN_JAWS), CUBE[:3, 3]) > 0.015
    rig.servo()
    assert rig.miss_mm() < 3
    assert MODEL.tool_pose(rig.q[:5] + rig.zeros)[:3, 0] @ CUBE[:3, 0] > math.cos(0.03)
    assert rig.time < 5


def test_the_jaws_line_up_before_they_pass_the_cubes_top_and_keep_to_their_speed(config):
    rig = FakeRig(config, WRONG_ZEROS)
    rig.servo()
    joints, errors = map(np.array, zip(*rig.path, strict=True))
    assert np.linalg.norm(errors[errors[:, 2] < 0.02, :2], axis=1).max() < 0.005
    assert np.linalg.norm(errors[10:] - errors[:-10], axis=1).max() / 0.1 < 1.5 * config.pbvs.speed
    assert np.abs(np.diff(joints, axis=0)).max() / 0.01 < config.arm.speed


def test_the_descent_learns_offsets_that_halve_the_error_elsewhere(config):
    rig = FakeRig(config, WRONG_ZEROS)
    offsets, elsewhere = rig.servo().joint_offsets, rig.q[:5] + np.array([0.8, 0.2, -0.3, 0, 0])
    true, plain, learned = (
        MODEL.tool_pose(elsewhere + shift)[:3, 3] for shift in (WRONG_ZEROS, 0, offsets)
    )
    assert math.dist(learned, true) < 0.5 * math.dist(plain, true)


def test_a_cube_that_was_moved_is_searched_for_and_teaches_nothing_about_the_zeros(config):
    rig = FakeRig(config, cube=transform((-0.02, 0.1, 0)) @ CUBE)
    assert not rig.next_tags(0).tags
    arrival = rig.servo()
    assert rig.miss_mm() < 2
    assert arrival.cube[:3, 3] == pytest.approx(rig.cube[:3, 3], abs=0.001)
    assert not arrival.joint_offsets.any()


def test_a_cube_that_slides_during_the_descent_is_followed_and_teaches_nothing(config):
    rig = FakeRig(config)

    def slide(_tag):
        rig.cube = transform((0, 0.03 * np.clip((rig.time - 1.3) / 0.1, 0, 1), 0)) @ CUBE
        return True

    rig.sees = slide
    offsets = rig.servo().joint_offsets
    assert rig.miss_mm() < 2
    assert np.degrees(np.abs(offsets).max()) < 0.3


def test_tags_that_hide_behind_the_jaws_at_the_end_do_not_stop_the_descent(config):
    rig = FakeRig(config, WRONG_ZEROS)
    rig.sees = lambda _tag: rig.miss_mm() > 25
    rig.servo()
    assert rig.miss_mm() < 6
    assert rig.progress[0].tags_visible
    assert not rig.progress[-1].tags_visible


@pytest.mark.parametrize("gap", [0.4, 1.5])
def test_the_jaws_keep_back_while_tags_vanish_far_out_and_then_go_on(config, gap):
    rig = FakeRig(config, WRONG_ZEROS)
    rig.sees = lambda _tag: not 1.1 < rig.time < 1.1 + gap
    rig.servo()
    assert min(error[2] for _, error in rig.path[: round((0.1 + gap) / 0.01)]) > 0.04
    assert rig.miss_mm() < 3


@pytest.mark.parametrize(("until", "verb"), [(0, "cannot find"), (1.1, "lost")])
def test_tags_that_stay_away_end_the_descent_above_the_cube(config, until, verb):
    rig = FakeRig(config)
    rig.sees = lambda _tag: rig.time < until
    with pytest.raises(
        TagsLostError, match=f"wrist camera {verb} the cube's tags. Check its focus"
    ):
        rig.servo()
    assert min(error[2] for _, error in rig.path) > 0.04


def test_an_obstacle_is_reported_with_the_distance_left(config):
    rig = FakeRig(config)
    rig.may_go_to = lambda q: apply(MODEL.tool_pose(q), BETWEEN_JAWS)[2] > CUBE[2, 3] + 0.02
    with pytest.raises(BlockedError, match=r"Something holds the jaws 2\d mm from the grasp"):
        rig.servo()


def test_a_descent_that_runs_out_of_time_names_the_setting(config):
    slow = config.pbvs.model_copy(update={"speed": 0.02, "timeout": 2})
    with pytest.raises(OutOfReachError, match=r"after 2 s.*pbvs\.timeout"):
        FakeRig(config.model_copy(update={"pbvs": slow})).servo()


def test_a_cube_that_the_camera_sees_beyond_reach_is_out_of_reach(config):
    rig = FakeRig(config, cube=transform((0, 0, -0.4)) @ CUBE)
    rig.cube[:2, 3] += (-0.1, 0)
    with pytest.raises(OutOfReachError, match=r"The jaws get no nearer than \d+ mm to what"):
        rig.servo((-0.1, 0, -0.4))


def test_a_cube_that_is_seen_far_from_where_it_was_expected_stops_the_descent(config):
    rig = FakeRig(config, cube=transform((-0.03, 0, -0.13)) @ CUBE)
    start = rig.q.copy()
    with pytest.raises(MisalignedError, match=r"13\d mm and \d deg .* did not descend"):
        rig.servo()
    assert rig.q == pytest.approx(start)
