"""Calibrates a fixed camera's lens and pose, by showing it the jaw all over the table.

A first tour keeps high, and finds the camera. In the second, the jaw faces it from low down.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from so101_calibration.alignment import validation
from so101_calibration.alignment.poses import PoseChooser
from so101_calibration.alignment.touring import JAW, ROUGHLY_KNOWN, Tour
from so101_calibration.alignment.unknowns import rms
from so101_calibration.self_calibration.jaw_fit import Fingers, JawFit, JawFitter
from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.errors import MisalignedError, NoTableError
from so101_core.frames import UP, Array, apply, inverse, rotation_vector
from so101_core.joints import GRIPPER
from so101_core.mirroring import Unmirrored
from so101_core.ports import Arm, Camera, Clock, Lens
from so101_core.workcell import Workcell
from so101_perception.intrinsics.lenses import implausible
from so101_perception.scene.jaw import ANGLES, Sighting, sight_jaw

_FIRST_PANS = np.linspace(-0.9, 0.9, 5)  # rad
_FIRST_REACHES = (0.25, 0.36)  # m from the pan axis
_FIRST_HEIGHTS = 0.1, 0.19  # m from the table to the fingertips; higher, they leave the picture
_STEEP_REACHES = (0.19, 0.27)  # m from the pan axis
_FIRST_TOURS = 3
_FLAT = math.radians(40)  # rad of pitch
_PANS = np.linspace(-1.25, 1.25, 6)  # rad; over all that a square table offers
_REACHES = (0.15, 0.26, 0.37)  # m from the pan axis
_LOW = 0.06, 0.11  # m from the table to the fingertips; near where things lie
_HIGH = 0.13, 0.26  # m; other heights tell the focal length from the distance
_PITCHES = np.radians([-10, 90])  # deg; from just above level to straight down
_SHOWING_PANS = (0.0, 0.4, -0.4)  # rad
_SHOWING_REACHES = (0.2, 0.26, 0.32)  # m from the pan axis
_SHOWING_HEIGHTS = 0.12, 0.18  # m; above whatever may lie on the table by then
_SHOWING_TRIES = 5
_CLEAR_MATCH = 1.0  # of both fingers together; one alone gives up to 0.8
_ROLL = math.radians(50)  # rad to each side; a first fit leaves the roll's stops in doubt
_BY_ONE_CAMERA = math.radians(5)  # rad by which a first fit to the jaw alone may leave a zero off
_MISTAKEN = 3.0  # times the median error, from which something else was taken for a finger
_MOST_MISTAKEN = 0.15  # of the fingers
_TRIES = 25  # random poses for each place; bounds the search
_WELL_SHOWN = 0.85  # of each finger
_APART = 0.035  # m between the two fingers, across the line of sight; of about 45
_REACHES_PX = (0.015, 0.005)  # of the picture's diagonal, around which fingers are looked for
_FEWEST_FIRST = 12  # fingers, of which a sighting has two
_FEWEST_POSES = 13  # in which both fingers were found, or as many fingers in more poses
_WORST_ROUGH_FIT = 0.01  # m; with a worse first fit it is not safe to go near the table
_WORST_ERROR = 0.005  # m, RMS, on the poses left out; the joints' free play gives about 2 mm
_MOST_DOUBT = 0.006  # m, RMS
_LEFT_OUT = 4  # one pose in this many tests the fit
_AIM_IT = (
    "Fix it 40 to 70 cm above the table, out of the arm's reach, with the arm and the table in "
    "front of it in view. Nothing else may move in its picture meanwhile."
)


@dataclass(frozen=True)
class FixedResult:
    alignment: Alignment
    """It is not yet bound to a calibration or a configuration."""
    lens: Lens
    """Of the picture without any mirroring."""
    error: float
    """Metres, RMS, on the poses left out."""
    poses: int


class FixedCalibration:
    def __init__(
        self,
        config: Config,
        clock: Clock,
        arm: Arm,
        camera: Camera,
        known: Alignment | None,
        say: Callable[[str], None],
    ) -> None:
        """The arm must report its joints as measured. `known` is what the wrist camera has found.

        The frames' lens is not used.
        """
        self._config, self._clock, self._arm, self._say = config, clock, arm, say
        self._camera, self._tour = Unmirrored(camera, False), Tour(config, clock, arm)
        self._known, self._fitter = known, JawFitter(config, known)
        self._paths = Workcell(config).paths
        self._sightings: list[Sighting] = []

    def run(self) -> FixedResult:
        """Ends at home, also when it refuses."""
        tour, known = self._tour, self._known
        tour.rise()
        chooser = self._chooser(known) if known else tour.unrolled()
        try:
            self._say("Showing the jaw to the camera.")
            fit = self._find_the_camera(chooser)
            self._say("Showing it all over the table.")
            chooser = self._chooser(fit.alignment)
            poses = list(self._poses(chooser, _PANS, _REACHES, _LOW, fit))
            if known is None or len(poses) < _FEWEST_POSES:  # The zeros need more too.
                poses += self._poses(chooser, _PANS, _REACHES, _HIGH, fit)
            self._show(chooser, poses)
            showing = self._showing_pose(chooser, fit)
        except (MisalignedError, NoTableError):
            tour.go_home(chooser)
            raise
        tour.go_home(chooser)
        self._say("Working it out.")
        return self._conclude(fit, showing)

    def _find_the_camera(self, chooser: PoseChooser) -> JawFit:
        """It may see the jaw in few of the poses, so there are more until it has been found."""
        if self._known is None:  # A level hand alone does not tell the three hinges' zeros apart.
            self._show(chooser, self._poses(chooser, _FIRST_PANS, _STEEP_REACHES, _LOW, steep=True))
        for _ in range(_FIRST_TOURS - 1):
            with suppress(NoTableError):
                return self._first_fit(chooser)
        return self._first_fit(chooser)

    def _chooser(self, alignment: Alignment) -> PoseChooser:
        doubt = _BY_ONE_CAMERA if self._known is None else ROUGHLY_KNOWN
        return PoseChooser(Workcell(self._config, alignment), doubt, JAW)

    def _poses(
        self,
        chooser: PoseChooser,
        pans: Iterable[float],
        reaches: Iterable[float],
        heights: tuple[float, float],
        fit: JawFit | None = None,
        steep: bool = False,
    ) -> Iterator[Array]:
        """With a fit, only those in which its camera would see both fingers well."""
        model, rng = chooser.model, self._tour.rng
        axis = model.pan_axis * (1, 1, 0) + self._config.table.height * UP
        for pan, reach in itertools.product(pans, reaches):
            for attempt in range(_TRIES):
                height = rng.uniform(*heights) + heights[0] * attempt / _TRIES
                point = axis + reach * model.outward(pan) + height * UP
                if steep:
                    pitch, roll = rng.uniform(_FLAT, _PITCHES[1]), 0.0
                    point += heights[1] * attempt / _TRIES * UP
                elif fit is None:  # A level hand shows its jaws to any camera that looks down.
                    pitch, roll = rng.uniform(_PITCHES[0], _FLAT + _FLAT * attempt / _TRIES), 0.0
                else:
                    pitch, roll = rng.uniform(*_PITCHES), rng.uniform(*chooser.rolls(_ROLL, 2))
                pose = chooser.holding_at(point, pitch, roll)
                if pose is not None and (fit is None or self._shows_well(fit, pose)):
                    yield pose
                    break

    def _shows_well(self, fit: JawFit, pose: Array) -> bool:
        finger, camera = self._fitter.finger, fit.camera
        arms = [self._fitter.bodies(fit, np.append(pose, angle)) for angle in ANGLES]
        one, other = (apply(inverse(camera) @ each[GRIPPER + 1], finger.middle) for each in arms)
        if math.dist(one[:2] / one[2], other[:2] / other[2]) * one[2] < _APART * _WELL_SHOWN:
            return False
        return all(finger.shown(each, camera, fit.lens) > _WELL_SHOWN for each in arms)

    def _show(self, chooser: PoseChooser, poses: Iterable[Array]) -> None:
        arm = self._arm
        for _ in self._tour.visit(chooser, poses):
            arm.stream(self._paths.timed([arm.joints()]))  # so that it stops creeping
            self._sightings.append(sight_jaw(arm, self._camera, self._clock)[0])
        arm.start_grip(JAW)

    def _showing_pose(self, chooser: PoseChooser, fit: JawFit) -> Array:
        """High up and near to home, and proved to show both fingers. It is in measured joints."""
        options = self._poses(chooser, _SHOWING_PANS, _SHOWING_REACHES * 2, _SHOWING_HEIGHTS, fit)
        reach = round(_REACHES_PX[0] * math.hypot(*fit.size))
        for pose in sorted(options, key=lambda q: np.abs(q - chooser.home).max())[:_SHOWING_TRIES]:
            self._show(chooser, [pose])
            if self._fitter.fingers(fit, self._sightings[-1:], reach).match > _CLEAR_MATCH:
                return pose
        raise NoTableError(
            "The fixed camera sees the raised jaw in no pose by which it could be checked.", _AIM_IT
        )

    def _first_fit(self, chooser: PoseChooser) -> JawFit:
        """After one more tour. Only one that is sound is ground for going near the table."""
        self._show(chooser, self._poses(chooser, _FIRST_PANS, _FIRST_REACHES, _FIRST_HEIGHTS))
        plain, mirrored = self._sightings, [each.flipped() for each in self._sightings]
        guesses = [(self._fitter.guess(each), each) for each in (plain, mirrored) if each]
        for _ in range(2 if self._known else 5):
            self._clock.spent("fitting")
        found = [(guess[1], guess[0], each) for guess, each in guesses if guess is not None]
        if not found:
            raise NoTableError("The fixed camera does not see the jaw move.", _AIM_IT)
        _, fit, sightings = max(found, key=lambda each: each[0])
        fit, fingers = self._refined(fit, sightings, _FEWEST_FIRST)
        if self._known is None and self._doubt(fit) > _WORST_ROUGH_FIT:
            raise NoTableError(
                "The fixed camera saw too little of the jaw to measure the arm.", _AIM_IT
            )
        self._sightings, self._camera.mirrored = sightings, sightings is mirrored
        _require_sound(fit, rms(self._fitter.errors(fit, fingers)), _WORST_ROUGH_FIT)
        if self._known is None:
            model = Workcell(self._config, fit.alignment).model
            if objection := validation.unusable_wrist(model, False):
                raise MisalignedError(objection)
        return fit

    def _refined(
        self, fit: JawFit, sightings: list[Sighting], fewest: int
    ) -> tuple[JawFit, Fingers]:
        for share in _REACHES_PX:
            fingers = self._fitter.fingers(fit, sightings, round(share * math.hypot(*fit.size)))
            if len(fingers.pixels) < fewest:
                raise NoTableError(
                    f"The fixed camera made out the jaw in only {len(set(fingers.sightings))} of "
                    f"{len(self._sightings)} poses.",
                    f"{_AIM_IT} If the arm has the table's colour, lay paper or a cloth there.",
                )
            fit = self._fitter.fit(fit, fingers)
        self._clock.spent("fitting")
        return fit, fingers

    def _doubt(self, fit: JawFit) -> float:
        return self._fitter.doubt(fit, validation.working_poses(self._config))

    def _conclude(self, rough: JawFit, showing: Array) -> FixedResult:
        fitter = self._fitter
        fit, fingers = self._refined(rough, self._sightings, 2 * _FEWEST_POSES)
        errors = fitter.errors(fit, fingers)
        kept = errors <= max(_MISTAKEN * np.median(errors), np.quantile(errors, 1 - _MOST_MISTAKEN))
        fit = fitter.fit(fit, fingers := fingers.rows(kept))
        left_out = fingers.sightings % _LEFT_OUT == _LEFT_OUT - 1
        error = rms(fitter.errors(fitter.fit(fit, fingers.rows(~left_out)), fingers.rows(left_out)))
        _require_sound(fit, error, _WORST_ERROR)
        doubt = self._doubt(fit)
        if not doubt <= _MOST_DOUBT or implausible(fit.lens):
            raise NoTableError(
                f"What the fixed camera saw fits no lens, or leaves {doubt * 1e3:.0f} mm in doubt.",
                _AIM_IT,
            )
        mirrored = set(fit.alignment.mirrored) - {"overhead"} | (
            {"overhead"} if self._camera.mirrored else set()
        )
        found = {
            "overhead": (*fit.camera[:3, 3], *rotation_vector(fit.camera)),
            "showing": tuple(showing + fit.alignment.zeros),
            "jaw_bias": tuple(fitter.bias(fit, np.append(showing, np.mean(ANGLES)))),
            "mirrored": sorted(mirrored),
            "error": self._known.error if self._known else error,
        }
        alignment = Alignment.model_validate(fit.alignment.model_dump() | found)
        return FixedResult(alignment, fit.lens, error, len(set(fingers.sightings)))


def _require_sound(fit: JawFit, error: float, worst: float) -> None:
    if not error <= worst:
        raise MisalignedError(
            f"The best fit misses the jaw in the fixed camera by {error * 1e3:.0f} mm, and "
            f"{worst * 1e3:.0f} are allowed.",
            "Clamp the base and the camera, and switch the camera's autofocus off.",
        )
    if objection := validation.implausible(fit.alignment):
        raise MisalignedError(objection)
