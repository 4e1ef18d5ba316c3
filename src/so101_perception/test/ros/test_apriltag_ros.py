"""detector:=apriltag_ros. All but the first test need the real node."""

from contextlib import contextmanager

import cv2
import numpy as np
import pytest

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")

from apriltag_msgs.msg import AprilTagDetectionArray
from graph_scenarios import verdict
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image

from so101.ros.client import connected
from so101_bringup.graph.installed import prefix_of
from so101_bringup.graph.nodes import nodes
from so101_bringup.graph.options import GraphOptions, TwinOptions
from so101_bringup.graph.parts.apriltag_ros import camera_nodes
from so101_bringup.graph.private import private_graph
from so101_bringup.graph.supervisor import Supervisor
from so101_core.errors import BadInputError, Code
from so101_core.job import wait_for
from so101_core.ports import Frame, Lens
from so101_perception.tags.detector import DECIMATION, TagDetector
from so101_perception.tags.tag_images import tag_image
from so101_ros.convert import header
from so101_ros.convert_vision import camera_info_msg, image_msg, tags_from
from so101_ros.feed import Feed
from so101_ros.parts import Parts

pytestmark = pytest.mark.ros
needs_it = pytest.mark.skipif(not prefix_of("apriltag_ros"), reason="apriltag_ros is not installed")

PARTS = Parts(detector="apriltag_ros")
MATRIX = np.array([[500.0, 0, 320], [0, 500, 240], [0, 0, 1]])
LENS = Lens(640, 480, MATRIX, np.array([-0.2, 0.05, 0, 0, 0]), MATRIX)
# Where the detected square lies without distortion. Pixel centres are at whole coordinates.
CORNERS = np.array([[400.3, 370.6], [530.8, 385.2], [545.1, 250.4], [410.5, 240.9]])


def photograph(family, tag):
    cells = tag_image(family, tag)
    inset = {"tag36h11": 1, "tagStandard41h12": 2}[family]
    sheet = np.kron(cells * np.uint8(255), np.ones((16, 16), np.uint8))
    low, high = 16 * inset - 0.5, len(sheet) - 16 * inset - 0.5
    square = np.float32([[low, high], [high, high], [high, low], [low, low]])
    sheet_from_ideal = cv2.getPerspectiveTransform(np.float32(CORNERS), square)
    pixels = np.float32(np.dstack(np.meshgrid(range(640), range(480)))).reshape(-1, 1, 2)
    ideal = cv2.undistortPoints(pixels, MATRIX, LENS.distortion, P=MATRIX)
    places = cv2.perspectiveTransform(ideal, sheet_from_ideal).reshape(480, 640, 2)
    grey = cv2.remap(sheet, places, None, cv2.INTER_LINEAR, borderValue=255)
    return np.dstack([grey] * 3)


@contextmanager
def started(specs, options, folder):
    graph = Supervisor()
    try:
        for spec in specs:
            graph.start(spec, options, folder, {}, print)
        yield graph
    finally:
        graph.stop()


def test_without_it_the_package_to_install_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    with pytest.raises(BadInputError, match=r"apt install ros-\w+-apriltag-ros"):
        nodes(GraphOptions(tmp_path / "bus", TwinOptions(), parts=PARTS))


@needs_it
@pytest.mark.parametrize(
    ("camera", "family"), [("wrist", "tag36h11"), ("overhead", "tagStandard41h12")]
)
def test_its_corners_are_the_true_ones_and_it_runs_only_on_demand(
    ros_domain, tmp_path, camera, family
):
    settings = tmp_path / "so101.yaml"
    settings.write_text(f"tags: {{family: {family}}}\ncube: {{tag_size: 0.016}}")
    options = GraphOptions(tmp_path / "bus", config=settings, namespace="left")
    picture, name = photograph(family, 3), f"{camera}_camera"
    with (
        started(camera_nodes(options, camera), options, tmp_path) as graph,
        connected("left", ros_domain, watch=graph.check) as node,
    ):
        # A driver that apriltag_ros alone would not hear: best effort, with unequal stamps.
        images = node.create_publisher(Image, f"{name}/image_raw", qos_profile_sensor_data)
        infos = node.create_publisher(CameraInfo, f"{name}/camera_info", qos_profile_sensor_data)

        def send():
            infos.publish(camera_info_msg(LENS, header(1.0)))
            images.publish(image_msg(picture[..., 0], header(node.time.now(), "eye")))

        node.create_timer(0.1, send)
        feed = Feed(node, AprilTagDetectionArray, f"{name}/detections")
        with feed.listening():
            message = wait_for(node.wall, lambda: feed.latest, 60)
            assert [offer.node_name for offer in feed.offers(feed.topic)] == [
                f"{camera}_tag_detector"
            ]
        assert wait_for(node.wall, lambda: not images.get_subscription_count() or None, 10)

    (theirs,) = tags_from(message, LENS).tags
    decimation = DECIMATION["wrist" if camera == "wrist" else "fixed"]
    (ours,) = TagDetector(family, decimation).detect(Frame(0.0, picture, LENS)).tags
    assert (theirs.id, message.detections[0].family, message.header.frame_id) == (3, family, "eye")
    assert np.abs((theirs.corners - CORNERS).mean(axis=0)).max() < 0.1
    assert theirs.corners == pytest.approx(CORNERS, abs=0.2)
    assert theirs.corners == pytest.approx(ours.corners, abs=0.1)


@needs_it
def test_a_pick_by_its_detections():
    with private_graph(TwinOptions(seed=0), None, print, "left", PARTS) as (_, client):
        client.trigger("twin", "twin/begin")
        report = client.pick_place()
        client.time.sleep(0.5)
        assert report.code == Code.SUCCESS, report
        assert verdict(client).placed
