"""One picture of things that no single view shows together."""

import math
from collections.abc import Sequence

import numpy as np

from so101_core.ports import Image
from so101_core.solids import Solid
from so101_perception.things.finder import Look
from so101_perception.things.views import Box, box_around


def contact_sheet(looks: Sequence[Look], solids: Sequence[Solid]) -> tuple[Image, list[Box]]:
    """The looks that show the solids best, in a grid, and each solid's box in that."""
    best = [int(np.argmax([_shown(look, solid) for look in looks])) for solid in solids]
    chosen = sorted(set(best)) or [0]
    height, width = np.max([looks[index].view.rgb.shape[:2] for index in chosen], axis=0)
    columns = math.ceil(math.sqrt(len(chosen)))
    sheet = np.zeros((math.ceil(len(chosen) / columns) * height, columns * width, 3), np.uint8)
    corners = {}
    for place, index in enumerate(chosen):
        rgb, top, left = looks[index].view.rgb, place // columns * height, place % columns * width
        sheet[top : top + rgb.shape[0], left : left + rgb.shape[1]] = rgb
        corners[index] = left, top
    boxes = []
    for solid, index in zip(solids, best, strict=True):
        view = looks[index].view
        pixels = view.pixels(solid.points).clip(0, view.rgb.shape[1::-1]) + corners[index]
        boxes.append(box_around(pixels))
    return sheet, boxes


def _shown(look: Look, solid: Solid) -> float:
    """The share of its corners that lie within the picture, and that the jaws do not hide."""
    return float(look.view.values_at(look.visible, solid.points).mean())
