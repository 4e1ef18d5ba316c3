"""Our own picture of the arm: the URDF's boxes, rounded and joined, with horns on the joints."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from so101_core.frames import WRIST_CAMERA_FRAME, Array, apply
from so101_core.kinematics import ArmModel
from so101_core.urdf import Box
from so101_web.shapes.parts import Part

_EDGE = 0.004  # m; the radius of a printed part's edges
_SERVO_EDGE = 0.002  # m; likewise for a servo's case
_FINGER_EDGE = 0.0014  # m; a fingertip is only twice as thick
_HORN = 0.0095  # m; the radius of a servo's horn
_HORN_HEIGHT = 0.0012  # m by which it is drawn to stand out
_LENS = 0.006  # m; the radius of the wrist camera's lens, which is drawn as long
_SIDES = 20  # of the polygon that stands for a circle
_METAL = 0.72, 0.74, 0.78
_GLASS = 0.08, 0.1, 0.16
_HINGED = ("fork", "yoke_top", "hinge")  # in the names of boxes that end at their joint's axis
_CORNERS = np.array(list(itertools.product((-1, 1), repeat=3)))


def smooth_parts(model: ArmModel) -> list[Part]:
    """Without the wrist camera."""
    parts = []
    for link in model.description.links.values():
        body, body_from_link = model.mounts[link.name]
        finger = [box for box in link.boxes if "_jaw_" in box.name and "hinge" not in box.name]
        if finger:
            points = np.vstack([_inner_corners(box, _FINGER_EDGE) for box in finger])
            parts.append(
                _rounded(body, finger[0].rgba, apply(body_from_link, points), _FINGER_EDGE)
            )
        for box in link.boxes:
            if not (box.name.startswith("camera_") or any(box is each for each in finger)):
                parts += _parts_of(box, body, body_from_link)
    return parts


def camera_parts(model: ArmModel) -> list[Part]:
    """The wrist camera on its configured mount."""
    return [
        part
        for link in model.description.links.values()
        for box in link.boxes
        if box.name.startswith("camera_")
        for part in _parts_of(box, *model.mounts[link.name])
    ] + [_lens(model)]


def _parts_of(box: Box, body: int, body_from_link: Array) -> Iterator[Part]:
    edge = min(_SERVO_EDGE if "servo" in box.name else _EDGE, 0.6 * float(box.half_size.min()))
    points = _inner_corners(box, edge)
    if any(word in box.name for word in _HINGED):
        middle, (low, high) = box.link_from_box[:3, 3], (points[:, 2].min(), points[:, 2].max())
        far = points[(points[:, :2] - middle[:2]) @ middle[:2] > 0]
        radius = float(box.half_size[:2].min())
        points = np.vstack([far, _discs(radius - edge, (low, high))])
        horn = _discs(min(_HORN, 0.8 * radius), (low - edge - _HORN_HEIGHT, high + edge))
        horn[_SIDES:, 2] += _HORN_HEIGHT
        yield _rounded(body, _METAL, apply(body_from_link, horn), _HORN_HEIGHT / 4)
    yield _rounded(body, box.rgba, apply(body_from_link, points), edge)


def _lens(model: ArmModel) -> Part:
    body, body_from_camera = model.mounts[WRIST_CAMERA_FRAME]
    return _rounded(body, _GLASS, apply(body_from_camera, _discs(_LENS, (-_LENS, 0))), _FINGER_EDGE)


def _inner_corners(box: Box, edge: float) -> Array:
    """In the link's frame."""
    return apply(box.link_from_box, _CORNERS * np.maximum(box.half_size - edge, 1e-4))


def _discs(radius: float, heights: Sequence[float]) -> Array:
    turns = np.arange(_SIDES) * math.tau / _SIDES
    return np.array(
        [(radius * math.cos(t), radius * math.sin(t), z) for z in heights for t in turns]
    )


def _rounded(body: int, colour: Sequence[float] | Array, core: Array, radius: float) -> Part:
    """The hull of a ball that is rolled over these points."""
    from scipy.spatial import ConvexHull

    steps = np.array([s for s in itertools.product((-1, 0, 1), repeat=3) if any(s)], float)
    ball = steps / np.linalg.norm(steps, axis=1, keepdims=True)
    points = (core[:, None] + radius * ball).reshape(-1, 3)
    hull = ConvexHull(points)
    a, b, c = points[hull.simplices].transpose(1, 0, 2)
    inward = np.sum(np.cross(b - a, c - a) * hull.equations[:, :3], axis=1) < 0
    faces = np.where(inward[:, None], hull.simplices[:, ::-1], hull.simplices)
    used, renumbered = np.unique(faces, return_inverse=True)
    # Weighed by area, a flat side outvotes the edges around it, and so looks flat.
    normals, areas = np.zeros_like(points), np.linalg.norm(np.cross(b - a, c - a), axis=1)
    for corner in faces.T:
        np.add.at(normals, corner, hull.equations[:, :3] * areas[:, None])
    normals = normals[used] / np.linalg.norm(normals[used], axis=1, keepdims=True).clip(1e-30)
    return Part(body, list(colour[:3]), points[used], renumbered.reshape(-1, 3), normals)
