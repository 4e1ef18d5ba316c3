"""Hearing other people's camera drivers, and saying why one is not heard."""

import array
import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")

from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import String

from so101_core.errors import StaleCameraError
from so101_core.job import wait_for
from so101_core.ports import Lens
from so101_ros.convert import header
from so101_ros.convert_vision import camera_info_msg, image_msg
from so101_ros.feeds import CameraFeed, RosCamera
from so101_ros.runtime import So101Node, ros, spinning
from so101_ros.silence import why_silent

pytestmark = pytest.mark.ros

RELIABLE, BEST_EFFORT = ReliabilityPolicy.RELIABLE, ReliabilityPolicy.BEST_EFFORT
PICTURE = np.full((24, 32, 3), (200, 90, 10), np.uint8)
MATRIX = np.array([[30.0, 0, 16], [0, 30, 12], [0, 0, 1]])
LENS = Lens(32, 24, MATRIX, np.zeros(5), MATRIX)
RAW, COMPRESSED, INFO = (f"cam/{n}" for n in ("image_raw", "image_raw/compressed", "camera_info"))


def messages():
    png = array.array("B", cv2.imencode(".png", PICTURE[..., ::-1])[1].tobytes())
    return {
        RAW: image_msg(PICTURE, header(0)),
        COMPRESSED: CompressedImage(format="png", data=png),
        INFO: camera_info_msg(LENS, header(0)),
    }


class Driver:
    def __init__(self, node):
        self.node, self.sending, self.age = node, {}, 0.0
        node.create_timer(0.03, self._tick)

    def offer(self, topic, message, reliability=RELIABLE):
        qos = QoSProfile(depth=1, reliability=reliability)
        publisher = self.node.create_publisher(type(message), topic, qos)
        self.node.run(lambda: self.sending.update({topic: (publisher, message)}))
        assert wait_for(self.node.time, lambda: self.node.count_publishers(topic) or None, 5)

    def withdraw(self, topic):
        self.node.run(lambda: self.node.destroy_publisher(self.sending.pop(topic)[0]))

    def _tick(self):
        for publisher, message in self.sending.values():
            if hasattr(message, "header"):
                message.header = header(time.time() - self.age)
                publisher.publish(message)


@pytest.fixture
def rig(ros_domain):
    with ros(["--ros-args", "--disable-external-lib-logs"], ros_domain) as context:
        node = So101Node("listener", context=context)
        feed, driver = CameraFeed(node, "cam"), Driver(node)
        with spinning(node):
            yield SimpleNamespace(
                node=node, feed=feed, driver=driver, camera=RosCamera(feed, node.time)
            )


def test_a_feed_follows_a_driver_that_starts_late_and_restarts_with_other_settings(rig):
    node, sent = rig.node, messages()
    rig.feed.images.request(True)
    rig.driver.offer(INFO, sent[INFO], BEST_EFFORT)
    for topic, reliability in [
        (RAW, RELIABLE),
        (RAW, BEST_EFFORT),
        (COMPRESSED, BEST_EFFORT),
        (COMPRESSED, RELIABLE),
        (RAW, RELIABLE),
    ]:
        rig.driver.offer(topic, sent[topic], reliability)
        node.time.sleep(0.35)
        assert np.array_equal(rig.camera.next_frame(node.time.now()).rgb, PICTURE)
        (subscription,) = node.get_subscriptions_info_by_topic(f"/{topic}")
        assert subscription.qos_profile.reliability == reliability
        rig.driver.withdraw(topic)


def test_raw_is_preferred_and_a_resting_feed_subscribes_to_nothing(rig):
    node = rig.node
    for topic, message in messages().items():
        rig.driver.offer(topic, message)
    rig.camera.next_frame(node.time.now())
    assert (node.count_subscribers(RAW), node.count_subscribers(COMPRESSED)) == (1, 0)
    rig.feed.rest()
    assert wait_for(node.time, lambda: not node.count_subscribers(RAW) or None, 5)


@pytest.mark.parametrize(
    ("changes", "age", "words"),
    [
        ({RAW: None}, 0, "Nothing publishes /cam/image_raw or /cam/image_raw/compressed."),
        ({RAW: String()}, 0, "published as std_msgs/msg/String, not sensor_msgs/msg/Image"),
        ({INFO: None}, 0, "Nothing publishes /cam/camera_info."),
        ({INFO: CameraInfo()}, 0, "holds no intrinsics"),
        ({RAW: Image(encoding="nv24")}, 0, "encoded as 'nv24'"),
        ({RAW: image_msg(PICTURE[:12], header(0))}, 0, "are 32x12, its camera_info 32x24"),
        ({}, 3600, "s in the past. Check its driver's clock"),
        ({}, 0, "Nothing publishes /cam/detections."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_silence_has_a_reason(rig, changes, age, words):
    rig.driver.age = age
    for topic, message in (messages() | {COMPRESSED: None} | changes).items():
        if message is not None:
            rig.driver.offer(topic, message)
    assert words in why_silent(rig.node, rig.node.time, "cam")


def test_a_wait_that_fails_names_the_topic_and_the_reason(rig):
    rig.node.create_publisher(Image, RAW, 1)
    rig.driver.offer(INFO, messages()[INFO])
    words = (
        r"the cam camera \(cam/detections\).* /cam/image_raw has a publisher, which sends nothing"
    )
    with pytest.raises(StaleCameraError, match=words):
        rig.camera.next_tags(0.0)
