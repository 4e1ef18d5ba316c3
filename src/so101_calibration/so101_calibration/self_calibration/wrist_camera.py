"""Calibrates the wrist camera's lens and mount, and the joints' zeros, on one sheet.

The arm searches for the sheet without rolling its wrist, and finds out how that is turned. Then it
tours the sheet twice: from high up with the zeros unknown, and from near with a first fit.
"""

import itertools
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from so101_calibration.alignment import validation
from so101_calibration.alignment.orientation import camera_is_on_the_other_side
from so101_calibration.alignment.poses import PoseChooser
from so101_calibration.alignment.touring import (
    FAR_ROLL,
    JAW,
    NEAR_ROLL,
    ROUGHLY_KNOWN,
    UNKNOWN,
    Tour,
)
from so101_calibration.alignment.unknowns import rms
from so101_calibration.self_calibration.sheet_fit import SheetFit, SheetFitter, first_guesses
from so101_calibration.self_calibration.sheet_views import HALF_SIZE, SheetCamera, SheetView
from so101_calibration.self_calibration.table_shade import table_shade
from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.errors import MisalignedError, TagsLostError
from so101_core.frames import UP, Array, apply
from so101_core.joints import ROLL
from so101_core.mounts import MountName
from so101_core.ports import Arm, Camera, Clock, Lens
from so101_core.workcell import Workcell
from so101_perception.intrinsics.lenses import implausible

# Metres from the pan axis, and the pan. The likeliest places come first.
_SPOTS = ((0.25, 0.0), (0.25, 0.55), (0.25, -0.55), (0.34, 0.0), (0.22, 1.1), (0.22, -1.1))
_ROLL_GUESSES = np.radians([0, 120, -120])  # deg; the roll's zero may be anything
_ORIENTING_VIEWS = 4  # that differ in pan and pitch, and so show the wrist's axes
_ORIENTING_TRIES = 14  # bounds the time
_CLEAR_LEAD = 12.0  # of the fit's cost, by which another turn or mount must fit worse
_SLIGHT_LEAD = 2.0  # of that, for a first guess at the mount, which more views will test
_SAME_SIDE: dict[MountName, MountName] = {"menagerie": "hex_nut", "hex_nut": "menagerie"}
_AIMS = np.array([(0, 0, 0), (1, 1, 0), (-1, 1, 0), (-1, -1, 0), (1, -1, 0)]) * (
    *HALF_SIZE / 2.5,
    0,
)
_SPREAD = 0.2  # a tangent; the corners are to fall on all parts of the picture
_NEAR = 0.13, 0.22  # m from the camera, at which the sheet fills the picture
_FAR = 0.22, 0.32  # m; other distances are other angles of the joints
_FEWEST_FAR_VIEWS = 7  # that a first fit needs
_FEWEST_VIEWS = 24  # with fewer, too few are left out to test the fit on
_MOST_KNOCKS = 2
_WORST_ROUGH_FIT = 0.012  # m; with a worse first fit it is not safe to go near the table
_WORST_ERROR = 0.004  # m, RMS, on the poses left out; the joints' free play gives about 2 mm
_WORST_PIXELS = 0.002  # of the picture's diagonal, RMS; twice what a hand-held board may have
_MOST_DOUBT = 0.004  # m, RMS, of the jaws' place over the whole table
_MOST_FOCAL_DOUBT = 0.005  # a share
_LEFT_OUT = 4  # one pose in this many tests the fit
_LAY_IT = (
    "Lay it flat and uncovered, with its middle 20 to 30 cm in front of the arm's base. Check "
    "the light, and that the wrist camera is in focus at 20 cm."
)


class OtherMountError(MisalignedError):
    """The arm is home, and must begin again with a model of this mount."""

    def __init__(self, mount: MountName) -> None:
        super().__init__(f"The wrist camera sits as on the {mount} mount.", validation.REMOUNT)
        self.mount = mount


@dataclass(frozen=True)
class WristResult:
    alignment: Alignment
    """With its `error`. It is not yet bound to a calibration or a configuration."""
    lens: Lens
    """Of the picture without any mirroring."""
    poses: int
    sheet_scale: float
    on_screen: bool
    knocks: int
    """How often the sheet moved meanwhile, which the fit has allowed for."""


class WristCalibration:
    def __init__(
        self, config: Config, clock: Clock, arm: Arm, camera: Camera, say: Callable[[str], None]
    ) -> None:
        """The arm must report its joints as measured. The frames' lens is not used."""
        self._config, self._clock, self._arm, self._say = config, clock, arm, say
        self._camera, self._tour = SheetCamera(camera, clock, arm), Tour(config, clock, arm)
        self._views: list[SheetView] = []
        self._knocks: list[int] = []

    def run(self) -> WristResult:
        """Ends at home, also when it refuses. Raises OtherMountError, among others."""
        config, tour = self._config, self._tour
        tour.rise()
        chooser = tour.unrolled()
        try:
            self._search()
            fit = self._orient()
            self._say("Looking at the sheet from afar.")
            chooser = PoseChooser(Workcell(config, self._start), UNKNOWN, JAW)
            self._look_at(chooser, fit, chooser.rolls(FAR_ROLL, 2), _SPREAD / 2, _NEAR)
            fit = self._rough_fit(fit)
            self._say("Looking at the sheet from near.")
            chooser = PoseChooser(Workcell(config, fit.alignment), ROUGHLY_KNOWN, JAW)
            self._look_at(chooser, fit, chooser.rolls(NEAR_ROLL, 3), _SPREAD, _NEAR)
            self._look_at(chooser, fit, chooser.rolls(NEAR_ROLL, 2), _SPREAD, _FAR)
            tour.sweep(chooser, list(apply(fit.sheets[-1], _AIMS)) * 4, lambda: self._look(True))
        except (MisalignedError, TagsLostError):
            tour.go_home(chooser)
            raise
        tour.go_home(chooser)
        self._say("Working it out.")
        return self._conclude(fit)

    def _look(self, sweeping: bool = False) -> bool:
        if (view := self._camera.look(sweeping)) is not None:
            self._views.append(view)
        return view is not None

    def _search(self) -> None:
        self._say("Looking for the sheet.")
        model, tour = self._config.arm.nominal, self._tour
        axis = model.pan_axis * (1, 1, 0) + self._config.table.height * UP
        for guess, (reach, pan) in itertools.product(_ROLL_GUESSES, _SPOTS):
            chooser, spot = tour.unrolled(guess), axis + reach * model.outward(pan)
            if tour.go(chooser, chooser.looking_at(spot, 0.0, 0.0, tour.rng)) and self._look():
                return
        raise TagsLostError("The wrist camera does not find the sheet.", _LAY_IT)

    def _orient(self) -> SheetFit:
        """Without rolling the wrist, whose stops may lie anywhere."""
        self._say("Finding out how the camera is mounted.")
        tour, misses, fits = self._tour, 0, list[tuple[SheetFit, Config, Alignment, Array]]()
        for _ in range(_ORIENTING_TRIES):
            guesses = first_guesses(self._config, self._views)
            start, sheet = guesses[misses % len(guesses)]
            chooser = tour.unrolled(start.zeros[ROLL])
            pose = chooser.beside(self._views[-1].joints(), sheet[:3, 3], tour.rng)
            if not (tour.go(chooser, pose) and self._look()):
                misses += 1
            elif len(self._views) >= _ORIENTING_VIEWS:
                misses, fits = 0, self._rivals()
                best = fits[0][0]
                others = (
                    f for f, *_ in fits if f.alignment.picture_turns != best.alignment.picture_turns
                )
                if next(others).cost > best.cost + _CLEAR_LEAD:
                    break
        else:
            raise TagsLostError(
                f"The wrist camera saw the sheet from {len(self._views)} poses, which do not show "
                "how it is mounted.",
                f"The sheet must lie still. {_LAY_IT}",
            )
        fit, config, self._start, self._sheet = fits[0]
        model = Workcell(config, fit.alignment).model
        camera = self._camera.camera
        other_side = camera_is_on_the_other_side(model, self._arm, camera, self._clock, fit.lens)
        if other_side and not config.arm.camera_pose:
            raise OtherMountError("integrated" if model.camera_side > 0 else "hex_nut")
        own = next(each for each, mounted, *_ in fits if mounted is self._config)
        if fit.cost < own.cost - _SLIGHT_LEAD:
            raise OtherMountError(config.arm.camera_mount)
        fit, _, self._start, self._sheet = next(each for each in fits if each[0] is own)
        if objection := validation.unusable_wrist(model, other_side):
            raise MisalignedError(objection)
        return fit

    def _mounts(self) -> list[Config]:
        """The configured one first. The jaw tells the two sides apart, and the fit the rest."""
        arm = self._config.arm
        if arm.camera_pose or arm.camera_mount not in _SAME_SIDE:
            return [self._config]
        return [
            self._config,
            self._config.changed("arm", camera_mount=_SAME_SIDE[arm.camera_mount]),
        ]

    def _rivals(self) -> list[tuple[SheetFit, Config, Alignment, Array]]:
        """A fit for each mount and each likely turn of the picture, best first."""
        fits = [
            (SheetFitter(config, *guess, self._views).fit(roughly=True), config, *guess)
            for config in self._mounts()
            for guess in first_guesses(config, self._views)[:3]
        ]
        self._clock.spent("fitting")
        return sorted(fits, key=lambda each: each[0].cost)

    def _look_at(
        self,
        chooser: PoseChooser,
        fit: SheetFit,
        rolls: Iterable[float],
        spread: float,
        distances: tuple[float, float],
    ) -> None:
        poses = (
            chooser.looking_at(aim, roll, spread, self._tour.rng, distances=distances)
            for aim, roll in itertools.product(apply(fit.sheets[-1], _AIMS), rolls)
        )
        for _ in self._tour.visit(chooser, poses):
            self._look()

    def _fitter(self, config: Config, keep: Callable[[int], bool] = lambda _n: True) -> SheetFitter:
        kept = [index for index in range(len(self._views)) if keep(index)]
        fitter = SheetFitter(config, self._start, self._sheet, [self._views[n] for n in kept])
        fitter.knocks = np.searchsorted(kept, self._knocks).tolist()
        return fitter

    def _fit(self, like: SheetFit) -> tuple[SheetFitter, SheetFit]:
        """To the still pictures, with any knocks against the sheet."""
        while True:
            fitter = self._fitter(self._config, lambda index: not self._views[index].sweeping)
            fit = fitter.fit(like)
            knock = fitter.knock(fit)
            self._clock.spent("fitting")
            if knock is None:
                return fitter, fit
            if len(self._knocks) == _MOST_KNOCKS:
                raise MisalignedError(
                    "The sheet, the base or the wrist camera kept moving while it was measured.",
                    "Clamp the base, tighten the camera, and keep the sheet out of any draught.",
                )
            self._knocks = sorted([*self._knocks, knock])

    def _rough_fit(self, like: SheetFit) -> SheetFit:
        """Only one that is sound is ground for going near the table."""
        self._require_views(_FEWEST_FAR_VIEWS)
        fitter, fit = self._fit(like)
        for config in self._mounts()[1:]:
            if self._fitter(config).fit(fit).cost < fit.cost - _CLEAR_LEAD:
                raise OtherMountError(config.arm.camera_mount)
        _require_sound(fit, rms(fitter.errors(fit)[0]), fitter.doubts()[0], _WORST_ROUGH_FIT)
        return fit

    def _require_views(self, fewest: int) -> None:
        if (count := sum(not view.sweeping for view in self._views)) < fewest:
            raise TagsLostError(
                f"The wrist camera saw the sheet from only {count} poses, and needs {fewest}.",
                _LAY_IT,
            )

    def _conclude(self, rough: SheetFit) -> WristResult:
        self._require_views(_FEWEST_VIEWS)
        fitter, fit = self._fit(rough)
        still = [index for index, view in enumerate(self._views) if not view.sweeping]
        left_out = still[_LEFT_OUT - 1 :: _LEFT_OUT]
        trial = self._fitter(self._config, (set(still) - set(left_out)).__contains__).fit(fit)
        self._clock.spent("fitting")
        error, (doubt, focal_doubt) = rms(fitter.errors(trial)[0][left_out]), fitter.doubts()
        lens, pixels, delay = fit.lens, rms(fitter.errors(fit)[1]), None
        if len(still) < len(
            self._views
        ):  # Moving pictures are less exact, and give the delay alone.
            delay = self._fitter(self._config).fit(fit).alignment.stamp_delay
            self._clock.spent("fitting")
        fit = replace(fit, alignment=fit.alignment.model_copy(update={"stamp_delay": delay}))
        _require_sound(fit, error, doubt, _WORST_ERROR, _MOST_DOUBT)
        blurred = pixels > _WORST_PIXELS * math.hypot(lens.width, lens.height)
        if blurred or focal_doubt > _MOST_FOCAL_DOUBT or implausible(lens):
            raise MisalignedError(
                f"No lens fits the wrist camera's pictures well: the best misses by {pixels:.1f} "
                f"pixels, and leaves its focal length open by {focal_doubt:.1%}.",
                f"Switch its autofocus off. The sheet must not be creased. {_LAY_IT}",
            )
        found = {
            "error": error,
            "mirrored": ("wrist",) * self._camera.camera.mirrored,
            "table_shade": table_shade([self._views[index] for index in still], lens),
        }
        alignment = Alignment.model_validate(fit.alignment.model_dump() | found)
        on_screen = bool(self._camera.on_screen)
        return WristResult(alignment, lens, len(still), fit.scale, on_screen, len(self._knocks))


def _require_sound(
    fit: SheetFit, error: float, doubt: float, worst: float, most_doubt: float | None = None
) -> None:
    if not error <= worst:
        raise MisalignedError(
            f"The best fit misses the sheet by {error * 1e3:.0f} mm, and {worst * 1e3:.0f} are "
            "allowed.",
            "Clamp the base, tighten the wrist camera and the joints, and lay the sheet flat.",
        )
    if objection := validation.implausible(fit.alignment):
        raise MisalignedError(objection)
    if not doubt <= (most_doubt or worst):
        raise MisalignedError(
            f"What the wrist camera saw leaves the jaws' place open by {doubt * 1e3:.1f} mm.",
            _LAY_IT,
        )
