"""How a camera's picture becomes a dataset's, and so a policy's."""

import cv2
import numpy as np

from so101_core.ports import Image


def fit(rgb: Image, size: tuple[int, int]) -> Image:
    """Cropped about its centre to these proportions, and scaled to this width and height."""
    height, width = rgb.shape[:2]
    scale = min(width / size[0], height / size[1])
    across, down = (max(1, round(side * scale)) for side in size)
    left, top = (width - across) // 2, (height - down) // 2
    middle = rgb[top : top + down, left : left + across]
    return np.asarray(cv2.resize(middle, size, interpolation=cv2.INTER_AREA), np.uint8)
