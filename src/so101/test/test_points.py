"""Picks at given points and heights, and of a type of object that a user has added."""

import math
import runpy
from pathlib import Path

import pytest

import so101
from so101_core.alignment import Alignment, alignment_path, save_alignment
from so101_core.errors import EmptyGraspError, MisplacedError, NoCubeError
from so101_pick_place.objects import registry
from so101_sim.folders import twin_fits
from so101_sim.world.laying import lay
from so101_sim.world.scene_mjcf import OBSTACLE

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
TARGET = (0.24, -0.08)
BLOCK_TOP = 0.045


def connect(folder, cameras="{}"):
    """An ideal twin is as its URDF says, so an alignment that changes nothing is right."""
    (config := folder / "mine.yaml").write_text(f"cameras: {cameras}")
    options = {"sim": True, "profile": "ideal", "seed": 4, "config": config}
    with so101.connect(**options) as robot:
        identity = robot._session.driver[0].calibration.identity
    (fits := twin_fits("ideal", 4)).mkdir(parents=True, exist_ok=True)
    save_alignment(Alignment(calibration=identity), alignment_path(fits, identity))
    return so101.connect(**options)


def raise_a_block(twin):
    half = twin.plant.model.geom(OBSTACLE).size[2]
    twin.plant.data.mocap_pos[0] = (*TARGET, BLOCK_TOP - half)


def test_without_cameras_a_thing_goes_from_a_point_onto_a_block_and_back(tmp_path):
    with connect(tmp_path, "{wrist: none, overhead: none}") as robot:
        twin = robot._session.twin
        cube = twin.plant.data.body("cube")
        lay(twin, "cube", 0.26, 0.05)
        twin.plant.data.joint("cube").qpos[3:] = (1, 0, 0, 0)  # square to the arm
        robot.sleep(0.2)
        start = cube.xpos.copy()
        raise_a_block(twin)
        robot.pick(start)
        assert "No camera could check" in robot.place((*TARGET, BLOCK_TOP))
        assert math.dist(cube.xpos, (*TARGET, BLOCK_TOP + 0.015)) < 0.008
        robot.pick((*TARGET, BLOCK_TOP + 0.015))
        robot.place((*start[:2], 0))
        assert math.dist(cube.xpos, start) < 0.008
        assert twin.verdict().peak_force_n < 10


def test_a_point_with_nothing_at_it_is_an_empty_grasp_and_is_not_tried_again(tmp_path):
    with connect(tmp_path) as robot:
        began = robot._session.time.now()
        with pytest.raises(EmptyGraspError, match="closed on nothing"):
            robot.pick((*TARGET, 0))
        assert robot._session.time.now() - began < 9
        assert robot._session.twin.verdict().peak_force_n < 5


@pytest.mark.parametrize("aligned", [True, False])
def test_the_cube_on_a_block_is_checked_and_one_that_fell_is_no_success(tmp_path, aligned):
    with (
        connect(tmp_path) if aligned else so101.connect(sim=True, profile="ideal", seed=4) as robot
    ):
        robot.pick("cube")
        with pytest.raises(MisplacedError, match=r"lies 4\d mm below the target"):
            robot.place((0.22, 0.1, BLOCK_TOP))
        twin = robot._session.twin
        raise_a_block(twin)
        robot.pick(robot.objects()[0])
        assert "mm from the target" in robot.place((*TARGET, BLOCK_TOP))
        assert math.dist(twin.plant.data.body("cube").xpos, (*TARGET, BLOCK_TOP + 0.015)) < 0.006


def test_a_type_of_the_users_is_listed_picked_and_checked(tmp_path, monkeypatch):
    red_block = runpy.run_path(str(EXAMPLES / "red_block.py"))["RedBlock"]
    monkeypatch.setattr(registry, "OBJECT_TYPES", [*registry.OBJECT_TYPES, red_block])
    with connect(tmp_path) as robot:
        twin = robot._session.twin
        with pytest.raises(NoCubeError, match="sees no red block"):
            robot.pick("red block")
        model = twin.plant.model
        model.geom_group[model.geom_bodyid == model.body("cube").id] = 5  # hides the tags
        model.geom("cube").group, model.geom("cube").rgba = 0, (0.8, 0.05, 0.05, 1)
        robot.sleep(0.3)
        (block,) = robot.objects()
        assert block.label == "red block"
        assert math.dist(block.position, twin.plant.data.body("cube").xpos) < 0.005
        robot.pick("red block")
        with pytest.raises(MisplacedError, match=r"4\d mm below the target"):
            robot.place((0.22, 0.1, BLOCK_TOP))
        robot.pick("red block")
        assert robot.place("plate").startswith("The red block lies")
        robot.sleep(0.5)
        assert (twin.verdict().placed, twin.verdict().error_mm < 10) == (True, True)
