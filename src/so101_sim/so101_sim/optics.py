"""Turns a perfect pinhole picture into what a cheap webcam delivers."""

import math
from functools import cache

import cv2
import numpy as np

from so101_core.config import CameraConfig
from so101_core.frames import Array
from so101_core.ports import Image, Lens
from so101_sim.rig import CameraFlaws
from so101_sim.scenario import Conditions

_MOST_SUBFRAMES = 6


class Optics:
    def __init__(
        self, config: CameraConfig, flaws: CameraFlaws, conditions: Conditions, halved: bool = False
    ) -> None:
        """Halved pictures are scaled down before the noise and blurs. `lens` is not for them."""
        self._conditions, self._halved = conditions, halved
        focal = config.height / 2 / math.tan(config.vertical_view / 2)
        self._maps, self.pinhole_size = _lens_maps(
            config.width, config.height, focal, flaws.distortion
        )
        self.pinhole = _matrix(np.full(2, focal), (np.array(self.pinhole_size) - 1) / 2)
        self.pinhole_view_deg = math.degrees(2 * math.atan(self.pinhole_size[1] / 2 / focal))
        centre = (np.array([config.width, config.height]) - 1) / 2
        told = _matrix(focal * flaws.focal_scale, centre + flaws.centre_error_px)
        k1, k2, k3 = flaws.distortion
        self.lens = Lens(
            config.width, config.height, told, np.array([k1, k2, 0, 0, k3], float), told
        )
        """The intrinsics that the owner's calibration would give. Only the distortion is exact."""

    def develop(self, upside_down: Image, motion: Array, rng: np.random.Generator) -> Image:
        """`motion` is the homography by which the pinhole picture shifts during the exposure."""
        image = cv2.remap(upside_down, *self._maps, cv2.INTER_LINEAR)
        step = 1 + self._halved
        from_image = np.diag([step, step, 1.0])
        from_image[:2, 2] = (np.array(self.pinhole_size) - image.shape[1::-1] + step - 1) / 2
        if self._halved:
            image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        image = self._smear(image, np.linalg.inv(from_image) @ motion @ from_image)
        conditions = self._conditions
        if conditions.blur_sigma_px:
            image = cv2.GaussianBlur(image, (0, 0), conditions.blur_sigma_px)
        if not conditions.noise_sigma:
            return np.asarray(cv2.convertScaleAbs(image, alpha=conditions.brightness), np.uint8)
        bank = _noise_bank(image.size)
        start = int(rng.integers(image.size))
        noise = bank[start : start + image.size].reshape(image.shape)
        gain = conditions.noise_sigma / 24
        image = cv2.addWeighted(image, conditions.brightness, noise, gain, -128 * gain)
        return np.asarray(image, np.uint8)

    def _smear(self, image: cv2.typing.MatLike, motion: Array) -> cv2.typing.MatLike:
        height, width = image.shape[:2]
        corners = np.array([[[0, 0], [width, 0], [0, height], [width, height]]], float)
        travel = np.abs(cv2.perspectiveTransform(corners, motion) - corners).max()
        if travel < 0.5:
            return image
        count = min(_MOST_SUBFRAMES, 2 + int(travel / 2))
        # These shares of the motion have the variance of a continuous sweep.
        shares = np.linspace(-0.5, 0.5, count) * math.sqrt((count - 1) / (count + 1))
        mean = image
        for n, share in enumerate(shares):
            warp = (np.eye(3) + share * (motion / motion[2, 2] - np.eye(3)))[:2]
            moved = cv2.warpAffine(image, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)
            mean = cv2.addWeighted(mean, n / (n + 1), moved, 1 / (n + 1), 0) if n else moved
        return mean


def distort(radius: Array, k: tuple[float, float, float]) -> Array:
    """The polynomial folds back far out, so beyond a radius of 1 its tangent continues it."""
    inner = np.minimum(radius, 1)
    slope = 1 + 3 * k[0] + 5 * k[1] + 7 * k[2]
    bent = inner * (1 + k[0] * inner**2 + k[1] * inner**4 + k[2] * inner**6)
    return np.asarray(bent + slope * (radius - inner))


@cache
def _lens_maps(
    width: int, height: int, focal: float, k: tuple[float, float, float]
) -> tuple[tuple[cv2.typing.MatLike, cv2.typing.MatLike], tuple[int, int]]:
    """Where each pixel lies in OpenGL's upside-down pinhole picture, and that picture's size."""
    x, y = np.meshgrid(np.arange(width) - (width - 1) / 2, np.arange(height) - (height - 1) / 2)
    bent = np.maximum(np.hypot(x, y), 1e-6) / focal
    straight = np.linspace(0, 5, 5001)
    scale = np.interp(bent, distort(straight, k), straight) / bent
    x, y = x * scale, y * scale
    size = tuple(2 * math.ceil(axis.max() + 0.499) for axis in (x, y))
    source = np.dstack([(size[0] - 1) / 2 + x, (size[1] - 1) / 2 - y]).astype(np.float32)
    return cv2.convertMaps(source[..., 0], source[..., 1], cv2.CV_16SC2), (size[0], size[1])


@cache
def _noise_bank(count: int) -> Image:
    """Gaussian noise of sigma 24 around 128. Drawing it anew would cost more than rendering."""
    noise = np.random.default_rng(0).standard_normal(2 * count, np.float32)
    return np.asarray(np.clip(np.rint(128 + 24 * noise), 0, 255), np.uint8)


def _matrix(focal: Array, centre: Array) -> Array:
    return np.array([[focal[0], 0, centre[0]], [0, focal[1], centre[1]], [0, 0, 1]])
