"""Judges whether intrinsics can be a real camera's, and the configured camera's."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from so101_core.config import CameraConfig, Config
from so101_core.errors import BadInputError
from so101_core.ports import Lens
from so101_perception.intrinsics.intrinsics_file import Intrinsics, read_intrinsics

_AGAIN = "Calibrate it again with 'so101 camera calibrate'."


@dataclass(frozen=True)
class LensFinding:
    code: str
    message: str


def configured_lens(config: Config, name: str) -> Lens:
    """Raises BadInputError unless the camera's file is readable, plausible and of its size."""
    camera = config.cameras.named(name)
    if not camera.intrinsics:
        raise BadInputError(
            f"cameras.{name}.intrinsics is not set. Run 'so101 camera calibrate --camera {name}', "
            "and put its file in the configuration."
        )
    intrinsics = read_intrinsics(Path(camera.intrinsics))
    lens = intrinsics.lens
    findings = size_mismatch(lens, camera.width, camera.height, f"cameras.{name}")
    if findings := findings + focus_mismatch(intrinsics, camera, name) + implausible(lens):
        raise BadInputError("\n".join(f"{camera.intrinsics}: {f.message}" for f in findings))
    return lens


def nominal_lens(camera: CameraConfig) -> Lens:
    """A guess: good enough to find tags with, but not to measure."""
    focal = camera.height / 2 / math.tan(camera.vertical_view / 2)
    centre = (camera.width - 1) / 2, (camera.height - 1) / 2
    matrix = np.array([[focal, 0, centre[0]], [0, focal, centre[1]], [0, 0, 1]])
    return Lens(camera.width, camera.height, matrix, np.zeros(5), matrix)


def focus_mismatch(intrinsics: Intrinsics, camera: CameraConfig, name: str) -> list[LensFinding]:
    if intrinsics.focus in (None, str(camera.focus)):
        return []
    message = (
        f"The calibration is for focus {intrinsics.focus!r}, but cameras.{name}.focus is "
        f"{camera.focus}, which changes the focal length. Set it back, or calibrate again."
    )
    return [LensFinding("focus", message)]


def size_mismatch(lens: Lens, width: int, height: int, what: str) -> list[LensFinding]:
    if (lens.width, lens.height) == (width, height):
        return []
    message = (
        f"The calibration is for {lens.width}x{lens.height}, but {what} is {width}x{height}. "
        "Webcams crop as well as scale, so run the camera at the calibrated size, or calibrate it "
        "at this one."
    )
    return [LensFinding("resolution", message)]


def view_deg(lens: Lens) -> tuple[float, float]:
    """Horizontal and vertical, of a pinhole with the lens's focal lengths."""
    across, down = np.degrees(
        2 * np.arctan((lens.width, lens.height) / lens.matrix.diagonal()[:2] / 2)
    )
    return float(across), float(down)


def reach(lens: Lens) -> float:
    """The tangent of the angle from the axis to the rectified picture's farthest corner."""
    centre, size = lens.rectified[:2, 2], np.array([lens.width, lens.height])
    return math.hypot(*(np.maximum(centre, size - 1 - centre) / lens.rectified.diagonal()[:2]))


def implausible(lens: Lens) -> list[LensFinding]:
    (fx, _, cx), (_, fy, cy), _ = lens.matrix
    across, growth = view_deg(lens)[0], lens.rectified.diagonal()[:2] / (fx, fy)
    tangential = np.abs(lens.distortion[2:4]).max()
    tests = {
        "focal_length": (
            not 15 <= across <= 140,
            (
                f"A focal length of {fx:.1f} px gives a view {across:.0f} degrees wide; "
                "webcams have 15 to 140."
            ),
        ),
        "aspect": (
            abs(fx / fy - 1) > 0.05,
            f"The focal lengths {fx:.1f} and {fy:.1f} differ by over 5 %, but pixels are square.",
        ),
        "centre": (
            max(abs(cx / lens.width - 0.5), abs(cy / lens.height - 0.5)) > 0.15,
            (
                f"The optical centre ({cx:.0f}, {cy:.0f}) is far from the middle of a "
                f"{lens.width}x{lens.height} picture, as if it were measured at another size."
            ),
        ),
        "projection": (
            growth.min() < 0.4 or growth.max() > 1.6,
            f"The projection_matrix has {growth[0]:.2f} times the camera's focal length.",
        ),
        "tangential": (
            tangential > 0.05,
            (
                f"A tangential coefficient is {tangential:.2f}, where lenses have under 0.05. "
                "The order must be k1, k2, p1, p2, k3."
            ),
        ),
        "fold": (
            _folds(lens),
            (
                "The distortion folds the picture back on itself, as when the board never "
                "reached the picture's corners."
            ),
        ),
    }
    return [LensFinding(code, f"{text} {_AGAIN}") for code, (bad, text) in tests.items() if bad]


def _folds(lens: Lens) -> bool:
    """Whether the radial polynomial turns back within the rectified picture, its tips aside."""
    k1, k2, _, _, k3, k4, k5, k6 = np.append(lens.distortion, np.zeros(3))[:8]
    radius = np.linspace(0, 0.9 * reach(lens), 200)
    below = np.polyval([k6, k5, k4, 1], radius**2)
    bent = radius * np.polyval([k3, k2, k1, 1], radius**2) / np.where(below, below, 1e-12)
    return bool((np.diff(bent) <= 0).any())
