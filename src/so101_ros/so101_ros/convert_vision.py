"""Between ROS messages and pictures, lenses and tags."""

import array
from dataclasses import replace

import numpy as np
from apriltag_msgs.msg import AprilTagDetection, AprilTagDetectionArray, Point
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header

from so101_core import ports
from so101_core.errors import BadInputError
from so101_core.frames import Array
from so101_core.ports import PIXEL_CENTRE, Frame, Lens, Tag, TagFrame
from so101_ros.convert import doubles, seconds
from so101_ros.pixels import installed_bridge, rgb_from

# Its corners, as apriltag_msgs' homography takes them.
_UNIT_TAG = np.array([[-1, 1], [1, 1], [1, -1], [-1, -1]], dtype=float)


def image_msg(pixels: ports.Image, header: Header) -> Image:
    """From RGB, or from grey without a channel axis."""
    height, width = pixels.shape[:2]
    encoding, step = ("mono8", width) if pixels.ndim == 2 else ("rgb8", 3 * width)
    message = Image(header=header, height=height, width=width, encoding=encoding, step=step)
    message.data = array.array("B", pixels.tobytes())
    return message


def frame_from(message: Image | CompressedImage, lens: Lens) -> Frame:
    rgb = rgb_from(message, installed_bridge())
    if lens.mirrored:
        rgb, lens = np.ascontiguousarray(rgb[:, ::-1]), replace(lens, mirrored=False)
    return Frame(seconds(message.header.stamp), rgb, lens)


def camera_info_msg(lens: Lens, header: Header) -> CameraInfo:
    return CameraInfo(
        header=header,
        width=lens.width,
        height=lens.height,
        distortion_model=lens.model,
        d=doubles(lens.distortion),
        k=lens.matrix.ravel(),
        r=np.eye(3).ravel(),
        p=np.column_stack([lens.rectified, np.zeros(3)]).ravel(),
    )


def lens_from(message: CameraInfo) -> Lens:
    if not (message.k[0] > 0 and message.p[0] > 0):
        raise BadInputError("camera_info holds no intrinsics. Calibrate the camera first.")
    if len(message.d) and message.distortion_model not in ("plumb_bob", "rational_polynomial"):
        raise BadInputError(
            f"camera_info has the lens model {message.distortion_model!r}. Calibrate the camera "
            "with plumb_bob or rational_polynomial."
        )
    values = [*message.k, *message.p, *message.d]
    if len(message.d) not in (0, 4, 5, 8, 12, 14) or not np.isfinite(values).all():
        raise BadInputError(
            "camera_info needs finite values, and 5 or 8 of distortion. Calibrate the camera again."
        )
    matrix, rectified = np.reshape(message.k, (3, 3)), np.reshape(message.p, (3, 4))[:, :3]
    return Lens(message.width, message.height, matrix, np.array(message.d or [0.0] * 5), rectified)


def detections_msg(frame: TagFrame, family: str, header: Header) -> AprilTagDetectionArray:
    detections = []
    for tag in frame.tags:
        corners = tag.corners + PIXEL_CENTRE  # as apriltag_ros passes them on
        homography = _homography(corners)
        detections.append(
            AprilTagDetection(
                family=family,
                id=tag.id,
                hamming=tag.hamming,
                decision_margin=tag.margin,
                centre=Point(x=float(homography[2]), y=float(homography[5])),
                corners=[Point(x=x, y=y) for x, y in corners.tolist()],
                homography=homography,
            )
        )
    return AprilTagDetectionArray(header=header, detections=detections)


def tags_from(message: AprilTagDetectionArray, lens: Lens) -> TagFrame:
    tags = tuple(
        Tag(
            d.id,
            np.array([[p.x, p.y] for p in d.corners]) - PIXEL_CENTRE,
            d.hamming,
            d.decision_margin,
        )
        for d in message.detections
    )
    return TagFrame(seconds(message.header.stamp), tags, lens.rectified)


def _homography(corners: Array) -> Array:
    """Row-major, from the library's tag square to pixels."""
    rows = []
    for (x, y), (u, v) in zip(_UNIT_TAG, corners, strict=True):
        rows += [[x, y, 1, 0, 0, 0, -x * u, -y * u], [0, 0, 0, x, y, 1, -x * v, -y * v]]
    return np.append(np.linalg.solve(rows, corners.ravel()), 1.0)
