"""Moves away from a surface, against the twin's true fingertips."""

from contextlib import closing

import numpy as np
import pytest

from harness.driven_twin import DrivenTwin
from so101.jobs.pick import pick_ports
from so101_core import ik
from so101_core.alignment import Alignment, alignment_path, save_alignment
from so101_core.frames import UP
from so101_core.joints import GRIPPER
from so101_core.solids import Solid
from so101_eval.episode import Setup
from so101_pick_place.journal import Journal
from so101_pick_place.motion import PickMotion
from so101_pick_place.phases import placing
from so101_pick_place.phases.landing import land

POSES = [(0.2, 1.3, -1.4), (0.27, 1.5, -1), (0.36, 0.8, 0), (0.4, 0.4, 0), (0.34, 0.3, 0)]
ASIDE = Solid("box", np.array([0.2, 0.2, 0.0]), 0.0, 0.03, 0.03, 0.03)
MOVES = {
    "retreat": lambda motion: placing.retreat(motion, motion.arm.joints()[GRIPPER]),
    "lift": lambda motion: motion.move_by(0.04 * UP),
    "home": PickMotion.go_home,
    "home among things": lambda motion: motion.among((ASIDE,)).go_home(),
}


@pytest.mark.parametrize("move", MOVES)
def test_the_fingertips_do_not_dip_as_they_leave(config, tmp_path, move):
    """They begin 22 mm up, where neither the guard nor the table would hide a dip."""
    with closing(Setup(profile="ideal").twin(config, 4)) as twin:
        with closing(DrivenTwin(twin, config)) as first:
            identity = first.driver.calibration.identity
        save_alignment(Alignment(calibration=identity), alignment_path(tmp_path, identity))
        driven, heights, dips = DrivenTwin(twin, config, tmp_path), [], []
        motion = PickMotion(pick_ports(driven.session, driven.driver, driven.job, {}), Journal())
        model, paths = motion.model, motion.paths

        def watch():
            heights.append(twin.judge.tool_point()[2])
            twin.later(0.01, watch)

        watch()
        for reach, pitch, roll in POSES:
            point = model.pan_axis * (1, 1, 0) + (reach, 0, 0.022)
            target = ik.ToolTarget(point, pitch, model.level_roll + roll, np.zeros(3))
            low = ik.nearest(model, target, ik.Limits.of(model, 0.04))
            motion.follow(paths.free_move(motion.arm.joints(), paths.raised(low, 0.04)))
            land(motion, [low], 0.008)
            motion.clock.sleep(0.2)
            heights.clear()
            MOVES[move](motion)
            assert heights[-1] > heights[0] + 0.02
            dips.append(heights[0] - min(heights))
        assert max(dips) < 0.001, dips
