"""The API and the commands on a running graph, whose cameras have names of the user's own."""

import json
import math
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")

from geometry_msgs.msg import Point, PointStamped
from std_msgs.msg import Header
from twin_process import serving

import so101
from so101_bringup.graph.options import TwinOptions
from so101_bringup.graph.private import private_graph
from so101_core.errors import OutOfReachError
from so101_core.joints import is_folded
from so101_data.reader import Dataset
from so101_interfaces.action import MoveTool, PickPlace
from so101_interfaces.srv import LayThing
from so101_ros.calls import Action, Service

pytestmark = pytest.mark.ros
FIRST_MOVE = Path(__file__).resolve().parents[3] / "examples/first_move.py"
CAMERAS = "cameras: {hand: {role: wrist}, top: {role: fixed}}"


def log(*words):
    """Not on standard output, where a command's JSON goes."""
    print(*words, file=sys.stderr)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    fits = tmp_path_factory.mktemp("fits")
    (config := fits / "mine.yaml").write_text(CAMERAS)
    with private_graph(TwinOptions("ideal", 4), config, log, fits=fits) as (_, node):
        yield SimpleNamespace(node=node, fits=fits)


@pytest.fixture
def graph(running, monkeypatch):
    monkeypatch.setenv("ROS_DOMAIN_ID", str(running.node.context.get_domain_id()))
    return running


def verdict(graph):
    return json.loads(graph.node.trigger("twin", "twin/verdict"))


def stamped(x, y, z, frame="base_link"):
    return PointStamped(header=Header(frame_id=frame), point=Point(x=x, y=y, z=z))


def send(graph, kind, name, **fields):
    action = graph.node.run(lambda: Action(graph.node, kind, name, "pick_place"))
    return action.call(graph.node.wall, kind.Goal(**fields), 300)


def test_the_first_example_runs_on_the_graph_and_leaves_the_arm_parked(graph):
    script = FIRST_MOVE.read_text().replace("connect(sim=True)", "connect()")
    printed = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=300)
    assert np.fromstring(printed.strip("[]\n"), sep=" ") == pytest.approx(
        (0.22, 0.06, 0.12), abs=0.01
    )
    with so101.connect() as robot:
        assert is_folded(list(robot.joints().values()))


def test_the_api_sees_picks_and_places(graph):
    with so101.connect() as robot:
        assert robot.cameras == ("hand", "top")
        with pytest.raises(OutOfReachError):
            robot.move_to((0.7, 0, 0.1))
        robot.home()
        assert robot.image("hand").shape == (480, 640, 3)
        lay = graph.node.run(lambda: Service(graph.node, LayThing, "twin/lay", "twin"))
        nearer = LayThing.Request(thing="cube", x=0.2, y=-0.15)  # than at the edge of its reach
        assert lay.call(graph.node.wall, nearer, 30).outcome.name == "success"
        robot.sleep(1)
        (cube,) = robot.objects()
        robot.pick(cube)
        assert robot.close_gripper()
        robot.place((0.24, -0.08, 0))
        assert math.dist(robot.objects()[0].position[:2], (0.24, -0.08)) < 0.01
    assert (verdict(graph)["lifted"], verdict(graph)["violation"]) == (True, None)


def test_the_move_action_goes_to_a_point_and_refuses_bad_ones(graph):
    moved = send(graph, MoveTool, "move_tool", target=stamped(0.2, -0.05, 0.15), pitch=[0.8])
    reached = moved.position.x, moved.position.y, moved.position.z
    assert (moved.outcome.name, reached) == (
        "success",
        pytest.approx((0.2, -0.05, 0.15), abs=0.006),
    )
    for target, name in [
        (PointStamped(), "bad_input"),
        (stamped(0.2, 0.0, 0.1, "world"), "bad_input"),
        (stamped(math.inf, 0.0, 0.1), "bad_input"),
        (stamped(0.2, 0.0, -0.1), "out_of_reach"),
    ]:
        assert send(graph, MoveTool, "move_tool", target=target).outcome.name == name
    with so101.connect() as robot:
        assert robot.tool_position() == pytest.approx(reached, abs=0.003)


def test_the_pick_action_takes_from_a_source(graph):
    with so101.connect() as robot:
        robot.home()
        (cube,) = robot.objects()
    graph.node.trigger("twin", "twin/begin")
    result = send(graph, PickPlace, "pick_place", source=stamped(*cube.position))
    assert result.outcome.name == "success", result
    graph.node.time.sleep(0.5)
    assert (verdict(graph)["placed"], verdict(graph)["error_mm"] < 10) == (True, True)


def test_teleop_and_replay_borrow_the_arm_and_park_folds_it(graph, cli, tmp_path):
    out = tmp_path / "data"
    with serving(tmp_path / "leader", "--leader") as leader:
        taught = cli(
            "teleop", "--leader", leader, "--seconds", 2, "--out", out, "--task", "Wave", "--json"
        )
    assert (taught.status, taught.json.get("episodes")) == (0, 1), taught
    assert set(Dataset(out).cameras) == {"observation.images.hand", "observation.images.top"}
    played = cli("replay", out, "--json")
    assert played.status == 0, played
    assert cli("home").status == 0
    assert cli("park").status == 0
    with so101.connect() as robot:
        assert is_folded(list(robot.joints().values()))
    assert verdict(graph)["violation"] is None


@pytest.mark.slow
def test_characterize_borrows_the_arm_and_the_twins_operator(graph, cli, tmp_path):
    skips = [word for name in ("response", "heating", "grip", "check") for word in ("--skip", name)]
    run = cli("characterize", "--out", tmp_path / "out", *skips, "--json")
    assert (run.status, run.json["dynamics"]["weighed"]) == (0, True), run


@pytest.mark.slow
def test_align_borrows_the_arm_and_the_graph_takes_up_the_result(graph, cli):
    run = cli("align", "--json")
    assert (run.status, run.json.get("accepted")) == (0, True), run
    with so101.connect() as robot:
        robot.home()
        assert robot._session.workcell().aligned
