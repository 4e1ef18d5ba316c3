"""`so101 align`: kinematic and hand-eye calibration.

It finds out how the wrist is turned, and then tours the tags twice: from high up with the zeros
unknown, and from near with a first fit.
"""

import itertools
import math
from collections.abc import Callable, Iterable

import numpy as np

from so101_calibration.alignment import validation
from so101_calibration.alignment.cameras import AlignmentCameras
from so101_calibration.alignment.fit import Fitter
from so101_calibration.alignment.orientation import jaw_is_on_the_other_side, orient
from so101_calibration.alignment.poses import PoseChooser
from so101_calibration.alignment.views import LONGEST_DELAY, WristView, view_of
from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.errors import MisalignedError, TagsLostError
from so101_core.frames import Array
from so101_core.holding import require_empty_jaws
from so101_core.joints import FLEX, PAN, ROLL
from so101_core.layout import cube_tags, table_tags
from so101_core.ports import Arm, Clock, TagFrame
from so101_core.trajectory import through
from so101_core.workcell import Workcell
from so101_perception.scene.survey import require_table
from so101_perception.tags.pnp import TagBundle

_UNKNOWN = math.radians(9)  # rad by which each zero may be off at first; real ones reach 8 deg
_ROUGHLY_KNOWN = math.radians(2)  # rad by which each may still be off after a sound first fit
_ROLL_GUESSES = np.radians([0, 60, -60, 120, -120, 180])  # deg; the roll's zero may be anything
_ORIENTING_VIEWS = 2  # views at least, since one can mislead
_MISSES_A_GUESS = 2  # views without a tag, after which the next guess is tried
_CLEAR_LEAD = 25.0  # variances by which the picture's other turns must fit worse
_FAR_ROLL = math.radians(25)  # rad to each side; little, while the roll's zero is rough
_RE_AIM = 0.35
"""A tangent. Three zeros that err the same way tip the camera by more than half its view."""
_NEAR_ROLL = math.radians(80)  # rad to each side; a wide roll tells the mount from the zeros
_NEAR_SPREAD = 0.16  # a tangent; the tags are to fall on different parts of the picture
_FEWEST_FAR_VIEWS = 5  # views that a first fit needs: about one for each tag
_WORST_ROUGH_FIT = 0.015  # m; with a worse first fit it is not safe to go near the table
_JAW = 1.0  # rad; opened so far, the jaw is out of the picture
_JAW_IN_VIEW = 0.25  # rad; here it is in the picture, and shows the camera's side
_SWEEP = 0.17  # rad of wrist_flex to each side; little enough to keep the tag in view
_SWEEP_SPEED = 0.6  # rad/s; fast enough to show the delay, and slow enough for a sharp tag
_SWEEP_ACCELERATION = 5.0  # rad/s^2; turns round quickly, so that most of the way is at speed
_STEEPEST_SWEEP = math.radians(65)  # rad of pitch; on a steeper hand gravity does not seat the play
_MOST_FLEX = 1.3  # rad of wrist_flex in the sweep's middle; leaves room before its stops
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
        self._enter, self._rng = on_step, np.random.default_rng(0)
        self._views: list[WristView] = []
        self._bundles = [TagBundle(table_tags(config.table), config.table.tag_size)]

    def run(self, calibration: str) -> validation.AlignResult:
        """Leaves the arm raised. `calibration` is the identity of the arm's."""
        config, clock, arm = self._config, self._clock, self._arm
        started = clock.now()
        self._enter("survey")
        self._cameras.verify()
        require_empty_jaws(arm, clock, config)
        arm.start_grip(_JAW)
        arm.follow(self._unrolled(0.0).way_home(arm.joints()))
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
        wary = chooser = PoseChooser(Workcell(config, start), _UNKNOWN, _JAW)
        enough = len(self._views) + _FEWEST_FAR_VIEWS
        for below in (0.0, _RE_AIM, -_RE_AIM):
            if (
                len(self._views) < enough
                or len(fitter.corners_seen(self._views)) < validation.FEWEST_CORNERS
            ):
                self._tour(wary, targets, wary.rolls(_FAR_ROLL, 2), 0.0, below)
        self._go_home(wary)
        if len(self._views) < enough:
            raise TagsLostError(
                f"The wrist camera found a tag from only {len(self._views)} poses.", _NO_TAGS
            )
        rough = fitter.fit(self._views, fixed_frames, validation.working_poses(config))
        clock.spent("fitting")
        validation.require_configured_mount(fitter, rough, self._views, fixed_frames)

        # Only a first fit that is sound is ground for going near the table.
        error = fitter.error(self._views, rough)
        if max(error, rough.doubt) <= _WORST_ROUGH_FIT and not validation.implausible(rough):
            self._enter("from near")
            roughly = Workcell(config, rough.alignment)
            chooser = PoseChooser(roughly, _ROUGHLY_KNOWN, _JAW)
            targets[:4] = (rough.tags[tag][:3, 3] for tag in config.table.tag_ids)
            targets = [target - rough.alignment.base_shift for target in targets]
            self._tour(chooser, targets, chooser.rolls(_NEAR_ROLL, 5), _NEAR_SPREAD)
            self._enter("delay")
            self._sweep(chooser, targets)
            fixed_frames.append(self._corners_only(self._cameras.survey(roughly)[1]))
            self._go_home(chooser)

        self._enter("fit")
        found = {"calibration": calibration, "mirrored": self._cameras.mirrored}
        return validation.conclude(fitter, self._views, fixed_frames, found, clock.now() - started)

    def _unrolled(self, guess: float) -> PoseChooser:
        """For poses that leave the wrist as it is, and aim as if its zero were this."""
        known = Workcell(self._config, Alignment(zeros=(0, 0, 0, 0, guess)))
        return PoseChooser(known, _UNKNOWN, _JAW, float(self._arm.joints()[ROLL]))

    def _orient(self, targets: list[Array]) -> Alignment:
        """Without rolling the wrist, whose stops may lie anywhere."""
        found, lead, home = None, 0.0, self._unrolled(0.0)
        for below, guess in itertools.product((0.0, _RE_AIM), _ROLL_GUESSES):
            misses, seen = 0, False
            for target in targets:
                # One view can mislead, so what it suggests is followed only while it finds tags.
                chooser = self._unrolled(found.zeros[ROLL] if found and seen else guess)
                pose = chooser.looking_at(target, 0.0, 0.1 * seen, self._rng, below)
                self._clock.spent("planning")
                if pose is None or not self._go(chooser, pose):
                    continue
                if seen := self._look():
                    found, lead = orient(self._config, self._views, self._bundles)
                    lead *= len(self._views) >= _ORIENTING_VIEWS
                misses += not seen
                if lead >= _CLEAR_LEAD or misses == _MISSES_A_GUESS:
                    break
            if lead >= _CLEAR_LEAD:
                break
        if found is None or lead < _CLEAR_LEAD:
            self._go_home(home)
            if found is None:
                raise TagsLostError(
                    "The wrist camera finds no tag, whichever way it looks.", _NO_TAGS
                )
            raise MisalignedError(
                "The tags that the wrist camera sees fit no turn of the wrist or of the picture.",
                f"{validation.REMOUNT} Check too that the corner tags lie in the right order.",
            )
        frames, angles = [], (_JAW_IN_VIEW, _JAW)
        for angle in angles:
            self._arm.grip(angle)
            frames.append(self._cameras.wrist.next_frame(self._clock.now() + LONGEST_DELAY))
        model = Workcell(self._config, found).model
        if objection := validation.unusable_wrist(
            model, jaw_is_on_the_other_side(model, angles, frames)
        ):
            self._go_home(home)
            raise MisalignedError(objection)
        return found

    def _corners_only(self, frame: TagFrame) -> TagFrame:
        """The cube counts once, in case the operator has moved it since."""
        corners = tuple(tag for tag in frame.tags if tag.id in self._config.table.tag_ids)
        return TagFrame(frame.stamp, corners, frame.matrix)

    def _tour(
        self,
        chooser: PoseChooser,
        targets: list[Array],
        rolls: Iterable[float],
        spread: float,
        below: float = 0.0,
    ) -> None:
        found = (
            chooser.looking_at(target, roll, spread, self._rng, below)
            for target, roll in itertools.product(targets, rolls)
        )
        poses = [pose for pose in found if pose is not None]
        self._clock.spent("fitting")
        if poses:  # from the nearer end of the pan's travel, always to the nearest pose left
            here = self._arm.joints()[:5]
            side = math.copysign(1, here[PAN])
            here = max(poses, key=lambda pose: side * pose[PAN])
        while poses:
            steps = (np.abs(np.array(poses) - here) * (2, 1, 1, 1, 1)).max(axis=1)
            here = poses.pop(int(np.argmin(steps)))
            if self._go(chooser, here):
                self._look()

    def _go(self, chooser: PoseChooser, pose: Array) -> bool:
        trajectory = chooser.move(self._arm.joints(), pose)
        self._clock.spent("planning")
        if trajectory is not None:
            self._arm.follow(trajectory)
        return trajectory is not None

    def _go_home(self, chooser: PoseChooser) -> None:
        if not self._go(chooser, chooser.home):
            self._arm.follow(chooser.way_home(self._arm.joints()))

    def _look(self, sweeping: bool = False) -> bool:
        after = self._clock.now() + (0.0 if sweeping else LONGEST_DELAY)
        view = view_of(self._cameras.wrist_tags(after), self._arm, sweeping)
        if useful := any(bundle.own(view.frame) for bundle in self._bundles):
            self._views.append(view)
        return useful

    def _sweep(self, chooser: PoseChooser, targets: list[Array]) -> None:
        """Nods the wrist, whose free play gravity keeps to one side, while it looks at a tag."""
        arm, clock, nod = self._arm, self._clock, _SWEEP * np.eye(5)[FLEX]
        model, pan = chooser.model, arm.joints()[PAN]
        for target in sorted(targets, key=lambda t: abs(model.pan_toward(t) - pan)) * 3:
            pose = chooser.looking_at(target, 0.0, 0.0, self._rng)
            if pose is None or model.pitch(pose) > _STEEPEST_SWEEP:
                continue
            has_room = abs(pose[FLEX]) < _MOST_FLEX
            safe = has_room and all(chooser.is_safe(pose + s * nod) for s in (-1, 1))
            if safe and self._go(chooser, pose - nod):
                ends = [pose + sign * nod for sign in (-1, 1, -1, 1, -1)]
                trajectory = through(ends, _SWEEP_SPEED, _SWEEP_ACCELERATION)
                arm.stream(trajectory)
                end = clock.now() + trajectory.duration
                while clock.now() < end:
                    self._look(sweeping=True)
                return
