"""A fixed camera's lens and pose, fitted to where it has seen the jaw.

If no wrist camera has measured the arm, the joints' zeros are fitted too.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np
from numpy.typing import NDArray

from so101_calibration.alignment.unknowns import (
    DEGREE,
    JOINT_NOISE,
    JOINT_PRIORS,
    Parts,
    Solution,
    Unknowns,
    alignment_values,
    solve,
)
from so101_calibration.self_calibration.lens_model import LENS_PRIORS, folding, lens_of
from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.frames import Array, apply, from_rotation_vector, inverse, transform
from so101_core.joints import GRIPPER, PAN
from so101_core.ports import Lens
from so101_perception.intrinsics.rectify import raw_pixels
from so101_perception.scene.jaw import Finger, Sighting

_OWN_PRIORS = {
    **LENS_PRIORS,
    "camera": (0, [0.3] * 3 + [0.3] * 3),
    "jaw_zero": (0, [2 * DEGREE]),
    "finger": (0, [0.001] * 3),  # m by which its middle seems to lie from the model's
}
_FINGER_NOISE = 0.8  # pixels
_BLOB_NOISE = 0.01  # of the picture's diagonal; a blob's middle is no point of the jaw
_BLOB_LEEWAY = 0.03  # of that diagonal, for a first guess with wrong zeros and no distortion
_FOCALS = (-0.55, -0.2, 0.15)  # logarithms over the usual focal length, to try
_ROLLS = np.radians(np.arange(-180, 180, 45))  # deg; zeros to try, where it may be anything
_GUESSES = 4  # of each kind that are refined; bounds the time
_VIEWS = -0.9, 0.6  # logarithms over the usual focal length: 125 to 45 deg across the diagonal
_OFF_CENTRE = 0.05  # of the diagonal
_FEWEST_BLOBS = 6  # that a guess must explain
_FIRST_REACH = 0.02  # of the picture's diagonal, around which a guess may look for the fingers


@dataclass(frozen=True, eq=False)
class JawFit:
    start: Alignment
    first_pose: Array
    parts: Parts
    size: tuple[int, int]
    solution: Solution | None = None

    @property
    def lens(self) -> Lens:
        return lens_of(self.parts, self.size)

    @property
    def camera(self) -> Array:
        moved = self.parts["camera"]
        return self.first_pose @ transform(moved[:3], from_rotation_vector(moved[3:]))

    @property
    def is_plausible(self) -> bool:
        centred = np.abs(self.parts["centre"]).max() < _OFF_CENTRE
        return bool(centred and _VIEWS[0] < self.parts["focal"][0] < _VIEWS[1])

    @property
    def alignment(self) -> Alignment:
        """Unchecked: its values may lie beyond what a file allows."""
        if "zeros" not in self.parts:
            return self.start
        zeros = self.parts["zeros"] * (np.arange(5) != PAN) + self.start.zeros
        values = alignment_values(self.parts | {"zeros": zeros}, list(JOINT_PRIORS))
        return self.start.model_copy(update=values)


@dataclass(frozen=True, eq=False)
class Fingers:
    """Where each was found, a row for each."""

    sightings: NDArray[np.int_]
    """The index of its sighting."""
    joints: Array
    pixels: Array
    match: float = 0.0
    """How well all of them fit their pictures, summed."""

    def rows(self, chosen: NDArray[np.bool_]) -> "Fingers":
        return Fingers(self.sightings[chosen], self.joints[chosen], self.pixels[chosen])


class JawFitter:
    def __init__(self, config: Config, known: Alignment | None) -> None:
        """`known` is the arm as its wrist camera has measured it."""
        self._config, self._known = config, known
        self.finger = Finger(config.arm.nominal)
        self._unknowns = Unknowns(_OWN_PRIORS | ({} if known else dict(JOINT_PRIORS)))

    def bodies(self, fit: JawFit, measured: Array) -> Array:
        """The arm's, for six joints."""
        alignment = fit.alignment
        model = alignment.model(self._config)
        q = measured + alignment.joint_correction(model, measured)
        q[GRIPPER] += fit.parts["jaw_zero"][0]
        return model.bodies(q)

    def guess(self, sightings: Sequence[Sighting]) -> tuple[JawFit, float] | None:
        """From nothing, and how well the fingers then fit. None if no camera explains the blobs.

        The jaw's shadows fit a camera too, though mostly one that no webcam is like.
        """
        results, diagonal = [], math.hypot(*sightings[0].change.shape)
        for rough, explained in self._guesses([each for each in sightings if len(each.blobs)]):
            fit = self.fit(rough, explained, _BLOB_NOISE * diagonal)
            for share in (2, 1, 0.5):
                fingers = self.fingers(fit, sightings, round(share * _FIRST_REACH * diagonal))
                if len(fingers.pixels) >= _FEWEST_BLOBS and fit.is_plausible:
                    fit = self.fit(fit, fingers, 3 * share * _FINGER_NOISE)
            if fit.is_plausible:
                found = self.fingers(fit, sightings, round(_FIRST_REACH * diagonal / 5))
                results.append((fit, found.match))
        return max(results, key=lambda result: result[1], default=None)

    def _guesses(self, seen: Sequence[Sighting]) -> list[tuple[JawFit, Fingers]]:
        """The cameras that explain most blobs; and, in case those were shadows, the other blobs."""
        if len(seen) < _FEWEST_BLOBS:
            return []
        owners = np.repeat(np.arange(len(seen)), [len(each.blobs) for each in seen])
        joints = np.array([each.joints.mean(axis=0) for each in seen])[owners]
        blobs, (height, width) = (
            Fingers(owners, joints, np.vstack([e.blobs for e in seen])),
            seen[0].change.shape,
        )
        leeway = _BLOB_LEEWAY * math.hypot(width, height)
        rounds: tuple[list[tuple[float, JawFit, Fingers]], ...] = [], []
        for roll, focal in itertools.product([0.0] if self._known else _ROLLS, _FOCALS):
            start = self._known or Alignment(zeros=(0, 0, 0, 0, float(roll)))
            parts = self._unknowns.parts(self._unknowns.expected) | {"focal": np.array([focal, 0])}
            fit, left = JawFit(start, np.eye(4), parts, (width, height)), blobs
            for found in rounds:
                if len(set(left.sightings)) < _FEWEST_BLOBS:
                    break
                points = self._points(fit, left.joints, self._torques(fit, left.joints))
                if (pose := _camera_for(points, left.pixels, fit.lens, leeway)) is None:
                    break
                misses = np.linalg.norm(
                    raw_pixels(fit.lens, apply(inverse(pose), points)) - left.pixels, axis=1
                )
                if pose[2, 3] > 0 and len(set(left.sightings[misses < leeway])) >= _FEWEST_BLOBS:
                    gain = float(np.maximum(leeway - misses, 0).sum())
                    found.append((-gain, replace(fit, first_pose=pose), left.rows(misses < leeway)))
                left = left.rows(misses >= leeway)
        best = (sorted(found, key=lambda each: each[0])[:_GUESSES] for found in rounds)
        return [(fit, explained) for each in best for _, fit, explained in each]

    def fingers(self, fit: JawFit, sightings: Sequence[Sighting], reach: int) -> Fingers:
        """Those that show within so many pixels of where the fit has them."""
        rows, camera, lens = [], fit.camera, fit.lens
        for index, sighting in enumerate(sightings):
            for q in sighting.joints:
                if found := self.finger.find(
                    sighting.change, [self.bodies(fit, q)], camera, lens, reach
                ):
                    rows.append((index, *q, *found.pixel, found.match))
        table = np.reshape(rows, (-1, 10))
        return Fingers(
            table[:, 0].astype(int), table[:, 1:7], table[:, 7:9], float(table[:, 9].sum())
        )

    def fit(self, like: JawFit, fingers: Fingers, noise: float = _FINGER_NOISE) -> JawFit:
        """Free play shifts both fingers of a sighting alike, and is weighted so."""
        torques = self._torques(like, fingers.joints)
        misses = partial(self._misses, fingers=fingers, torques=torques)
        offsets = np.diag(np.append(JOINT_NOISE, 0))[:GRIPPER]
        play = np.array([(misses(like, offset=each) - misses(like)).ravel() for each in offsets])
        owners = fingers.sightings.repeat(2)
        covariance = (play.T @ play) * (owners == owners[:, None]) + noise**2 * np.eye(len(owners))
        weights = np.linalg.inv(np.linalg.cholesky(covariance))

        def weighted(scaled: Array) -> Array:
            fit = self._at(like, scaled)
            return np.append(weights @ misses(fit).ravel(), folding(fit.lens))

        solution = solve(weighted, self._unknowns.scaled(like.parts), finely=True)
        return replace(self._at(like, solution.scaled), solution=solution)

    def errors(self, fit: JawFit, fingers: Fingers) -> Array:
        """Metres across the line of sight, from where each finger is expected to where it is."""
        torques = self._torques(fit, fingers.joints)
        depths = apply(inverse(fit.camera), self._points(fit, fingers.joints, torques))[:, 2]
        pixels = np.linalg.norm(self._misses(fit, fingers, torques), axis=1)
        return np.asarray(pixels * depths / fit.lens.matrix[0, 0])

    def bias(self, fit: JawFit, measured: Array) -> Array:
        """Pixels from where the alignment alone has the finger to where the whole fit does."""
        joints, plain = measured[None], {"jaw_zero": np.zeros(1), "finger": np.zeros(3)}
        nowhere, torques = (
            Fingers(np.zeros(1, int), joints, np.zeros((1, 2))),
            self._torques(fit, joints),
        )
        whole, alone = (
            self._misses(f, nowhere, torques) for f in (fit, replace(fit, parts=fit.parts | plain))
        )
        return np.asarray((whole - alone)[0])

    def doubt(self, fit: JawFit, poses: Sequence[Array]) -> float:
        """Metres, RMS, by which the arm may miss what the camera shows, at these true poses."""
        assert fit.solution is not None
        joints = np.pad(np.subtract(poses, fit.alignment.zeros), ((0, 0), (0, 1)))
        torques = self._torques(fit, joints)
        points = self._points(fit, joints, torques)
        seen = apply(inverse(fit.camera), points)
        pixels = raw_pixels(fit.lens, seen)
        shown = np.all((pixels > 0) & (pixels < fit.size), axis=1)
        fingers = Fingers(np.arange(len(joints)), joints, pixels)

        def places(scaled: Array) -> Array:
            other = self._at(fit, scaled)
            across = self._misses(other, fingers, torques) * seen[:, 2:] / fit.lens.matrix[0, 0]
            return np.column_stack([across, self._points(other, joints, torques)[:, 2]])[shown]

        return float(
            np.linalg.norm(fit.solution.deviation(places)) / math.sqrt(max(shown.sum(), 1))
        )

    def _at(self, like: JawFit, scaled: Array) -> JawFit:
        return replace(like, parts=self._unknowns.parts(scaled))

    def _torques(self, fit: JawFit, joints: Array) -> Array:
        model, zeros = self._config.arm.nominal, np.append(fit.alignment.zeros, 0)
        return np.array([model.gravity_torque(q + zeros) for q in joints])

    def _points(self, fit: JawFit, joints: Array, torques: Array) -> Array:
        """The finger's middle in base_link."""
        alignment = fit.alignment
        true = joints + alignment.correction_under(torques)
        true[:, GRIPPER] += fit.parts["jaw_zero"][0]
        jaws = alignment.model(self._config).body_poses(true, GRIPPER + 1)
        return np.asarray(jaws[:, :3] @ np.append(self.finger.middle + fit.parts["finger"], 1))

    def _misses(
        self, fit: JawFit, fingers: Fingers, torques: Array, offset: Array | float = 0.0
    ) -> Array:
        points = self._points(fit, fingers.joints + offset, torques)
        return raw_pixels(fit.lens, apply(inverse(fit.camera), points)) - fingers.pixels


def _camera_for(points: Array, pixels: Array, lens: Lens, leeway: float) -> Array | None:
    found, turn, shift, _ = cv2.solvePnPRansac(
        points,
        pixels,
        lens.matrix,
        lens.distortion,
        iterationsCount=1000,
        reprojectionError=leeway,
        flags=cv2.SOLVEPNP_AP3P,
    )
    return inverse(transform(np.ravel(shift), cv2.Rodrigues(turn)[0])) if found else None
