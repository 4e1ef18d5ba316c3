"""Samples for the transformer, which need no pictures: the arm beside a demonstration's path.

The keypoints that it would see from there follow from the geometry, and are given a camera's
errors. The chunk leads back onto the path, and goes on along it once the jaws are lined up.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from so101_act.architecture import Architecture
from so101_act.keypoints.heat_maps import Sightings
from so101_act.keypoints.rig import at_start, headings
from so101_act.positions import Floats
from so101_act.training.picks.paths import Paths
from so101_core.frames import Array
from so101_core.joints import GRIPPER, PAN, ROLL

Mask = NDArray[np.bool_]

_STRAY = 0.25, 6.0  # degrees; the least and the most deviation of the joints from the path
_STRAY_BY_JOINT = 1.0, 1.0, 1.2, 1.5, 3.0  # of that; the last joints move the jaws least
_STRAY_IN_CONTACT = 0.7  # degrees at most, while the jaw closes or opens
_UNDER = 0.003  # m by which the jaws may stray below a grasp or a release
_TURN = 25.0  # degrees by which a scene is turned about the pan axis at most
_RETURN_TIME = 0.2  # s in which the way back to the path shrinks to 1/e
_LINED_UP = 0.002  # m aside, within which the jaws may close or open
_FUNNEL = 0.06  # m before that, from where the tolerance is doubled and grows fast
_ROLL_LEVER = 0.012  # m; turns the roll's error into a distance
_AT_THE_END = 0.006  # m from a grasp or a release, where an error along the way counts too
_SNAGGED = 0.012  # m aside, at which jaws that are low must first rise
_LOST = 0.05  # of the samples, in which the jaws have missed the thing
_LOST_BY = 0.02, 0.045  # m
_MOVED = 0.3  # of those near the thing, in which it no longer lies where the fixed camera saw it
_MOVED_BY = 0.025  # m
_NEAR = 0.14  # m from the thing
_FIXED_ERRORS = 0.006, 0.002  # m, for a thing of a few pixels and for its destination
_DONE_ERROR = 0.012  # m by which the thing seems off its destination once it is there
_PIXEL_ERROR = 0.007  # of the wrist picture's width
_YAW_ERROR = 0.06  # rad, near the thing. It is greater from afar
_AGE = 0.02, 0.1  # s of a wrist picture, beyond its delay
_AGE_ERROR = 0.012  # s
_MISSED = 0.03  # of the things in view
_MISTAKEN = (
    0.02,
    0.15,
)  # of the pictures with the thing and without, in which something else is seen


class Motions(NamedTuple):
    features: list[Floats]
    """By camera."""
    states: Array
    chunks: Array
    """The arm's poses as changes from the state, and the jaw's goals."""


@dataclass
class _Draw:
    """A row for each sample."""

    episodes: NDArray[np.int64]
    rows: Array
    on_path: Array
    """The six joints."""
    stray: Array
    lost: Mask


class MotionSampler:
    def __init__(self, paths: Paths, shape: Architecture, start: Array, fps: float) -> None:
        assert shape.rig is not None
        self._paths, self._shape, self._rig = paths, shape, shape.rig
        self._start, self._fps = start, fps
        rows, episodes = np.arange(len(paths.rows)), paths.episode
        grips = self._rig.grips(self._rig.tools(paths.rows))
        ends = np.where((rows < paths.shut[episodes])[:, None], *self._ends(episodes))
        near = np.linalg.norm(grips - ends, axis=1) < _FUNNEL
        weights = (1 + near) * (1 + (rows < paths.release[episodes]))
        weights += 3 * at_start(paths.rows, start)
        self._odds = np.cumsum(weights) / weights.sum()

    def sample(self, count: int, rng: np.random.Generator, augment: bool) -> Motions:
        paths, rig = self._paths, self._rig
        draw = self._draw(count, rng, augment)
        states = draw.on_path + draw.stray
        tools = rig.tools(states)
        chunks = self._chunks(draw, tools)
        things = self._things(draw, tools, states, rng)
        seen, then = self._wrist(draw, things, rng)
        wrist_key, fixed_key = self._shape.wrist_and_fixed
        places = self._places(draw, states, rig.grips(tools), rng)
        features = {
            wrist_key: rig.wrist_features(tools, then, seen, self._shape.cameras[wrist_key]),
            fixed_key: rig.fixed_features(tools, places),
        }
        # Turning the whole scene about the pan axis changes neither the features nor the chunk.
        turned = augment & (draw.rows < paths.release[draw.episodes]) & (rng.random(count) < 0.7)
        states[:, PAN] += turned * rng.uniform(-_TURN, _TURN, count)
        return Motions([features[key] for key in self._shape.cameras], states, chunks)

    def _ends(self, episodes: NDArray[np.int64]) -> tuple[Array, Array]:
        return self._paths.picked[episodes], self._paths.put[episodes]

    def _draw(self, count: int, rng: np.random.Generator, augment: bool) -> _Draw:
        paths, rig = self._paths, self._rig
        whole = np.searchsorted(self._odds, rng.random(count))
        episodes = paths.episode[whole]
        first, clear, closing, shut, release = (
            each[episodes]
            for each in (paths.first, paths.clear, paths.closing, paths.shut, paths.release)
        )
        rows = whole + augment * rng.uniform(-0.5, 0.5, count)
        lost = augment & (rng.random(count) < _LOST) & (clear > first)
        rows = np.where(lost, closing + rng.random(count) ** 2 * (release - closing) / 2, rows)
        on_path = paths.at(rows[:, None], episodes)[:, 0, : GRIPPER + 1]
        sizes = augment * np.exp(rng.uniform(np.log(_STRAY[0]), np.log(_STRAY[1]), count))
        contact = ((closing < rows) & (rows < shut + 1)) | ((release < rows) & (rows < release + 4))
        sizes = np.where(contact & ~lost, np.minimum(sizes, _STRAY_IN_CONTACT), sizes)
        stray = rng.standard_normal((count, GRIPPER + 1))
        stray[:, :GRIPPER] *= sizes[:, None] * _STRAY_BY_JOINT
        stray[:, GRIPPER] *= 0.5 * augment
        floors = np.where(rows < shut + 4, *(end[:, 2] for end in self._ends(episodes))) - _UNDER
        stray[rig.grips(rig.tools(on_path + stray))[:, 2] < floors] *= -1
        # A run begins with the jaw as the last one has left it.
        beginning = augment & (rows < closing) & at_start(on_path, self._start)
        left = paths.rows[paths.last[episodes].astype(int), GRIPPER]
        stray[:, GRIPPER] += beginning * rng.random(count) * (left - on_path[:, GRIPPER])
        return _Draw(episodes, rows, on_path, stray, lost)

    def _chunks(self, draw: _Draw, tools: Array) -> Array:
        paths, rig, episodes, rows = self._paths, self._rig, draw.episodes, draw.rows
        approaching, clear = rows <= paths.closing[episodes], paths.clear[episodes]
        carrying = (paths.shut[episodes] + 1 < rows) & (rows <= paths.release[episodes])
        grips = rig.grips(rig.tools(draw.on_path))
        way = np.where(approaching[:, None], *self._ends(episodes)) - grips
        distance, error = np.linalg.norm(way, axis=1), rig.grips(tools) - grips
        along = (
            (error * way).sum(axis=1) / np.maximum(distance, _AT_THE_END) * (distance > _AT_THE_END)
        )
        aside = np.sqrt(np.maximum((error**2).sum(axis=1) - along**2, 0))
        off = np.hypot(aside, approaching * _ROLL_LEVER * np.radians(draw.stray[:, ROLL]))
        tolerance, lag = _LINED_UP * (1 + (distance / _FUNNEL) ** 3), _RETURN_TIME * self._fps
        wait = lag * np.log(np.maximum(off / tolerance, 1)) * (approaching | carrying)
        rising = draw.lost | (approaching & (rows > clear) & (aside > _SNAGGED))
        back = (rising * (rows - clear))[:, None]
        # The way back up is quicker than the descent was, and a missed grasp is not repeated.
        frames = np.arange(self._shape.chunk_size) - back / 2
        along_path = np.where(frames < 0, -2 * frames, np.maximum(frames - wait[:, None], 0))
        ahead = paths.at(rows[:, None] - back + along_path, episodes)
        opened = paths.rows[clear.astype(int), -1]
        jaw = np.where(draw.lost[:, None], opened[:, None], ahead[..., -1])
        remaining = np.exp(-np.maximum(frames, 0) / lag)[..., None]
        arm = ahead[..., :GRIPPER] - draw.on_path[:, None, :GRIPPER]
        return np.dstack([arm + (remaining - 1) * draw.stray[:, None, :GRIPPER], jaw])

    def _things(self, draw: _Draw, tools: Array, states: Array, rng: np.random.Generator) -> Array:
        """Where each one's centre is. For those that are lost, it also sets the jaw's state."""
        paths, episodes, count = self._paths, draw.episodes, len(states)
        picked, put = self._ends(episodes)
        things = np.where((draw.rows > paths.release[episodes])[:, None], put, picked)
        held = (paths.shut[episodes] <= draw.rows) & (draw.rows <= paths.release[episodes])
        things = np.where(held[:, None], self._rig.grips(tools), things)
        missed = rng.uniform(*_LOST_BY, count) * np.exp(2j * np.pi * rng.random(count))
        empty = rng.random(count) < 0.5
        missed *= np.where(empty, rng.random(count), 1)
        elsewhere = picked + np.column_stack([missed.real, missed.imag, np.zeros(count)])
        tightest = paths.rows[paths.release[episodes].astype(int) - 1, -1]
        widest = paths.rows[paths.clear[episodes].astype(int), GRIPPER]
        jaw = np.where(
            empty,
            tightest + rng.uniform(-2, 2, count),
            tightest + (widest - tightest) * rng.random(count),
        )
        states[draw.lost, GRIPPER] = jaw[draw.lost]
        return np.asarray(np.where(draw.lost[:, None], elsewhere, things))

    def _wrist(
        self, draw: _Draw, things: Array, rng: np.random.Generator
    ) -> tuple[Sightings, Array]:
        """With the tool's poses from which each is believed to have been seen."""
        paths, rig, count = self._paths, self._rig, len(things)
        size = self._shape.cameras[rig.wrist_key]
        ages = (
            rig.delay
            + rng.uniform(*_AGE, (count, 1))
            + _AGE_ERROR * rng.standard_normal((count, 2))
        )
        past = paths.at(draw.rows[:, None] - ages * self._fps, draw.episodes)[..., : GRIPPER + 1]
        stray = draw.stray * rng.uniform(0.8, 1.6, (count, 1))
        truly, believed = (rig.tools(past[:, n] + stray) for n in range(2))
        held = (paths.shut[draw.episodes] <= draw.rows) & (
            draw.rows <= paths.release[draw.episodes]
        )
        things = np.where((held & ~draw.lost)[:, None], rig.grips(truly), things)
        cameras = truly @ rig.wrist.pose
        points = np.einsum("nji,nj->ni", cameras[:, :3, :3], things - cameras[:, :3, 3])
        errors = _PIXEL_ERROR * size[0] * rng.standard_t(3, (count, 2))
        errors *= np.where(draw.rows > paths.closing[draw.episodes], 4, 1)[:, None]
        pixels = rig.wrist.pixels(points, size) + errors
        inside = ((pixels >= 0) & (pixels < size)).all(axis=1)
        pixels[~inside | (rng.random(count) < _MISSED)] = np.nan
        mistaken = rng.random(count) < np.where(inside, *_MISTAKEN)
        pixels[mistaken] = (rng.random((count, 2)) * size)[mistaken]
        doubt = _YAW_ERROR * np.maximum(1, points[:, 2] / _NEAR) ** 2
        yaws = paths.yaw[draw.episodes] - headings(cameras) + doubt * rng.standard_normal(count)
        unknown = mistaken | (draw.rows > paths.closing[draw.episodes])
        yaws = np.where(unknown, 2 * np.pi * rng.random(count), yaws)
        sureness = np.where(unknown, rng.random(count), 1 / np.hypot(1, rig.sides * doubt))
        turns = sureness * rng.uniform(0.8, 1.1, count) * np.exp(1j * rig.sides * yaws)
        return Sightings(pixels, np.column_stack([turns.real, turns.imag])), believed

    def _places(self, draw: _Draw, states: Array, grips: Array, rng: np.random.Generator) -> Array:
        """What no longer bears on the motion is another episode's, so that it tells nothing."""
        paths, episodes, count = self._paths, draw.episodes, len(states)
        places, others = (
            paths.places[episodes],
            paths.places[rng.integers(len(paths.places), size=count)],
        )
        errors = np.tile(_FIXED_ERRORS, (count, 1))
        near = np.linalg.norm(grips - paths.picked[episodes], axis=1) < _NEAR
        errors[near & (rng.random(count) < _MOVED), 0] = _MOVED_BY
        taken = ~draw.lost & (draw.rows > paths.shut[episodes])
        done = (draw.rows > paths.release[episodes]) & at_start(states, self._start)
        places[taken, 0] = others[taken, 0]
        places[done, 0], errors[done, 0] = places[done, 1], _DONE_ERROR
        return np.asarray(places + errors[..., None] * rng.standard_t(5, (count, 2, 2)))
