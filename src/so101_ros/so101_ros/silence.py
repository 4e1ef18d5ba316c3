"""Finds out why nothing comes from a camera."""

from apriltag_msgs.msg import AprilTagDetectionArray
from sensor_msgs.msg import CameraInfo

from so101_core.errors import BadInputError
from so101_core.job import wait_for
from so101_core.ports import Clock
from so101_ros.convert import seconds
from so101_ros.convert_vision import frame_from, lens_from
from so101_ros.feed import Feed, ImageFeed, type_name
from so101_ros.runtime import So101Node

_LISTENING_TIME = 0.5  # s; one frame at the lowest rate that may be configured
_LARGEST_AGE = 1.0  # s; a picture that is older has a stamp from another clock


def why_silent(node: So101Node, clock: Clock, camera: str) -> str | None:
    """The first fault between the camera's driver and its detections. Call from a job's thread."""
    images, infos = ImageFeed(node, camera), Feed(node, CameraInfo, f"{camera}/camera_info")
    detections = Feed(node, AprilTagDetectionArray, f"{camera}/detections")
    if reason := _unpublished(images) or _unpublished(infos):
        return reason
    with images.listening(), infos.listening():
        wait_for(clock, lambda: images.latest and infos.latest, _LISTENING_TIME)
        image, info = images.latest, infos.latest
    if image is None or info is None:
        topic = (images if image is None else infos).topic
        return f"{node.resolve_topic_name(topic)} has a publisher, which sends nothing."
    try:
        lens = lens_from(info)
        height, width = frame_from(image, lens).rgb.shape[:2]
    except BadInputError as error:
        return str(error)
    if (width, height) != (lens.width, lens.height):
        return f"Its pictures are {width}x{height}, its camera_info {lens.width}x{lens.height}."
    if (age := clock.now() - seconds(image.header.stamp)) > _LARGEST_AGE:
        return f"Its pictures are stamped {age:.1f} s in the past. Check its driver's clock."
    return _unpublished(detections)


def _unpublished(feed: Feed) -> str | None:
    if feed.on_offer() is not None:
        return None
    names = [feed.node.resolve_topic_name(topic) for topic in feed.sources]
    for name, (topic, kind) in zip(names, feed.sources.items(), strict=True):
        if offers := feed.offers(topic):
            return f"{name} is published as {offers[0].topic_type}, not {type_name(kind)}."
    return f"Nothing publishes {' or '.join(names)}."
