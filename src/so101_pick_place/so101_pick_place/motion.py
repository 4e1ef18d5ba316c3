"""The plain moves of a pick, by the arm's model as far as the pick has corrected it."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from so101_core import ik
from so101_core.config import Config
from so101_core.frames import UP, Array, length, shorten
from so101_core.joints import ROLL
from so101_core.kinematics import ArmModel
from so101_core.objects import ObjectModel
from so101_core.paths import PathPlanner
from so101_core.ports import Arm, Clock, FreeMove
from so101_core.solids import Solid, points_of
from so101_core.trajectory import Trajectory
from so101_pick_place.journal import Journal
from so101_pick_place.own_planner import OwnPlanner
from so101_pick_place.ports import PickPorts
from so101_pick_place.recovery.sag import sag_evidence
from so101_pick_place.state import Correction

_HEIGHT_DOUBT = 0.004  # m; what one descent leaves unknown of the table's height
_LEAVING = 0.015  # m, after which a dip no longer reaches the surface
_NEARLY = 0.04  # rad from its goal, within which the next move may begin
_SETTLED = 0.012  # rad from its goal, to which the driver's trim brings a sagging joint
_LONGEST_SETTLING = 1.0  # s that the trim takes for that
_AFTER_A_MOVE = 0.2  # s until a servo's effort is for holding alone
_POLL_PERIOD = 0.02  # s; two cycles of the driver
_UNCORRECTED = Correction()


@dataclass(frozen=True, eq=False)
class PickMotion:
    ports: PickPorts
    journal: Journal
    correction: Correction = _UNCORRECTED
    shape: ObjectModel | None = None
    loose: Array | None = None
    """The pose of the thing with that shape, while it lies on the table. Free moves avoid it."""
    obstacles: tuple[Solid, ...] = ()

    @property
    def arm(self) -> Arm:
        return self.ports.arm

    @property
    def clock(self) -> Clock:
        return self.ports.clock

    @property
    def config(self) -> Config:
        return self.ports.workcell.config

    @property
    def model(self) -> ArmModel:
        """Without the correction, which `paths.model` has."""
        return self.ports.workcell.model

    @property
    def aligned(self) -> bool:
        return self.ports.workcell.aligned

    @property
    def has_wrist_camera(self) -> bool:
        """Of the rig. An open-loop pick leaves it out of `ports`, but its alignment has used it."""
        return self.config.cameras.wrist_name is not None

    @cached_property
    def paths(self) -> PathPlanner:
        offsets = self.correction.offsets.joints
        return PathPlanner(
            self.model.with_offsets(offsets) if offsets.any() else self.model, self.config
        )

    def corrected(self, correction: Correction) -> "PickMotion":
        return replace(self, correction=correction)

    def avoiding(self, shape: ObjectModel, pose: Array | None) -> "PickMotion":
        return replace(self, shape=shape, loose=pose)

    def among(self, obstacles: tuple[Solid, ...]) -> "PickMotion":
        return replace(self, obstacles=obstacles)

    def is_clear(self, q: Array, margin: float) -> bool:
        """Whether these six joints keep so many metres from the obstacles."""
        return self.paths.collisions.gap_to(q, points_of(self.obstacles), margin) >= margin

    def height_doubt(self) -> Array:
        """How much higher to aim while the table's height is known only roughly."""
        sure = self.aligned and not self.correction.drifted
        return (0.0 if sure else _HEIGHT_DOUBT) * UP

    def camera_pose(self, q: Array) -> Array:
        return np.asarray(self.paths.model.camera_pose(q) @ self.correction.offsets.camera)

    def tool_from_camera(self) -> Array:
        return np.asarray(self.model.tool_from_camera() @ self.correction.offsets.camera)

    def follow(self, trajectory: Trajectory) -> None:
        self.arm.follow(trajectory.slowed(self.journal.pace))
        if self.journal.count("sag"):
            self._settle(trajectory.positions[-1], _SETTLED, _LONGEST_SETTLING)

    def plan(self, move: FreeMove) -> Trajectory:
        offsets, size = self.correction.offsets.joints, self.shape.size if self.shape else None
        planner = self.ports.planner or OwnPlanner(self.model, self.config, not self.aligned)
        learned = offsets if offsets.any() else None
        return planner.plan(
            replace(
                move, joint_offsets=learned, loose=self.loose, size=size, obstacles=self.obstacles
            )
        )

    def move_by(self, *offsets: Array) -> None:
        """Away from a surface, by each in turn. The next move follows before the arm settles."""
        model, q = self.paths.model, self.arm.joints()
        way, position = [q], model.tool_pose(q)[:3, 3]
        for offset in offsets:
            position = position + offset
            way.append(self.paths.leave(way[-1], shorten(offset, _LEAVING)))
            if length(offset) > _LEAVING:
                target = ik.ToolTarget(position, model.pitch(q), q[ROLL], np.zeros(3))
                way += self.paths.line(way[-1], target)
        trajectory = self.paths.timed(way).slowed(self.journal.pace)
        self.arm.stream(trajectory)
        self.clock.sleep(trajectory.duration)
        self._settle(trajectory.positions[-1], _NEARLY, _LONGEST_SETTLING / 2)

    def stand_still(self) -> None:
        """Before a wait near the table.

        A joint that friction holds short of its goal is pushed harder and harder meanwhile, and
        would then leap by degrees as the next move frees it.
        """
        self.arm.stream(self.paths.timed([self.arm.joints()]))

    def go_home(self) -> None:
        way = self.plan(FreeMove(self.arm.joints(), self.paths.home))
        self.arm.follow(way.slowed(self.journal.pace))

    def watch_for_sag(self, payload: float = 0.0) -> None:
        """Call between moves. `payload` is the most N that the jaws may carry."""
        sagging = partial(sag_evidence, self.paths.model, self.arm, self.clock, payload)
        if self.journal.count("sag") or sagging() is None:
            return
        self.clock.sleep(_AFTER_A_MOVE)
        if (evidence := sagging()) is not None:
            self.journal.note("sag", evidence)
            self.clock.sleep(_LONGEST_SETTLING / 2)  # for the driver to take up the load

    def _settle(self, goal: Array, tolerance: float, patience: float) -> None:
        end = self.clock.now() + patience
        while self.clock.now() < end and np.abs(self.arm.joints()[:5] - goal).max() > tolerance:
            self.clock.sleep(_POLL_PERIOD)
