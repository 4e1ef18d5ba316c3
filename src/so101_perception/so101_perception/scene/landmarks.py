"""Tells whether a fixed camera still sees the arm where the set-up saw it.

Without corner tags, the arm is the one thing on the table that is sure to stay: its base always,
and the rest of it at home. Edges are compared by their directions alone, which light leaves alone.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from so101_core.collision import placed_boxes
from so101_core.errors import NoTableError
from so101_core.frames import Array, apply
from so101_core.joints import GRIPPER
from so101_core.kinematics import ArmModel
from so101_core.ports import Camera, Clock, Image, Lens
from so101_perception.intrinsics.rectify import Rectifier
from so101_perception.things.views import CORNERS, View

Landmark = tuple[int, int, float, int]
"""As Alignment has them."""

_PADDING = 0.003  # m, by which a part's outline may lie from the model's
_EDGE = 2.5  # levels a pixel, over all colours; a blurred step of about 10
_STRONG = 0.35  # of the arm's strongest edges; fainter ones are the table's grain, or shadows
_FAINT_EDGE = 1.2  # levels a pixel, down to which a known edge counts; noise gives under 1
_PARALLEL = math.cos(math.radians(2 * 16))  # Directions are doubled, since contrast may reverse.
_KINDS = 6  # of direction
_EACH_KIND = 14  # edge pixels that are kept of one part in one direction
_FEWEST = 48  # of one part, which must then have several directions
_SEARCH = 0.02  # of the picture's diagonal, around a part's place
_LOOKS = 3  # pictures; the arm may still sway in the first
_LEAST_SHARE = 0.55  # of a part's edges must show; chance gives up to 0.4
_LEEWAYS = (0.003, 0.005, 0.009, 0.011, 0.013, 0.015)
"""Of that diagonal, for each part from the base on. A joint's zero wanders by a degree or two."""


def find_landmarks(
    model: ArmModel, arms: Sequence[Array], rgb: Image, camera: Array, lens: Lens
) -> list[Landmark]:
    """In a raw picture of the arm at home. `arms` are its bodies' poses, for each jaw angle."""
    view, boxes = View(Rectifier()(rgb, lens), lens.rectified, camera), placed_boxes(model)

    def solids(bodies: Array, body: int) -> list[Array]:
        own = (box for box in boxes if box.body == body)
        return [
            apply(bodies[body] @ b.body_from_box, CORNERS * (b.half_size + _PADDING)) for b in own
        ]

    def distance(body: int) -> float:
        return math.dist(np.mean(solids(arms[0], body), axis=(0, 1)), view.eye)

    taken = view.mask(solid for bodies in arms for solid in solids(bodies, GRIPPER + 1))
    parts = {}
    for body in sorted(range(GRIPPER + 1), key=distance):
        parts[body] = view.mask(solids(arms[0], body)) & ~taken
        taken = taken | parts[body]
    strength, direction = _edges(view.rgb)
    least = (
        max(_EDGE, _STRONG * float(np.percentile(strength[taken], 95))) if taken.any() else _EDGE
    )
    ridge = (strength > least) & (
        strength >= 0.75 * cv2.dilate(strength, np.ones((3, 3), np.uint8))
    )
    ridge[[0, 1, -2, -1]] = ridge[:, [0, 1, -2, -1]] = False
    found = []
    for body, part in parts.items():
        rows, columns = np.nonzero(part & ridge)
        angles = np.angle(direction[rows, columns]) / 2
        if len(chosen := _varied(angles)) >= _FEWEST:
            found += [
                (int(columns[n]), int(rows[n]), round(float(angles[n]), 2), body) for n in chosen
            ]
    if not found:
        raise NoTableError(
            "The fixed camera shows too little of the arm at home, by which a moved camera is "
            "noticed.",
            "Aim it so that the arm's base is in its picture.",
        )
    return found


@dataclass(frozen=True)
class Match:
    share: float
    """Of a part's edges, which show where they fit best."""
    moved: bool
    """Whether that is too far from their place."""

    @property
    def is_sure(self) -> bool:
        return self.share >= _LEAST_SHARE


def base_has_moved(landmarks: Sequence[Landmark], rectified: Image) -> bool:
    """In any pose. False unless the base shows, and shows elsewhere."""
    match = match_part(landmarks, rectified, 0)
    return match.is_sure and match.moved


def shows_the_arm(camera: Camera, clock: Clock, landmarks: Sequence[Landmark]) -> bool:
    """Whether any of its next few pictures has the arm in place, which must be at home."""
    rectify = Rectifier()
    for _ in range(_LOOKS):
        frame = camera.next_frame(clock.now())
        clock.spent("sighting")
        if arm_is_in_place(landmarks, rectify(frame.rgb, frame.lens)):
            return True
    return False


def arm_is_in_place(landmarks: Sequence[Landmark], rectified: Image) -> bool:
    """For an arm at home. Of its parts that show, the one nearest to the base decides."""
    matches = (match_part(landmarks, rectified, body) for body in range(GRIPPER + 1))
    return next((not match.moved for match in matches if match.is_sure), False)


def match_part(landmarks: Sequence[Landmark], rgb: Image, body: int) -> Match:
    if not (own := [each[:3] for each in landmarks if each[3] == body]):
        return Match(0.0, False)
    pixels, angles = np.array(own)[:, :2].astype(int), np.array(own)[:, 2]
    diagonal = math.hypot(*rgb.shape[:2])
    reach = round(_SEARCH * diagonal)
    left, top = corner = pixels.min(axis=0) - 2 * reach
    size = (pixels.max(axis=0) + 2 * reach - corner).tolist()
    shift = np.array([[1.0, 0, -left], [0, 1, -top]])
    strength, direction = _edges(cv2.warpAffine(rgb, shift, size, borderMode=cv2.BORDER_REPLICATE))
    x, y = (pixels - corner).T[:, None] + np.arange(-reach, reach + 1)[:, None]
    around = (direction * (strength > _FAINT_EDGE))[y[:, None], x]
    shares = np.mean(np.real(around * np.exp(-2j * angles)) > _PARALLEL, axis=2)
    _, best, _, place = cv2.minMaxLoc(cv2.GaussianBlur(shares, (0, 0), 1.0))
    return Match(best, math.dist(place, (reach, reach)) > _LEEWAYS[body] * diagonal)


def _varied(angles: Array) -> list[int]:
    """Some edges of each direction, since a shift along a straight one does not show."""
    kinds = np.floor(angles / math.pi * _KINDS + 0.5) % _KINDS
    each = (np.flatnonzero(kinds == kind) for kind in range(_KINDS))
    return [n for rows in each for n in np.random.default_rng(0).permutation(rows)[:_EACH_KIND]]


def _edges(rgb: cv2.typing.MatLike) -> tuple[NDArray[np.float32], NDArray[np.complex64]]:
    """Each pixel's gradient over all colours: its strength, and twice its direction as a phase."""
    smooth = cv2.GaussianBlur(np.asarray(rgb, np.float32), (0, 0), 1.0)
    across, down = (cv2.Sobel(smooth, cv2.CV_32F, *way, scale=1 / 8) for way in ((1, 0), (0, 1)))
    doubled = np.mean((across + 1j * down) ** 2, axis=2).astype(np.complex64)
    return np.sqrt(np.abs(doubled)), doubled / (np.abs(doubled) + np.float32(1e-9))
