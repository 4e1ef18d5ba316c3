"""Where a fixed camera saw a thing taken from, and where put, by an episode's own pictures.

A cube of five pixels is too faint to be found by way of the actions' error: a small network learns
the scenes by heart instead. Told where to look, it learns the cube's looks from a few dozen.
"""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from so101_act.keypoints.heat_maps import STRIDE, cell_pixels
from so101_act.positions import Floats, cell_centres
from so101_act.training.augment import Move
from so101_act.training.pictures import JpegCache
from so101_core.ports import Image

LANDMARKS = 2  # where a thing was taken from, and where it was put
_SURROUNDINGS = 11
"""Pixels across. A thing must be much smaller."""
_FIXED = 0.35
"""The correlation of detail, between an episode's start and middle, of a camera that stands."""
_FAINTEST = 3.0  # levels of change, above the video's noise
_USUAL = 5.0  # a place that changes in one episode of so many is trusted half as much


def landmarks(reels: Sequence[JpegCache]) -> Floats:
    """For one camera: by episode, the x and y in pixels of both places; NaN if unseen."""
    found = np.full((len(reels), LANDMARKS, 2), np.nan, np.float32)
    sample = reels[:: 1 + len(reels) // 20]
    if np.median([_likeness(reel) for reel in sample]) < _FIXED:
        return found
    # The arm never comes back exactly, and its edges would outshine the thing.
    usual = np.mean([_changes(reel).sum(axis=0) > _FAINTEST for reel in sample], axis=0)
    trust = 1 / (1 + (_USUAL * usual) ** 4)
    for places, reel in zip(found, reels, strict=True):
        for place, change in zip(places, _changes(reel) * trust, strict=True):
            _, strength, _, spot = cv2.minMaxLoc(change)
            place[:] = spot if strength > _FAINTEST else np.nan
    return found


def moved_centres(grid: tuple[int, int], move: Move) -> Floats:
    """As `cell_centres`, for a picture that was moved: where each cell's content was before."""
    (centres, pitch), pixels = _cells(grid), cell_pixels(grid)
    return np.asarray(centres + pitch * (move.back(pixels) - pixels), np.float32)


@cache
def _cells(grid: tuple[int, int]) -> tuple[Floats, Floats]:
    """Their centres as the network has them, and a pixel's size in those units."""
    centres = cell_centres(*grid)
    return centres, (centres[-1] - centres[0]) / np.maximum(np.subtract(grid[::-1], 1), 1) / STRIDE


def _detail(rgb: Image) -> Floats:
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    return np.abs(grey.astype(np.float32) - cv2.medianBlur(grey, _SURROUNDINGS))


def _likeness(reel: JpegCache) -> float:
    first, middle = (_detail(reel.picture(index)).ravel() for index in (0, len(reel) // 2))
    first, middle = (np.sqrt(each) - np.sqrt(each).mean() for each in (first, middle))
    return float(first @ middle / (np.linalg.norm(first) * np.linalg.norm(middle) + 1e-6))


def _changes(reel: JpegCache) -> Floats:
    """How much has changed by the episode's end: where detail has gone, and where it has come."""
    first, last = reel.picture(0), reel.picture(len(reel) - 1)
    changed = cv2.GaussianBlur(cv2.absdiff(first, last).mean(axis=2, dtype=np.float32), (0, 0), 1.5)
    gone = cv2.GaussianBlur(_detail(first) - _detail(last), (0, 0), 3)
    return np.asarray(changed * np.clip([gone, -gone], 0, 1))
