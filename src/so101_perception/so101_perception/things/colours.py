"""Names the colours of pixels, in any shade, and also where the camera has clipped them."""

import colorsys
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from so101_core.frames import Array
from so101_core.ports import Image

# Each name's hues in degrees, its saturations, and its value beside white paper.
_INK = 0.18  # of the paper's brightness, for a picture in which the paper is clipped
_CLIPPED_PAPER = 245  # the level from which it may be
_NAMES = {
    "red": ((352, 0, 8), (0.72, 0.9), 0.85),
    "orange": ((19, 26, 33), (0.62, 0.78, 0.92), 1.0),
    "yellow": ((44, 52, 60), (0.62, 0.78, 0.92), 1.0),
    "green": ((90, 110, 130, 150), (0.5, 0.65, 0.8), 0.7),
    "blue": ((195, 210, 222, 234), (0.55, 0.72, 0.88), 0.85),
    "purple": ((258, 272, 286), (0.42, 0.58, 0.74), 0.75),
    "pink": ((322, 335, 348), (0.34, 0.44, 0.54), 1.0),
    "brown": ((20, 30), (0.45, 0.6), 0.42),
    "white": ((0,), (0.0,), 1.0),
    "grey": ((0,), (0.0,), 0.53),
    "black": ((0,), (0.0,), 0.1),
}
COLOURS = tuple(_NAMES)
NEUTRAL = ("white", "grey", "black")

_PALEST_BLACK = 0.24  # beside paper; a camera's gamma lifts black plastic so far
_DIMMEST = 0.34  # of full light, on a side that faces away from it
_BRIGHTEST = 1.2  # of the light on the paper, under a near lamp
_OUT_OF_RANGE = {True: 0.5, False: 0.12}
"""The cost of each e-fold beyond those two; more for a neutral colour, which has no other mark."""
_FULL_LIGHT = 0.75  # of the light on the paper, which only a top face gets
_ONLY_AS_A_TOP = 0.7  # of a pixel is counted for a colour that would be clipped only there
_BURNT_OUT = 0.85  # likewise, for any colour but white where all three channels are clipped
_SHADES = np.geomspace(0.12, 1.8, 22)
_NOISE = 40.0  # levels that are added to a pixel's length, since a dark one's hue says little
_FITS = 0.07  # of a pixel's length; so near to a colour, and as near as to any other, it has it
_TIE = 0.03  # of a pixel's length, within which a second colour fits as well as the best
_LEVELS = 32  # for each channel of the table that pixels are looked up in
_EARLIER = 0.5  # of its likeness in an earlier view, which is too little for a main colour
_LIT = 230.0  # the level of paper in a well exposed picture
_UNLIKE = [COLOURS.index(name) for name in ("orange", "green", "blue")]  # Only glare fits all
_SHOWN = 0.03  # of the pixels, outside any glare, from which a colour has really shown
_SECOND = 0.2  # of the pixels, from which a second colour is worth naming


@dataclass(frozen=True)
class Colouring:
    shares: Mapping[str, float]
    """Of the pixels that may have each colour. A clipped one may have several."""
    names: tuple[str, ...]
    """The one or two that account for it."""
    only_in_glare: frozenset[str] = frozenset()
    """The hues that it may have just where it is burnt out, which fits almost any."""

    def __str__(self) -> str:
        return " and ".join(self.names)

    def likeness(self, name: str) -> float:
        """From 0 to 1, for its main colour."""
        return self.shares[name] / max(1e-9, *self.shares.values())

    @property
    def _shown(self) -> set[str]:
        return {name for name in COLOURS if self.shares[name] >= _SHOWN} - self.only_in_glare

    def likeness_but(self, names: Collection[str]) -> float:
        return max((self.likeness(name) for name in COLOURS if name not in names), default=0)

    def after(self, earlier: "Colouring") -> "Colouring":
        """With what an earlier view showed, which may have been another side."""
        shares = {n: max(self.likeness(n), _EARLIER * earlier.likeness(n)) for n in COLOURS}
        return Colouring(shares, self.names, self.only_in_glare - earlier._shown)

    def overlap(self, other: "Colouring") -> float:
        """From 0 to 1, for two views of one thing."""
        return max(min(self.likeness(name), other.likeness(name)) for name in COLOURS)


def possible_colours(rgb: NDArray[np.uint8], white: float) -> NDArray[np.float32]:
    """For each pixel, from 0 to 1 for each of COLOURS. `white` is the level of lit paper."""
    stops, step = round(4 * np.log2(white)), 256 // _LEVELS
    table = _table(stops)
    cells = (rgb // step).astype(np.int32) @ np.array([_LEVELS**2, _LEVELS, 1], np.int32)
    new = np.unique(cells[np.isnan(table[cells, 0])])
    pixels = (np.column_stack(np.unravel_index(new, (_LEVELS,) * 3)) + 0.5) * step
    table[new] = _possible(pixels.astype(np.float32), stops)
    return table[cells]


def rgb_of(name: str) -> tuple[float, float, float]:
    """From 0 to 1, for showing it."""
    hues, saturations, value = _NAMES[name]
    return colorsys.hsv_to_rgb(hues[len(hues) // 2] / 360, saturations[-1], value)


def blend_of(*names: str) -> str:
    """The colour that they give side by side, from too far to be told apart."""
    mean = np.mean([rgb_of(name) for name in names], axis=0) * _LIT * _FULL_LIGHT
    return COLOURS[int(possible_colours(mean.astype(np.uint8)[None], _LIT).argmax())]


def colouring(possible: NDArray[np.float32]) -> Colouring:
    """Of the pixels whose rows these are."""
    shares = possible.mean(axis=0)
    first = int(np.argmax(shares))
    rest = (possible * (possible[:, [first]] == 0)).mean(axis=0)
    names = [COLOURS[first]]
    second = COLOURS[int(np.argmax(rest))]
    if rest.max() >= _SECOND and {second, names[0]} not in ({"white", "grey"}, {"grey", "black"}):
        names.append(second)
    glare = possible[:, _UNLIKE].all(axis=1)
    unproven = (possible[~glare].sum(axis=0) < _SHOWN * len(possible)) & (shares > 0)
    hues = frozenset(compress(COLOURS, unproven)) - set(NEUTRAL)
    return Colouring(dict(zip(COLOURS, shares.tolist(), strict=True)), tuple(names), hues)


@lru_cache(maxsize=16)
def _table(_quarter_stops: int) -> NDArray[np.float32]:
    """It is filled in as colours turn up."""
    return np.full((_LEVELS**3, len(COLOURS)), np.nan, np.float32)


def _possible(pixels: NDArray[np.float32], quarter_stops: int) -> Array:
    squares = (pixels**2).sum(axis=1)
    costs, in_shade = [], []
    for name in COLOURS:
        looks, penalties, shaded = _looks(name, 2 ** (quarter_stops / 4))
        nearest = squares[:, None] - 2 * pixels @ looks.T + (looks**2).sum(axis=1)
        misses = np.sqrt(nearest.clip(min=0)) / (np.sqrt(squares) + _NOISE)[:, None] + penalties
        costs.append(misses.min(axis=1))
        in_shade.append(misses[:, shaded].min(axis=1))
    cost = np.column_stack(costs)
    best = cost.min(axis=1, keepdims=True)
    limit = np.where(best < _FITS, best + _TIE, best)
    only_as_a_top = (np.column_stack(in_shade) > limit) & ((pixels > 240).sum(axis=1) > 1)[:, None]
    weights = np.where(only_as_a_top, _ONLY_AS_A_TOP, 1)
    burnt = np.outer((pixels > 240).all(axis=1), [name != "white" for name in COLOURS])
    return np.asarray((cost <= limit) * weights * np.where(burnt, _BURNT_OUT, 1))


@lru_cache(maxsize=16 * len(COLOURS))
def _looks(name: str, white: float) -> tuple[Array, Array, NDArray[np.bool_]]:
    """The pixels that this colour gives, how unlikely each one's light is, and if it is shaded."""
    hues, saturations, value = _NAMES[name]
    value = _PALEST_BLACK if name == "black" else value
    tints = np.array([colorsys.hsv_to_rgb(h / 360, s, value) for h in hues for s in saturations])
    shades = np.geomspace(0.02, 2.4, 90) if name in NEUTRAL else _SHADES
    dimmest = 0.0 if name == "black" else _DIMMEST
    beyond = np.log(np.maximum(np.maximum(dimmest / shades, shades / _BRIGHTEST), 1))
    looks = np.minimum(white * tints[:, None] * shades[:, None], 252).reshape(-1, 3)
    penalties = np.tile(beyond * _OUT_OF_RANGE[name in NEUTRAL], len(tints))
    return (
        looks.astype(np.float32),
        penalties.astype(np.float32),
        np.tile(shades < _FULL_LIGHT, len(tints)),
    )


def white_level(printed: Image) -> float:
    """Of lit paper, from pixels that are partly ink. Where it is clipped, what it would be."""
    ink, paper = np.percentile(printed.mean(axis=1), [12, 88]).tolist()
    return max(paper, 16.0) if paper < _CLIPPED_PAPER else max(255.0, min(ink / _INK, 4 * 255.0))
