"""What the live page does to a twin, in the direct wiring."""

from contextlib import closing

import numpy as np
import pytest

from harness.driven_twin import DrivenTwin
from so101_core.alignment import Alignment, alignment_path, save_alignment
from so101_core.errors import BadInputError, BlockedError, CancelledError
from so101_eval.episode import Setup
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.joint_map import read_calibration
from so101_sim.servos.wire import MemoryLink
from so101_sim.world.laying import lay
from so101_web.commands import Reach, Turn
from so101_web.jog import SPEED, Jog


@pytest.fixture
def twin(config):
    with closing(Setup("ideal").twin(config, 3)) as made:
        yield made


def jog(twin, *targets, fits=None):
    wiring, waiting, speeds = DrivenTwin(twin, twin.config, fits), list(targets), []
    wiring.arm.follow(wiring.driver.paths.free_move(wiring.arm.joints(), wiring.driver.paths.home))

    def new():
        speeds.append(np.abs(twin.plant.data.qvel[:5]).max())
        return [waiting.pop(0)] if waiting else []

    wiring.clock.sleep(0.3)
    limits = wiring.driver.paths.model, twin.config.arm.speed
    message = Jog(wiring.arm, wiring.job, *limits, wiring.arm.joints()).run(new)
    assert max(speeds) < 1.3 * SPEED
    assert twin.verdict().violation is None
    return message, twin.plant.true_joints()


def test_the_tool_goes_where_it_is_dragged(twin):
    message, joints = jog(twin, Reach(do="reach", position=(0.2, 0.1, 0.12)))
    assert twin.arm.tool_pose(joints)[:3, 3] == pytest.approx((0.2, 0.1, 0.12), abs=0.003)
    assert message == "The arm holds its pose."


@pytest.mark.parametrize(
    "target", [Reach(do="reach", position=(0.2, 0.0, -0.3)), Turn(do="turn", joint=1, angle=9.0)]
)
def test_it_stops_short_of_the_table(twin, target, tmp_path):
    identity = read_calibration(ServoBus(MemoryLink(twin.bus))).identity  # as drawn, being ideal
    save_alignment(Alignment(calibration=identity), alignment_path(tmp_path, identity))
    message, _ = jog(twin, target, fits=tmp_path)
    assert "goes no farther" in message
    assert "table" in message


def test_a_joint_stops_short_of_its_end_and_only_the_newest_wish_counts(twin):
    said, joints = jog(twin, *(Turn(do="turn", joint=0, angle=angle) for angle in (-1.0, 50.0)))
    assert 0.05 < twin.arm.upper[0] - joints[0] < 0.12
    assert "shoulder_pan goes no farther than" in said


def test_a_point_out_of_reach_is_reported(twin):
    message, _ = jog(twin, Reach(do="reach", position=(0.3, 0.0, 0.7)))
    assert "reaches no nearer than" in message


def test_the_cube_can_be_laid_on_the_plate_wherever_that_was_laid(twin):
    for thing in ("Plate", "cube"):
        lay(twin, thing, 0.3, 0.1)
    twin.advance(0.5)
    assert twin.verdict().error_mm < 1
    assert twin.plant.data.body("cube").xpos[:2] == pytest.approx((0.3, 0.1), abs=0.001)


@pytest.mark.parametrize(
    ("thing", "x", "words"),
    [
        ("cup", 0.3, "cube or plate"),
        ("cube", np.nan, "metres"),
        ("cube", 1, "edge"),
        ("cube", 0.05, "base"),
    ],
)
def test_a_bad_place_changes_nothing(twin, thing, x, words):
    before = twin.scenario, twin.plant.data.qpos.tolist()
    with pytest.raises(BadInputError, match=words):
        lay(twin, thing, x, 0.0)
    assert (twin.scenario, twin.plant.data.qpos.tolist()) == before


def test_a_jog_of_the_pan_just_after_a_policy_keeps_the_height(config):
    with closing(Setup("measured").twin(config, 3)) as twin:
        wiring, heights = DrivenTwin(twin, twin.config), []
        driver, arm, waiting = wiring.driver, wiring.arm, [Turn(do="turn", joint=0, angle=0.2)]
        arm.follow(driver.paths.free_move(arm.joints(), np.array([0, 0.3, -0.3, 0.6, -1.5])))
        wiring.clock.sleep(0.3)
        driver.steer_by_policy(driver.cycle().goals, 0.03)
        wiring.clock.sleep(0.1)
        driver.halt(CancelledError("The policy has ended."))

        def new():
            heights.append(twin.arm.tool_pose(twin.plant.true_joints())[2, 3])
            return [waiting.pop()] if waiting else []

        Jog(
            arm, wiring.job, driver.paths.model, SPEED, arm.joints() + driver.tracking_errors()
        ).run(new)
        assert arm.joints()[0] == pytest.approx(0.2, abs=0.02)
        assert np.ptp(heights) < 0.003


def test_a_jaw_that_will_not_open_is_reported_and_stays_off_its_goal(twin):
    wiring, waiting = DrivenTwin(twin, twin.config), [Turn(do="turn", joint=5, angle=0.6)]
    twin.plant.servos[5].dry_friction = 10.0
    jogger = Jog(wiring.arm, wiring.job, wiring.driver.paths.model, SPEED, wiring.arm.joints())
    with pytest.raises(BlockedError, match=r"The jaw stops \d+ deg short of open"):
        jogger.run(lambda: [waiting.pop()] if waiting else [])
    wiring.driver.halt(CancelledError("The jog has ended."))
    assert wiring.driver.tracking_errors()[5] > 0.4
    wiring.arm.grip(wiring.model.lower[5])
    assert wiring.driver.tracking_errors()[5] == 0  # as for a jaw that holds something
