"""Draws what perception found onto a rectified picture."""

from collections.abc import Iterable

import cv2
import numpy as np

from so101_core.config import Config
from so101_core.frames import Array, apply, inverse, transform
from so101_core.layout import square_corners
from so101_core.ports import Frame, Image, Scene, TagFrame
from so101_perception.intrinsics.rectify import Rectifier
from so101_perception.tags.pnp import project

_TAG = (40, 255, 90)  # RGB
_CUBE = (255, 70, 200)  # RGB
_PLATE = (0, 200, 255)  # RGB


def annotated(
    rectify: Rectifier, frame: Frame, tags: TagFrame, scene: Scene | None, config: Config
) -> Image:
    picture = rectify(frame.rgb, frame.lens).copy()
    if scene is not None:
        draw_scene(picture, scene, tags.matrix, config)
    draw_tags(picture, tags)
    return picture


def draw_boxes(picture: Image, boxes: Iterable[tuple[str, tuple[int, int, int, int]]]) -> None:
    """Each is a label, and x0, y0, x1 and y1."""
    for text, (x0, y0, x1, y1) in boxes:
        _outline(picture, np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], float), _PLATE)
        label(picture, text, (x0, max(y0 - 6, 16)), (255, 255, 255))


def draw_tags(picture: Image, frame: TagFrame) -> None:
    for tag in frame.tags:
        _outline(picture, tag.corners, _TAG)
        label(picture, str(tag.id), (tag.corners[:, 0].max() + 6, tag.corners[:, 1].min()), _TAG)


def draw_scene(picture: Image, scene: Scene, matrix: Array, config: Config) -> None:
    if scene.camera is None:
        return
    camera_from_base = inverse(scene.camera)

    def pixels(pose: Array, size: float, height: float = 0.0) -> Array:
        corners = square_corners(pose @ transform((0, 0, height)), size)
        return project(matrix, apply(camera_from_base, corners))

    if scene.plate is not None:
        for size in (config.plate.size, 0.003):
            _outline(picture, pixels(scene.plate, size), _PLATE)
    if scene.cube is not None:
        edge = config.cube.size
        top, bottom = pixels(scene.cube, edge, edge / 2), pixels(scene.cube, edge, -edge / 2)
        for points in (top, bottom, *np.stack([top, bottom], axis=1)):
            _outline(picture, points, _CUBE, 1)


def label(
    picture: Image,
    text: str,
    at: tuple[float, float],
    colour: tuple[int, int, int],
    size: float = 0.6,
) -> None:
    for shade, shift in (((0, 0, 0), 1), (colour, 0)):
        spot = round(at[0]) + shift, round(at[1]) + shift
        cv2.putText(picture, text, spot, cv2.FONT_HERSHEY_SIMPLEX, size, shade, 2, cv2.LINE_AA)


def _outline(picture: Image, points: Array, colour: tuple[int, int, int], width: int = 2) -> None:
    cv2.polylines(
        picture, [np.rint(points * 16).astype(np.int32)], True, colour, width, cv2.LINE_AA, 4
    )
