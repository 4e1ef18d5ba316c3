"""Turns a perfect pinhole picture into what a cheap webcam delivers."""

import math
from functools import cache

import cv2
import numpy as np

from so101_core.config import CameraConfig
from so101_core.frames import Array
from so101_core.ports import Image, Lens
from so101_sim.rendering.shadows import Plane
from so101_sim.world.flaws import CameraFlaws
from so101_sim.world.scenario import Conditions

Picture = cv2.typing.MatLike

_EDGED = cv2.INTER_LINEAR, cv2.BORDER_REPLICATE
_MOST_SUBFRAMES = 6  # that are averaged for motion blur; bounds the time
_COARSE = 4
"""Light and focus are worked out for one pixel in this many, each way."""
_SHARP_FROM = 0.12  # m; a wrist module is focused at its working distance
_MOST_BLURRED_AT = 0.05  # m, about where the jaws are
_FLICKER_BANDS = 2.0  # in one picture: 100 Hz, over 20 ms of rolling shutter
_MID_GREY = 135.0  # the mean level that auto-exposure aims for
_MOST_GAIN = 4.0  # times that automatic exposure may brighten a picture


class Optics:
    def __init__(
        self, config: CameraConfig, flaws: CameraFlaws, conditions: Conditions, halved: bool = False
    ) -> None:
        """Halved pictures are scaled down before the noise and blurs. `lens` is not for them."""
        self._conditions, self._flaws, self._halved = conditions, flaws, halved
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
            config.width,
            config.height,
            told,
            np.array([k1 + flaws.k1_error, k2, 0, 0, k3], float),
            told,
        )
        """The intrinsics that the owner's calibration would give."""
        step = _COARSE * (1 + halved)
        self._coarse = np.ascontiguousarray(self._maps[0][step // 2 :: step, step // 2 :: step])
        flat = (self._coarse - self.pinhole[:2, 2]) * (1, -1) / focal
        self.rays = np.dstack([flat, np.ones(flat.shape[:2])]).astype(np.float32)
        """In the optical frame, to a depth of 1: those of a coarse grid of the picture's pixels."""

    def coarse(self, upside_down: Plane) -> Plane:
        """What a pinhole picture holds at the rays."""
        x, y = self._coarse.astype(int).transpose(2, 0, 1)
        return np.asarray(upside_down[y, x])

    def develop(
        self,
        upside_down: Image,
        motion: Array,
        rng: np.random.Generator,
        light: Plane | None = None,
        depth: Plane | None = None,
    ) -> Image:
        """`motion` is the homography by which the pinhole picture shifts during the exposure.

        `light` and `depth` are those of the rays.
        """
        image = cv2.remap(upside_down, *self._maps, cv2.INTER_LINEAR)
        step = 1 + self._halved
        from_image = np.diag([step, step, 1.0])
        from_image[:2, 2] = (np.array(self.pinhole_size) - image.shape[1::-1] + step - 1) / 2
        if self._halved:
            image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        conditions, flaws = self._conditions, self._flaws
        if light is not None:
            image = self._shade(image, light, rng)
        if depth is not None and flaws.defocus_px:
            image = self._defocus(image, depth)
        image = self._smear(image, np.linalg.inv(from_image) @ motion @ from_image)
        if conditions.blur_sigma_px:
            image = cv2.GaussianBlur(image, (0, 0), conditions.blur_sigma_px)
        gain = conditions.brightness * (1 + conditions.flicker * (light is not None))
        if flaws.auto_exposure:
            gain = min(_MOST_GAIN, conditions.brightness * _MID_GREY / (image[::8, ::8].mean() + 1))
        if conditions.noise_sigma:
            start = int(rng.integers(image.size))
            noise = _noise_bank(image.size)[start : start + image.size].reshape(image.shape)
            scale = conditions.noise_sigma / 24
            image = cv2.addWeighted(image, gain, noise, scale, -128 * scale)
        else:
            image = cv2.convertScaleAbs(image, alpha=gain)
        return np.asarray(image if flaws.jpeg_quality is None else self._compress(image), np.uint8)

    def _shade(self, image: Picture, light: Plane, rng: np.random.Generator) -> Picture:
        """With the lamp's flicker. The brightest band is left as it is, so that nothing clips."""
        depth, turns = self._conditions.flicker, np.linspace(0, _FLICKER_BANDS, len(light))
        bands = (1 + depth * np.sin(math.tau * (turns + rng.random()))) / (1 + depth)
        shares = cv2.convertScaleAbs(light * bands[:, None].astype(np.float32), alpha=255)
        shares = cv2.resize(cv2.blur(shares, (2, 2)), image.shape[1::-1])
        return cv2.multiply(image, cv2.cvtColor(shares, cv2.COLOR_GRAY2RGB), scale=1 / 255)

    def _defocus(self, image: Picture, depth: Plane) -> Picture:
        """A blend of the sharp picture and the most blurred one, with the variance wanted."""
        nearness = (1 / depth - 1 / _SHARP_FROM) / (1 / _MOST_BLURRED_AT - 1 / _SHARP_FROM)
        share = cv2.dilate(nearness.clip(0, 1) ** 2, np.ones((3, 3), np.uint8))
        box = cv2.boundingRect((share > 0.01).astype(np.uint8))
        left, top, width, height = (_COARSE * n for n in box)
        part = image[top : top + height, left : left + width]
        if part.size:
            share = cv2.resize(share, image.shape[1::-1])[top : top + height, left : left + width]
            blurred = cv2.GaussianBlur(part, (0, 0), self._flaws.defocus_px)
            part[:] = cv2.blendLinear(blurred, part, share, 1 - share)
        return image

    def _smear(self, image: Picture, motion: Array) -> Picture:
        height, width = image.shape[:2]
        corners = np.array([[0, 0], [width, 0], [0, height], [width, height]], np.float32)
        travels = cv2.perspectiveTransform(corners[None], motion)[0] - corners
        travel, flaws = np.abs(travels).max(), self._flaws
        # Each row is exposed a little later than the one above it.
        skew = travels * (corners[:, 1:] / height - 0.5) * flaws.rolling_shutter_s
        skew /= flaws.exposure_s or 1
        if np.abs(skew).max() >= 0.25:
            bent = cv2.getPerspectiveTransform(corners, corners + skew)
            image = cv2.warpPerspective(image, bent, (width, height), None, *_EDGED)
        if travel < 0.5:
            return image
        count = min(_MOST_SUBFRAMES, 2 + int(travel / 2))
        # These shares of the motion have the variance of a continuous sweep.
        shares = np.linspace(-0.5, 0.5, count) * math.sqrt((count - 1) / (count + 1))
        mean = image
        for n, share in enumerate(shares):
            warp = (np.eye(3) + share * (motion / motion[2, 2] - np.eye(3)))[:2]
            moved = cv2.warpAffine(image, warp, (width, height), None, *_EDGED)
            mean = cv2.addWeighted(mean, n / (n + 1), moved, 1 / (n + 1), 0) if n else moved
        return mean

    def _compress(self, image: Picture) -> Picture:
        quality = [cv2.IMWRITE_JPEG_QUALITY, self._flaws.jpeg_quality or 100]
        data = cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), quality)[1]
        return cv2.cvtColor(np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR)), cv2.COLOR_BGR2RGB)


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
