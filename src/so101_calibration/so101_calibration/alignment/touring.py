"""Takes an arm whose zeros are in doubt from pose to pose."""

import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from so101_calibration.alignment.poses import PoseChooser
from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.frames import Array
from so101_core.holding import require_empty_jaws
from so101_core.joints import FLEX, PAN, ROLL
from so101_core.ports import Arm, Clock
from so101_core.trajectory import through
from so101_core.workcell import Workcell

UNKNOWN = math.radians(9)  # rad by which each zero may be off at first; real ones reach 8 deg
ROUGHLY_KNOWN = math.radians(2)  # rad by which each may still be off after a sound first fit
FAR_ROLL = math.radians(25)  # rad to each side; little, while the roll's zero is rough
NEAR_ROLL = math.radians(80)  # rad to each side; a wide roll tells the mount from the zeros
JAW = 1.0  # rad; opened so far, the jaw is out of the wrist camera's picture

_SWEEP = 0.17  # rad of wrist_flex to each side; little enough to keep the tag in view
_SWEEP_SPEED = 0.6  # rad/s; fast enough to show the delay, and slow enough for a sharp tag
_SWEEP_ACCELERATION = 5.0  # rad/s^2; turns round quickly, so that most of the way is at speed
_STEEPEST_SWEEP = math.radians(65)  # rad of pitch; on a steeper hand gravity does not seat the play
_MOST_FLEX = 1.3  # rad of wrist_flex in the sweep's middle; leaves room before its stops


class Tour:
    def __init__(self, config: Config, clock: Clock, arm: Arm) -> None:
        """The arm must report its joints as measured, without an earlier alignment."""
        self._config, self._clock, self._arm = config, clock, arm
        self.rng = np.random.default_rng(0)

    def unrolled(self, guess: float = 0.0) -> PoseChooser:
        """For poses that leave the wrist as it is, and aim as if its zero were this."""
        known = Workcell(self._config, Alignment(zeros=(0, 0, 0, 0, guess)))
        return PoseChooser(known, UNKNOWN, JAW, float(self._arm.joints()[ROLL]))

    def rise(self) -> None:
        """From wherever it lies to home, with the jaws open and the wrist not rolled."""
        require_empty_jaws(self._arm, self._clock, self._config)
        self._arm.start_grip(JAW)
        self._arm.follow(self.unrolled().way_home(self._arm.joints()))

    def go(self, chooser: PoseChooser, pose: Array | None) -> bool:
        """False, and no motion, unless there is a pose and a safe way to it."""
        trajectory = None if pose is None else chooser.move(self._arm.joints(), pose)
        self._clock.spent("planning")
        if trajectory is not None:
            self._arm.follow(trajectory)
        return trajectory is not None

    def go_home(self, chooser: PoseChooser) -> None:
        if not self.go(chooser, chooser.home):
            self._arm.follow(chooser.way_home(self._arm.joints()))

    def visit(self, chooser: PoseChooser, found: Iterable[Array | None]) -> Iterator[Array]:
        """Yields at each pose: from the nearer end of the pan's travel, always the nearest left."""
        poses = [pose for pose in found if pose is not None]
        self._clock.spent("fitting")
        if poses:
            side = math.copysign(1, self._arm.joints()[PAN])
            here = max(poses, key=lambda pose: side * pose[PAN])
        while poses:
            steps = (np.abs(np.array(poses) - here) * (2, 1, 1, 1, 1)).max(axis=1)
            here = poses.pop(int(np.argmin(steps)))
            if self.go(chooser, here):
                yield here

    def sweep(self, chooser: PoseChooser, targets: list[Array], look: Callable[[], object]) -> None:
        """Nods the wrist, whose free play gravity keeps to one side, while it looks at a target."""
        arm, clock, nod = self._arm, self._clock, _SWEEP * np.eye(5)[FLEX]
        model, pan = chooser.model, arm.joints()[PAN]
        for target in sorted(targets, key=lambda t: abs(model.pan_toward(t) - pan)) * 3:
            pose = chooser.looking_at(target, 0.0, 0.0, self.rng)
            if pose is None or model.pitch(pose) > _STEEPEST_SWEEP:
                continue
            has_room = abs(pose[FLEX]) < _MOST_FLEX
            safe = has_room and all(chooser.is_safe(pose + s * nod) for s in (-1, 1))
            if safe and self.go(chooser, pose - nod):
                ends = [pose + sign * nod for sign in (-1, 1, -1, 1, -1)]
                trajectory = through(ends, _SWEEP_SPEED, _SWEEP_ACCELERATION)
                arm.stream(trajectory)
                end = clock.now() + trajectory.duration
                while clock.now() < end:
                    look()
                return
