"""Tours the tags twice: from high up with the zeros unknown, then from near with a first fit."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from so101_align.fit import Fitter
from so101_align.poses import PoseChooser
from so101_align.verdict import AlignResult, conclude, implausible, working_poses
from so101_align.views import LONGEST_DELAY, View, view_of
from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.errors import TagsLostError
from so101_core.frames import Array
from so101_core.joints import FLEX, PAN
from so101_core.layout import table_tags
from so101_core.paths import PathPlanner
from so101_core.ports import Arm, Clock, Overview, TagCamera
from so101_core.trajectory import through
from so101_perception.survey import require_table, survey

_UNKNOWN, _ROUGHLY_KNOWN = math.radians(9), math.radians(2)
_FAR_ROLLS = np.radians([-25, 25])
_RE_AIM = 0.35
"""Three zeros that err the same way tip the camera by more than half its view."""
_NEAR_ROLLS = np.radians([-80, -35, 0, 35, 80])
_NEAR_SPREAD = 0.16
_FEWEST_FAR_VIEWS, _WORST_ROUGH_FIT = 5, 0.015
_JAW = 1.0  # out of the picture
_SWEEP, _SWEEP_SPEED, _SWEEP_ACCELERATION = 0.17, 0.6, 5.0


@dataclass(frozen=True)
class Ports:
    clock: Clock
    arm: Arm
    """It must report the joints as measured, without an earlier alignment."""
    overview: Overview
    wrist: TagCamera


class Aligner:
    def __init__(
        self, config: Config, ports: Ports, on_step: Callable[[str], None] = lambda _step: None
    ) -> None:
        self._config, self._ports, self._enter = config, ports, on_step
        self._paths = PathPlanner(config.arm.nominal, config)
        self._rng = np.random.default_rng(0)
        self._views: list[View] = []

    def run(self, calibration: str) -> AlignResult:
        """Leaves the arm at home. `calibration` is the identity of the arm's."""
        clock, arm = self._ports.clock, self._ports.arm
        started = clock.now()
        self._enter("survey")
        arm.start_grip(_JAW)
        arm.follow(self._paths.free_move(arm.joints(), self._paths.home))
        scene = survey(self._ports.overview, clock, need_plate=False)
        overhead, fitter = require_table(scene), Fitter(self._config, scene.cube)
        targets = [pose[:3, 3] for pose in table_tags(self._config.table).values()]
        targets += [] if scene.cube is None else [scene.cube[:3, 3]]

        self._enter("from afar")
        wary = chooser = self._chooser(Alignment(), _UNKNOWN)
        self._look(fitter)
        for below in (0.0, _RE_AIM, -_RE_AIM):
            if len(self._views) < _FEWEST_FAR_VIEWS:
                self._tour(wary, fitter, targets, _FAR_ROLLS, 0.0, below)
        if len(self._views) < _FEWEST_FAR_VIEWS:
            self._go_home(wary)
            raise TagsLostError(
                f"The wrist camera found a tag from only {len(self._views)} poses. Check its focus "
                "and the light, and that the base stands where 'so101 tags print' shows it."
            )
        rough = fitter.fit(self._views, working_poses(self._config))
        clock.spent("fitting")

        # Only a first fit that is sound is ground for going near the table.
        error = fitter.error(self._views, rough.alignment, rough.cube)
        if max(error, rough.doubt) <= _WORST_ROUGH_FIT and not implausible(rough):
            self._enter("from near")
            chooser = self._chooser(rough.alignment, _ROUGHLY_KNOWN)
            targets = [target - rough.alignment.base_shift for target in targets]
            self._tour(chooser, fitter, targets, _NEAR_ROLLS, _NEAR_SPREAD)
            self._enter("delay")
            self._sweep(chooser, fitter, targets)
        self._go_home(chooser)

        self._enter("fit")
        arm_time = clock.now() - started
        return conclude(
            self._config, fitter, self._views, scene.cube, overhead, calibration, arm_time
        )

    def _chooser(self, known: Alignment, doubt: float) -> PoseChooser:
        model, config = known.model(self._config), known.config(self._config)
        return PoseChooser(model, config, np.array(known.zeros), doubt, _JAW)

    def _tour(
        self,
        chooser: PoseChooser,
        fitter: Fitter,
        targets: list[Array],
        rolls: Array,
        spread: float,
        below: float = 0.0,
    ) -> None:
        found = (
            chooser.looking_at(t, roll, spread, self._rng, below) for t in targets for roll in rolls
        )
        poses = [pose for pose in found if pose is not None]
        if poses:  # from the nearer end of the pan's travel, always to the nearest pose left
            here = self._ports.arm.joints()[:5]
            side = math.copysign(1, here[PAN])
            here = max(poses, key=lambda pose: side * pose[PAN])
        while poses:
            steps = (np.abs(np.array(poses) - here) * (2, 1, 1, 1, 1)).max(axis=1)
            here = poses.pop(int(np.argmin(steps)))
            if self._go(chooser, here):
                self._look(fitter)

    def _go(self, chooser: PoseChooser, pose: Array) -> bool:
        trajectory = chooser.move(self._ports.arm.joints(), pose)
        if trajectory is not None:
            self._ports.arm.follow(trajectory)
        return trajectory is not None

    def _go_home(self, chooser: PoseChooser) -> None:
        arm = self._ports.arm
        if not self._go(chooser, self._paths.home):
            arm.follow(self._paths.free_move(arm.joints(), self._paths.home))

    def _look(self, fitter: Fitter, sweeping: bool = False) -> None:
        ports = self._ports
        after = ports.clock.now() + (0.0 if sweeping else LONGEST_DELAY)
        view = view_of(ports.wrist.next_tags(after), ports.arm, sweeping)
        if fitter.shows_a_target(view):
            self._views.append(view)

    def _sweep(self, chooser: PoseChooser, fitter: Fitter, targets: list[Array]) -> None:
        """Nods the wrist, whose free play gravity keeps to one side, while it looks at a tag."""
        arm, clock, nod = self._ports.arm, self._ports.clock, _SWEEP * np.eye(5)[FLEX]
        model, pan = self._paths.model, arm.joints()[PAN]
        for target in sorted(targets, key=lambda t: abs(model.pan_toward(t) - pan)) * 3:
            pose = chooser.looking_at(target, 0.0, 0.0, self._rng)
            if pose is None or model.pitch(pose) > math.radians(65):
                continue
            safe = abs(pose[FLEX]) < 1.3 and all(chooser.is_safe(pose + s * nod) for s in (-1, 1))
            if safe and self._go(chooser, pose - nod):
                ends = [pose + sign * nod for sign in (-1, 1, -1, 1, -1)]
                trajectory = through(ends, _SWEEP_SPEED, _SWEEP_ACCELERATION)
                arm.stream(trajectory)
                end = clock.now() + trajectory.duration
                while clock.now() < end:
                    self._look(fitter, sweeping=True)
                return
