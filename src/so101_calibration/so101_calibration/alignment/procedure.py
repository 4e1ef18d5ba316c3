"""`so101 align`: kinematic and hand-eye calibration.

It finds out how the wrist is turned, and then tours the tags twice: from high up with the zeros
unknown, and from near with a first fit.
"""

import itertools
from collections.abc import Callable, Iterable

import numpy as np

from so101_calibration.alignment import validation
from so101_calibration.alignment.cameras import AlignmentCameras
from so101_calibration.alignment.fit import Fitter
from so101_calibration.alignment.orientation import camera_is_on_the_other_side, orient
from so101_calibration.alignment.poses import PoseChooser
from so101_calibration.alignment.touring import (
    FAR_ROLL,
    JAW,
    NEAR_ROLL,
    ROUGHLY_KNOWN,
    UNKNOWN,
    Tour,
)
from so101_calibration.alignment.views import LONGEST_DELAY, WristView, view_of
from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.errors import MisalignedError, TagsLostError
from so101_core.frames import Array
from so101_core.joints import ROLL
from so101_core.layout import cube_tags, table_tags
from so101_core.ports import Arm, Clock, TagFrame
from so101_core.workcell import Workcell
from so101_perception.scene.survey import require_table
from so101_perception.tags.pnp import TagBundle

_ROLL_GUESSES = np.radians([0, 60, -60, 120, -120, 180])  # deg; the roll's zero may be anything
_ORIENTING_VIEWS = 2  # views at least, since one can mislead
_MISSES_A_GUESS = 2  # views without a tag, after which the next guess is tried
_VIEWS_BESIDE = 5  # tries at most near the last pose that showed a tag, if no other has shown one
_CLEAR_LEAD = 25.0  # variances by which the picture's other turns must fit worse
_RE_AIM = 0.35
"""A tangent. Three zeros that err the same way tip the camera by more than half its view."""
_NEAR_SPREAD = 0.16  # a tangent; the tags are to fall on different parts of the picture
_FEWEST_FAR_VIEWS = 5  # views that a first fit needs: about one for each tag
_WORST_ROUGH_FIT = 0.015  # m; with a worse first fit it is not safe to go near the table
_NO_TAGS = (
    "Check its focus and the light, and that the base stands where 'so101 tags print' shows it."
)


class Aligner:
    def __init__(
        self,
        config: Config,
        clock: Clock,
        arm: Arm,
        cameras: AlignmentCameras,
        on_step: Callable[[str], None] = lambda _step: None,
    ) -> None:
        """The arm must report its joints as measured, without an earlier alignment."""
        self._config, self._clock, self._arm, self._cameras = config, clock, arm, cameras
        self._enter, self._tour = on_step, Tour(config, clock, arm)
        self._views: list[WristView] = []
        self._bundles = [TagBundle(table_tags(config.table), config.table.tag_size)]

    def run(self, calibration: str) -> validation.AlignResult:
        """Leaves the arm raised. `calibration` is the identity of the arm's."""
        config, clock, tour = self._config, self._clock, self._tour
        started = clock.now()
        self._enter("survey")
        self._cameras.verify()
        tour.rise()
        scene, first_sight = self._cameras.survey()
        fixed_camera, fixed_frames = require_table(scene), [first_sight]
        targets = [pose[:3, 3] for pose in table_tags(config.table).values()]
        if scene.cube is not None:
            faces = {tag: scene.cube @ pose for tag, pose in cube_tags(config.cube).items()}
            self._bundles.append(TagBundle(faces, config.cube.tag_size))
            targets.append(scene.cube[:3, 3])

        self._enter("orientation")
        start = self._orient(sorted(targets, key=config.arm.nominal.reach))
        fitter = Fitter(config, start, scene.cube, fixed_camera)

        self._enter("from afar")
        wary = chooser = PoseChooser(Workcell(config, start), UNKNOWN, JAW)
        enough = len(self._views) + _FEWEST_FAR_VIEWS
        for below in (0.0, _RE_AIM, -_RE_AIM):
            if (
                len(self._views) < enough
                or len(fitter.corners_seen(self._views)) < validation.FEWEST_CORNERS
            ):
                self._look_at(wary, targets, wary.rolls(FAR_ROLL, 2), 0.0, below)
        tour.go_home(wary)
        if len(self._views) < enough:
            raise TagsLostError(
                f"The wrist camera found a tag from only {len(self._views)} poses.", _NO_TAGS
            )
        rough = fitter.fit(self._views, fixed_frames, validation.working_poses(config))
        clock.spent("fitting")
        validation.require_configured_mount(fitter, rough, self._views, fixed_frames)

        # Only a first fit that is sound is ground for going near the table.
        error = fitter.error(self._views, rough)
        if max(error, rough.doubt) <= _WORST_ROUGH_FIT and not validation.implausible(
            rough.alignment
        ):
            self._enter("from near")
            roughly = Workcell(config, rough.alignment)
            chooser = PoseChooser(roughly, ROUGHLY_KNOWN, JAW)
            targets[:4] = (rough.tags[tag][:3, 3] for tag in config.table.tag_ids)
            targets = [target - rough.alignment.base_shift for target in targets]
            self._look_at(chooser, targets, chooser.rolls(NEAR_ROLL, 5), _NEAR_SPREAD)
            self._enter("delay")
            tour.sweep(chooser, targets, lambda: self._look(sweeping=True))
            fixed_frames.append(self._corners_only(self._cameras.survey(roughly)[1]))
            tour.go_home(chooser)

        self._enter("fit")
        found = {"calibration": calibration, "mirrored": self._cameras.mirrored}
        return validation.conclude(fitter, self._views, fixed_frames, found, clock.now() - started)

    def _orient(self, targets: list[Array]) -> Alignment:
        """Without rolling the wrist, whose stops may lie anywhere."""
        tour = self._tour
        found, lead, home = None, 0.0, tour.unrolled()
        for below, guess in itertools.product((0.0, _RE_AIM), _ROLL_GUESSES):
            misses, seen = 0, False
            for target in targets:
                # One view can mislead, so what it suggests is followed only while it finds tags.
                chooser = tour.unrolled(found.zeros[ROLL] if found and seen else guess)
                pose = chooser.looking_at(target, 0.0, 0.1 * seen, tour.rng, below)
                if pose is not None:
                    self._clock.spent("planning")
                if not tour.go(chooser, pose):
                    continue
                if seen := self._look():
                    found, lead = self._oriented()
                    seen_from, last_seen = self._arm.joints()[:5], target
                misses += not seen
                if lead >= _CLEAR_LEAD or misses == _MISSES_A_GUESS:
                    break
            if lead >= _CLEAR_LEAD:
                break
        if found is not None and lead < _CLEAR_LEAD:
            found, lead = self._look_beside(seen_from, last_seen, found, lead)
        if found is None or lead < _CLEAR_LEAD:
            tour.go_home(home)
            if found is None:
                raise TagsLostError(
                    "The wrist camera finds no tag, whichever way it looks.", _NO_TAGS
                )
            raise MisalignedError(
                "The tags that the wrist camera sees fit no turn of the wrist or of the picture.",
                f"{validation.REMOUNT} Check too that the corner tags lie in the right order.",
            )
        model = Workcell(self._config, found).model
        other_side = camera_is_on_the_other_side(model, self._arm, self._cameras.wrist, self._clock)
        if objection := validation.unusable_wrist(model, other_side):
            tour.go_home(home)
            raise MisalignedError(objection)
        return found

    def _look_beside(
        self, joints: Array, target: Array, found: Alignment, lead: float
    ) -> tuple[Alignment, float]:
        """Near the last pose that showed a tag, until one turn is clearly in the lead."""
        tour = self._tour
        for _ in range(_VIEWS_BESIDE):
            chooser = tour.unrolled(found.zeros[ROLL])
            if tour.go(chooser, chooser.beside(joints, target, tour.rng)) and self._look():
                found, lead = self._oriented()
            if lead >= _CLEAR_LEAD:
                break
        return found, lead

    def _oriented(self) -> tuple[Alignment, float]:
        found, lead = orient(self._config, self._views, self._bundles)
        return found, lead if len(self._views) >= _ORIENTING_VIEWS else 0.0

    def _corners_only(self, frame: TagFrame) -> TagFrame:
        """The cube counts once, in case the operator has moved it since."""
        corners = tuple(tag for tag in frame.tags if tag.id in self._config.table.tag_ids)
        return TagFrame(frame.stamp, corners, frame.matrix)

    def _look_at(
        self,
        chooser: PoseChooser,
        targets: list[Array],
        rolls: Iterable[float],
        spread: float,
        below: float = 0.0,
    ) -> None:
        found = (
            chooser.looking_at(target, roll, spread, self._tour.rng, below)
            for target, roll in itertools.product(targets, rolls)
        )
        for _ in self._tour.visit(chooser, found):
            self._look()

    def _look(self, sweeping: bool = False) -> bool:
        after = self._clock.now() + (0.0 if sweeping else LONGEST_DELAY)
        view = view_of(self._cameras.wrist_tags(after), self._arm, sweeping)
        if useful := any(bundle.own(view.frame) for bundle in self._bundles):
            self._views.append(view)
        return useful
