"""The sequence's use of the FreePlanner port, and the choice of MoveIt. Needs no MoveIt."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from harness.driven_twin import DrivenTwin
from so101.jobs import pick as wiring
from so101_bringup.graph.nodes import nodes
from so101_bringup.graph.options import GraphOptions, TwinOptions
from so101_core.errors import BadInputError, BlockedError, Code
from so101_core.kinematics import load_model
from so101_pick_place.own_planner import OwnPlanner
from so101_pick_place.task import PickPlace
from so101_ros.parts import Parts
from so101_sim.twin import Twin
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import sample_scenario

MOVEIT = GraphOptions(Path("bus"), TwinOptions(), parts=Parts(planner="moveit"))


class NotingPlanner(OwnPlanner):
    def __init__(self, config):
        super().__init__(load_model(), config)
        self.moves, self.refuses = [], False

    def plan(self, move):
        self.moves.append(move)
        if self.refuses:
            raise BlockedError("No path.")
        return super().plan(move)


@pytest.fixture
def planner(config, monkeypatch):
    planner = NotingPlanner(config)
    monkeypatch.setattr(
        wiring,
        "task_for",
        lambda ports, _source, _destination, enter: PickPlace(
            replace(ports, planner=planner), enter
        ),
    )
    return planner


@pytest.fixture
def twin(config):
    twin = Twin(config, sample_scenario(config, PROFILES["measured"], 3))
    yield twin
    twin.close()


def test_each_free_move_says_where_the_cube_is(planner, twin, config):
    assert DrivenTwin(twin, config).pick_place().code == Code.SUCCESS
    *_looks, hover, carry, home = planner.moves
    cube, plate = twin.scenario.cube, twin.scenario.plate
    assert hover.loose[:3, 3] == pytest.approx([cube.x, cube.y, 0.013], abs=0.02)
    assert home.loose[:3, 3] == pytest.approx([plate.x, plate.y, 0.02], abs=0.025)
    assert carry.held[:3, 3] == pytest.approx([-0.015, 0, 0], abs=0.01)
    assert (hover.held, carry.loose, home.held) == (None, None, None)
    assert (hover.jaw, hover.joint_offsets) == (config.pick.jaw_opening, None)
    assert np.abs(carry.joint_offsets).max() > 0.01
    assert home.joint_offsets == pytest.approx(carry.joint_offsets)
    assert home.goal == pytest.approx(config.arm.home)


def test_without_a_path_the_arm_holds_and_no_other_move_is_tried(planner, twin, config):
    planner.refuses = True
    lockstep = DrivenTwin(twin, config)
    report = lockstep.pick_place()
    lockstep.clock.sleep(0.5)
    assert (report.code, report.message, report.phases[-1]) == (Code.BLOCKED, "No path.", "hover")
    (hover,) = planner.moves
    assert lockstep.arm.joints()[:5] == pytest.approx(hover.start[:5], abs=0.03)


def install(prefix, *packages):
    index = prefix / "share/ament_index/resource_index/packages"
    index.mkdir(parents=True, exist_ok=True)
    for package in packages:
        (index / package).touch()


def test_missing_packages_are_named_and_with_them_the_node_joins_the_graph(tmp_path, monkeypatch):
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    monkeypatch.setenv("ROS_DISTRO", "jazzy")
    install(tmp_path, "moveit_kinematics", "moveit_simple_controller_manager")
    hint = "apt install ros-jazzy-moveit-py ros-jazzy-moveit-planners-ompl$"
    with pytest.raises(BadInputError, match=f"^planner:=moveit needs .*{hint}"):
        nodes(MOVEIT)
    install(tmp_path, "moveit_py", "moveit_planners_ompl")
    specs = {spec.name: spec for spec in nodes(MOVEIT)}
    assert specs["moveit"].module == "so101_moveit.ros.moveit_node"
    assert specs["pick_place"].parameters["planner"] == "moveit"
    assert "moveit" not in [spec.name for spec in nodes(replace(MOVEIT, parts=Parts()))]
