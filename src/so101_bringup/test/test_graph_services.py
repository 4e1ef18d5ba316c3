"""What a graph offers besides picks, on a twin whose three cameras have names of the user's own."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped
from rcl_interfaces.srv import GetParameters, SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage

from so101_bringup.graph.nodes import nodes
from so101_bringup.graph.options import GraphOptions, TwinOptions
from so101_bringup.graph.private import private_graph
from so101_core import frames
from so101_core.alignment import Alignment, alignment_path, save_alignment
from so101_core.errors import CancelledError, StoppedError
from so101_core.job import JobClock, wait_for
from so101_core.operator import OperatorRequest
from so101_core.trajectory import Trajectory
from so101_diagnostics.ros.doctor_client import diagnose_in_graph
from so101_hardware.bus.link import SerialLink
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.driver.driver import PERIOD, Driver
from so101_hardware.ros.state_publisher import States
from so101_interfaces.srv import ClaimArm
from so101_ros import convert
from so101_ros.alignment import LATCHED, AlignmentFeed
from so101_ros.arm import ArmClient
from so101_ros.calls import Service
from so101_ros.feed import Feed, ImageFeed
from so101_ros.feeds import RosSceneSource, scene_feed
from so101_sim.ros.operator_client import TwinOperator

pytestmark = pytest.mark.ros
CAMERAS = "cameras: {hand: {role: wrist}, top: {role: fixed}, side: {role: fixed}}"


def call(node, kind, service, **fields):
    server = "twin" if service.startswith("twin/") else "servo_driver"
    client = node.run(lambda: Service(node, kind, service, server))
    return client.call(node.wall, kind.Request(**fields), 120)


def inject(node, faults):
    parameter = Parameter("faults", value=faults).to_parameter_msg()
    reply = call(node, SetParameters, "twin/set_parameters", parameters=[parameter])
    assert reply.results[0].successful


def home(node):
    reply = call(node, Trigger, "home")
    assert reply.success, reply.message


def latest(node, feed):
    with feed.listening():
        return wait_for(node.time, lambda: feed.latest, 5)


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    fits = tmp_path_factory.mktemp("fits")
    (config := fits / "mine.yaml").write_text(CAMERAS)
    with private_graph(TwinOptions(), config, print, fits=fits) as (_, node):
        arm, alignment = node.run(lambda: (ArmClient(node), AlignmentFeed(node)))
        reply = call(node, GetParameters, "servo_driver/get_parameters", names=["port"])
        port = reply.values[0].string_value
        home(node)
        yield SimpleNamespace(node=node, arm=arm, alignment=alignment, fits=fits, port=port)


def subscribers(node, topic):
    found = {info.node_name for info in node.get_subscriptions_info_by_topic(topic)}
    return found - {node.get_name(), "robot_state_publisher"}


def assert_idle(node):
    wanted = {
        "/joint_states": set(),
        "/servo_states": {"diagnostics"},
        "/clock": {"servo_driver", "diagnostics", "pick_place"},
        "/top_camera/camera_info": {"diagnostics"},
        "/top_camera/image_raw": set(),
    }

    def found():
        return {topic: subscribers(node, topic) for topic in wanted}

    wait_for(node.wall, lambda: found() == wanted or None, 20)
    assert found() == wanted


def test_the_node_list_has_a_detector_for_each_camera_that_reads_tags(tmp_path):
    def detectors(text):
        (config := tmp_path / "mine.yaml").write_text(text)
        specs = nodes(GraphOptions(tmp_path / "bus", config=config))
        return [spec.name for spec in specs if spec.name.endswith("tag_detector")]

    assert detectors(CAMERAS) == ["hand_tag_detector", "top_tag_detector"]
    assert detectors("cameras: {wrist: none}") == ["overhead_tag_detector"]
    assert detectors("cameras: {wrist: none, overhead: none}") == []


def test_nodes_wake_for_a_subscriber_and_fall_idle_again(graph):
    node = graph.node
    assert_idle(node)
    feed = node.run(lambda: scene_feed(node))
    scene = RosSceneSource(feed, node.time).next_scene(node.time.now())
    assert scene.cube is not None
    assert subscribers(node, "/top_camera/image_raw") == {"scene", "top_tag_detector"}
    feed.request(False)
    assert_idle(node)


def test_every_camera_publishes_and_has_its_health(graph):
    node, health = graph.node, {}
    node.create_subscription(
        DiagnosticArray, "/diagnostics", lambda m: health.update({s.name: s for s in m.status}), 10
    )
    picture = latest(node, ImageFeed(node, "side_camera"))
    assert picture.header.frame_id == "side_camera_optical_frame"
    node.time.sleep(2.5)
    cameras = {name.split(": ")[1] for name in health if name.endswith("_camera")}
    assert cameras == {"hand_camera", "top_camera", "side_camera"}
    assert health["diagnostics: gripper"].message == "Healthy."
    assert health["pick_place: last pick"].message == "None yet."


def test_the_doctor_asks_the_client_and_takes_its_word(graph):
    node, steps, operator, asked = graph.node, [], TwinOperator(graph.node, graph.node.wall), []

    def do(request):
        asked.append((request.kind, request.joint))
        return operator.do(request)

    inject(node, "broken_cable:wrist_flex")
    asking = SimpleNamespace(do=do, says=operator.says)
    (found,) = diagnose_in_graph(node, node.wall, asking, steps.append).findings
    assert (asked, steps) == ([("reseat_cable", 3), ("swap_cable", 3)], ["scan"])
    assert (found.code, found.joint) == ("chain_break", "wrist_flex")
    assert "Now it answers. It is broken" in found.evidence
    inject(node, "")


def test_a_client_that_gives_up_at_a_question_frees_the_arm(graph):
    node = graph.node

    def give_up(_request):
        raise CancelledError("enough")

    inject(node, "chain_break")
    with pytest.raises(CancelledError, match="enough"):
        diagnose_in_graph(node, node.wall, SimpleNamespace(says=give_up, do=give_up))
    inject(node, "")
    node.time.sleep(1.5)
    assert graph.arm.servos.mover == ""
    home(node)


def test_the_twins_operator_works_while_the_client_goes_on(graph):
    node, times = graph.node, []

    def meanwhile():
        times.append(node.time.now())
        node.time.sleep(0.05)

    assert TwinOperator(node, node.wall).do(OperatorRequest("remove_weight", ""), meanwhile)
    assert times[-1] - times[0] > 0.3


def test_a_borrower_drives_the_twin_and_a_stop_reaches_it(graph):
    node, config, job = graph.node, graph.node.config, JobClock(graph.node.time)

    def drive(driver, states, seconds):
        for _ in range(round(seconds / PERIOD)):
            job.sleep(PERIOD)
            driver.tick(now := job.now())
            states.publish(now, "borrower")

    with graph.arm.claims.held(job, borrow_port=True):
        bus = ServoBus(SerialLink(graph.port, config.arm.baud_rate))
        driver = Driver(bus, config.arm.nominal, config, job.now())
        states = node.run(lambda: States(node, driver))
        try:
            goal = np.array(config.arm.home) + 0.3 * np.eye(5)[0]
            motion = driver.follow(Trajectory(np.array([0.6]), goal[None]), awaited=True)
            drive(driver, states, 1.2)
            assert (motion.done, motion.error, driver.fault) == (True, None, None)
            print(driver.joints(), graph.arm.angles, graph.arm.servos.mover)
            assert graph.arm.angles["shoulder_pan"] == pytest.approx(goal[0], abs=0.05)
            call(node, Trigger, "stop")
            with pytest.raises(StoppedError):
                drive(driver, states, 0.5)
        finally:
            driver.close()
            node.run(states.close)
    home(node)


def pose_by_tf(transforms, frame):
    if frame == frames.BASE_FRAME:
        return np.eye(4)
    edge = transforms[frame]
    shift, turn = edge.transform.translation, edge.transform.rotation
    step = frames.from_quaternion((shift.x, shift.y, shift.z), (turn.x, turn.y, turn.z, turn.w))
    return pose_by_tf(transforms, edge.header.frame_id) @ step


def test_a_parked_arm_takes_up_a_new_alignment_and_shows_it_on_tf(graph):
    node, arm, job = graph.node, graph.arm, JobClock(graph.node.time)
    with arm.claims.held(job) as token:
        assert wait_for(node.time, lambda: arm.claims.ask(ClaimArm.Request.PARK, token) or None, 20)
    identity = arm.servos.calibration
    new = Alignment(calibration=identity, base_tilt=(0.02, -0.03), camera_shift=(0.004, 0, -0.005))
    with arm.claims.held(job, borrow_port=True):
        save_alignment(new, alignment_path(graph.fits, identity))
    assert wait_for(node.time, lambda: graph.alignment.latest.fitted or None, 2)
    home(node)

    transforms, tool = {}, Feed(node, PoseStamped, "tool_pose")

    def keep(message):
        transforms.update({edge.child_frame_id: edge for edge in message.transforms})

    node.time.sleep(0.5)
    node.create_subscription(TFMessage, "/tf_static", keep, LATCHED)
    subscription = node.create_subscription(TFMessage, "/tf", keep, 10)
    aligned, nominal = graph.alignment.workcell.model, node.config.arm.nominal
    links = set(nominal.description.links) - {frames.BASE_FRAME}
    assert wait_for(node.wall, lambda: links <= set(transforms) or None, 60)
    node.run(lambda: node.destroy_subscription(subscription))
    joints = np.array(latest(node, Feed(node, JointState, "joint_states")).position)
    for link in links:
        assert pose_by_tf(transforms, link) == pytest.approx(
            aligned.link_pose(joints, link), abs=4e-3
        )
    camera = pose_by_tf(transforms, frames.WRIST_CAMERA_FRAME)
    assert math.dist(camera[:3, 3], nominal.camera_pose(joints)[:3, 3]) > 0.005
    pose = convert.pose_from(latest(node, tool).pose)
    assert pose == pytest.approx(aligned.tool_pose(joints), abs=4e-3)


@pytest.mark.slow
def test_a_graph_without_cameras_starts_and_moves(tmp_path):
    (config := tmp_path / "blind.yaml").write_text("cameras: {wrist: none, overhead: none}")
    with private_graph(TwinOptions(), config, print, "blind") as (supervisor, node):
        home(node)
        joints = latest(node, Feed(node, JointState, "joint_states")).position
        assert joints[:5] == pytest.approx(node.config.arm.home, abs=0.05)
        supervisor.check()
