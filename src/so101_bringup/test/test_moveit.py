"""Real MoveIt: the node alone, and a pick on the twin around a box that blocks the carry."""

import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from scipy.optimize import lsq_linear

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")
pytest.importorskip("moveit.planning", reason="needs moveit_py: apt install ros-jazzy-moveit-py")

from graph_scenarios import verdict
from moveit_msgs.msg import CollisionObject, PlanningScene, PlanningSceneComponents
from moveit_msgs.srv import GetPlanningScene
from sensor_msgs.msg import JointState
from shape_msgs.msg import SolidPrimitive

from harness.driven_twin import DrivenTwin
from so101.ros.client import connected
from so101_bringup.graph.options import TwinOptions
from so101_bringup.graph.private import private_domain, private_graph
from so101_core import ik
from so101_core.errors import BadInputError, BlockedError, Code
from so101_core.frames import BASE_FRAME, inverse, transform
from so101_core.job import JobClock, wait_for
from so101_core.kinematics import load_model
from so101_core.paths import PathPlanner
from so101_core.ports import FreeMove
from so101_interfaces.srv import PlanFreeMove
from so101_pick_place.ros.moveit_planner import PLAN_SERVICE, MoveItPlanner
from so101_ros.calls import Service, call_until_answered
from so101_ros.convert import pose_msg
from so101_ros.namespaces import OWN_TOPICS
from so101_ros.parts import Parts
from so101_sim.twin import Twin
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import sample_scenario

pytestmark = pytest.mark.ros

MODEL = load_model()
SEED = 16  # its cube and plate lie on opposite sides
IN_JAWS = transform((-0.015, 0, 0))
NODE = [sys.executable, "-m", "so101_moveit.ros.moveit_node", "--ros-args", "-r", "__ns:=/left"]
NODE += [word for old, new in OWN_TOPICS.items() for word in ("-r", f"{old}:={new}")]


class Obstacles:
    def __init__(self, client):
        self.client = client
        self.objects = client.create_publisher(CollisionObject, "collision_object", 10)
        self.scenes = client.create_publisher(PlanningScene, "planning_scene", 10)
        self.service = client.create_client(GetPlanningScene, "get_planning_scene")
        self.until(self.service.service_is_ready)
        self.until(self.objects.get_subscription_count)

    def until(self, probe):
        assert wait_for(self.client.wall, lambda: probe() or None, 60)

    def names(self):
        wanted = PlanningSceneComponents(components=PlanningSceneComponents.WORLD_OBJECT_NAMES)
        request = GetPlanningScene.Request(components=wanted)
        scene = call_until_answered(self.client.wall, "moveit", self.service, request, 30).scene
        return {item.id for item in scene.world.collision_objects}

    def add(self, name, centre, size, whole_scene=False):
        box = CollisionObject(
            id=name,
            pose=pose_msg(transform(centre)),
            primitives=[SolidPrimitive(type=SolidPrimitive.BOX, dimensions=size)],
            primitive_poses=[pose_msg(np.eye(4))],
        )
        box.header.frame_id = BASE_FRAME
        scene = PlanningScene()
        scene.world.collision_objects = [box]
        self.scenes.publish(scene) if whole_scene else self.objects.publish(box)
        self.until(lambda: name in self.names())

    def remove(self, name):
        self.objects.publish(CollisionObject(id=name, operation=CollisionObject.REMOVE))
        self.until(lambda: name not in self.names())


def clearance(poses, centre, size, held=None):
    """The least distance of the arm's boxes from a box, worked out without MoveIt."""
    parts = [
        (link.name, box.link_from_box, box.half_size)
        for link in MODEL.description.links.values()
        for box in link.boxes
    ]
    if held is not None:
        parts.append(("gripper_frame_link", held, np.full(3, 0.015)))
    least, half = np.inf, np.array(size) / 2
    for q in poses:
        bodies = MODEL.bodies(q)
        for link, link_from_box, extent in parts:
            body, mount = MODEL.mounts[link]
            pose = bodies[body] @ mount @ link_from_box
            apart = centre - pose[:3, 3]
            bound = np.linalg.norm(np.maximum(np.abs(apart) - half, 0)) - np.linalg.norm(extent)
            if bound < least:
                limits = np.append(extent, half)
                both = np.hstack([pose[:3, :3], -np.eye(3)])
                nearest = lsq_linear(both, apart, (-limits, limits), method="bvls")
                least = min(least, np.linalg.norm(nearest.fun))
            if least < 1e-6:
                return 0.0
    return least


def pointing_down(x, y, z, jaw=0.3):
    target = ik.ToolTarget(np.array([x, y, z]), np.pi / 2, MODEL.level_roll, np.zeros(3))
    return np.append(ik.solve(MODEL, target, ik.Limits.of(MODEL)), jaw)


def driven(trajectory, jaw):
    return [np.append(trajectory.at(t), jaw) for t in np.arange(0, trajectory.duration, 0.02)]


LEFT, RIGHT = pointing_down(0.2, 0.14, 0.06), pointing_down(0.2, -0.14, 0.06)
POST = (0.25, 0.0, 0.05), (0.08, 0.03, 0.1)


@pytest.fixture(scope="module")
def node():
    with private_domain() as domain:
        process = subprocess.Popen(NODE, env=os.environ | {"ROS_DOMAIN_ID": str(domain)})

        def alive():
            assert process.poll() is None

        try:
            with connected("left", domain, watch=alive) as client:
                service = Service(client, PlanFreeMove, PLAN_SERVICE, "moveit")
                yield MoveItPlanner(service, JobClock(client.wall)), Obstacles(client)
            process.send_signal(signal.SIGTERM)
            assert process.wait(20) == 0
        finally:
            process.kill()
            process.wait()


@pytest.fixture
def planner(node):
    return node[0]


@pytest.fixture
def obstacles(node):
    yield node[1]
    for name in node[1].names() - {"so101_table"}:
        node[1].remove(name)


def test_the_table_is_there_and_every_name_follows_the_namespace(obstacles):
    obstacles.until(lambda: obstacles.names() == {"so101_table"})
    client = obstacles.client
    found = client.get_topic_names_and_types() + client.get_service_names_and_types()
    outside = {name for name, _ in found if not name.startswith("/left/")}
    assert outside <= {"/rosout", "/parameter_events"}


@pytest.mark.parametrize("offsets", [np.zeros(5), np.radians([5, 5, 5, -5, 5])])
def test_the_true_arm_and_its_cube_keep_clear_within_the_limits(
    planner, obstacles, config, offsets
):
    obstacles.add("post", *POST)
    start, goal = (q - np.append(offsets, 0) for q in (LEFT, RIGHT))
    trajectory = planner.plan(FreeMove(start, goal[:5], offsets, IN_JAWS))
    true = [q + np.append(offsets, 0) for q in driven(trajectory, start[5])]
    assert clearance(np.linspace(LEFT, RIGHT, 30), *POST) == 0
    assert clearance(true, *POST, IN_JAWS) > 0.012
    assert trajectory.positions[[0, -1]] == pytest.approx(np.array([start, goal])[:, :5])
    assert np.abs(trajectory.velocities).max() <= config.arm.speed * 1.02
    changes = np.diff(trajectory.velocities, axis=0) / np.diff(trajectory.times)[:, None]
    assert np.abs(changes).max() <= config.arm.acceleration * 1.1


@pytest.mark.parametrize("pose", ["parked", "beyond the stops", "pressed on the table"])
def test_an_awkward_start_still_plans(planner, config, pose):
    start = {
        "parked": np.array([*config.arm.park, 0]),
        "beyond the stops": np.array([0, -1.79, 1.72, -1.7, 0, -0.2]),
        "pressed on the table": pointing_down(0.2, 0.1, -0.005),
    }[pose]
    trajectory = planner.plan(FreeMove(start, RIGHT[:5]))
    assert trajectory.positions[[0, -1]] == pytest.approx(np.array([start, RIGHT])[:, :5])
    assert np.all(trajectory.positions >= np.minimum(MODEL.lower, start)[:5] - 1e-6)
    assert np.all(trajectory.positions <= np.maximum(MODEL.upper, start)[:5] + 1e-6)
    lowest = PathPlanner(MODEL, config).collisions.lowest
    heights = [lowest(q)[0] for q in driven(trajectory, start[5])]
    assert min(heights) >= min(heights[0], 0.03) - 0.002


def test_the_jaws_back_away_from_the_cube_they_have_let_go(planner):
    start = pointing_down(0.22, 0.0, 0.012, jaw=0.6)
    cube = MODEL.tool_pose(start) @ transform((-0.021, 0, 0))
    trajectory = planner.plan(FreeMove(start, RIGHT[:5], loose=cube))
    assert clearance(driven(trajectory, 0.6), cube[:3, 3], (0.03,) * 3) > 0.002


def test_a_whole_scene_may_be_sent(planner, obstacles):
    obstacles.add("post", *POST, whole_scene=True)
    trajectory = planner.plan(FreeMove(LEFT, RIGHT[:5]))
    assert clearance(driven(trajectory, LEFT[5]), *POST) > 0.012


@pytest.mark.parametrize(
    ("centre", "size", "words"),
    [
        ((0.2, -0.14, 0.06), (0.04,) * 3, "the goal is in an obstacle"),
        ((0.2, 0.14, 0.06), (0.04,) * 3, "the arm is inside an obstacle"),
        ((0.43, 0.0, 0.4), (0.6, 0.01, 0.8), None),
    ],
)
def test_no_path_has_a_reason(planner, obstacles, centre, size, words):
    obstacles.add("crate", centre, size)
    if words is None:  # no way over the wall, nor behind it
        obstacles.add("lid", (0, 0, 0.33), (1.0, 1.0, 0.01))
        obstacles.add("back", (-0.1, 0, 0.2), (0.01, 1.0, 0.4))
    with pytest.raises(BlockedError, match=f"{words or 'no way around'}.*crate.*Move the obs"):
        planner.plan(FreeMove(LEFT, RIGHT[:5]))


def test_a_goal_beyond_the_limits_is_refused(planner):
    with pytest.raises(BadInputError, match=r"elbow_flex cannot go to 2\.500 rad"):
        planner.plan(FreeMove(LEFT, np.array([0, 0, 2.5, 0, 0])))


@pytest.mark.parametrize("how", ["interrupted", "orphaned"])
def test_the_node_ends_with_status_0(ros_domain, how):
    gone = {"SO101_SUPERVISOR": "0"} if how == "orphaned" else {}
    with subprocess.Popen(NODE, env=os.environ | gone, stderr=subprocess.PIPE, text=True) as node:
        try:
            if how == "interrupted":  # while MoveIt starts, with rclcpp's handlers in place
                next(line for line in node.stderr if "Initialize rclcpp" in line)
                node.send_signal(signal.SIGINT)
            node.communicate(timeout=60)
            assert node.returncode == 0
        finally:
            node.kill()


def blocking_box(scenario):
    """Between the cube and the plate, in base_link as the base truly sits."""
    base_from_world = inverse(scenario.rig.base.matrix())
    ends = [(base_from_world @ (s.x, s.y, 0, 1))[:3] for s in (scenario.cube, scenario.plate)]
    pan, reach = (np.mean([f(end) for end in ends]) for f in (MODEL.pan_toward, MODEL.reach))
    x, y, _ = MODEL.pan_axis + reach * MODEL.outward(pan)
    return (x, y, 0.07), (0.05, 0.05, 0.14)


def true_joints(scenario, measured):
    zeros = np.radians(scenario.rig.zero_error_deg + scenario.conditions.zero_drift_deg)
    return [np.array(q) - zeros for q in measured]


def test_our_own_carry_would_pass_through_the_box(config):
    scenario = sample_scenario(config, PROFILES["ideal"], SEED)
    twin, phases, carry = Twin(config, scenario), [], []
    wiring = DrivenTwin(twin, config)
    sleep = wiring.clock.sleep

    def noting_sleep(seconds):
        sleep(seconds)
        if phases[-1:] == ["carry"]:
            carry.append(wiring.driver.history.latest()[1])

    wiring.clock.sleep = noting_sleep
    try:
        assert wiring.pick_place(on_phase=phases.append).code == Code.SUCCESS
    finally:
        twin.close()
    assert clearance(true_joints(scenario, carry), *blocking_box(scenario)) == 0


def test_moveit_carries_the_cube_around_the_box(config):
    scenario = sample_scenario(config, PROFILES["ideal"], SEED)
    box, states, entered = blocking_box(scenario), [], {}
    parts = Parts(planner="moveit")
    with private_graph(TwinOptions("ideal", SEED), None, print, "left", parts) as (_, client):
        client.create_subscription(JointState, "joint_states", states.append, 1000)
        obstacles = Obstacles(client)
        client.trigger("servo_driver", "home", 60)

        obstacles.add("lid", (scenario.cube.x, scenario.cube.y, 0.1), (0.1, 0.1, 0.01))
        first, refused = len(states), client.pick_place()
        client.time.sleep(0.5)
        assert (refused.code, refused.phases[-1]) == (Code.BLOCKED, "hover"), refused
        assert "obstacles: lid" in refused.message
        assert np.ptp([state.position[:5] for state in states[first:]], axis=0).max() < 0.02
        obstacles.remove("lid")

        obstacles.add("box", *box)
        client.trigger("twin", "twin/begin")
        began = time.monotonic()
        report = client.pick_place(on_phase=lambda phase: entered.update({phase: len(states)}))
        wall = time.monotonic() - began
        client.time.sleep(0.5)
        truth = verdict(client)
    assert report.code == Code.SUCCESS, report
    assert (truth.placed, truth.violation) == (True, None)
    path = true_joints(scenario, [state.position for state in states])
    whole = clearance(path[entered["hover"] :], *box)
    carry = clearance(path[entered["carry"] : entered["lower"]], *box, IN_JAWS)
    print(
        f"Clearance {carry * 1e3:.0f} mm in the carry, {whole * 1e3:.0f} mm in all; "
        f"{truth.error_mm:.1f} mm off; {report.duration_s:.1f} s simulated, {wall:.0f} s wall"
    )
    assert min(whole, carry) > 0
