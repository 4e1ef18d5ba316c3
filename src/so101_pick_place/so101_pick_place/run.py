"""What the phases of one pick share: the ports, what has been learned, and plain moves."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from so101_core import ik
from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.frames import UP, Array
from so101_core.joints import ROLL
from so101_core.kinematics import ArmModel
from so101_core.paths import PathPlanner
from so101_core.ports import Arm, Clock, FreeMove, FreePlanner, SceneSource, Servoer, TagCamera
from so101_core.trajectory import Trajectory
from so101_perception.scene.offsets import Offsets
from so101_pick_place.noise_injection import NoiseInjection
from so101_pick_place.own_planner import OwnPlanner
from so101_pick_place.recovery.sag import sag_evidence
from so101_pick_place.recovery.setbacks import RECOVERIES, FailureClass, Setback

_CAREFUL, _SLOWEST = 0.6, 0.3

_HEIGHT_DOUBT = 0.004
_NEARLY = 0.04  # rad
_SETTLING, _SETTLED, _LONGEST_SETTLING = 0.1, 0.012, 1.0


@dataclass(frozen=True)
class PickPorts:
    clock: Clock
    arm: Arm
    overview: SceneSource
    servoer: Servoer
    verify_cameras: Callable[[], None] = lambda: None
    planner: FreePlanner | None = None
    """For the hover, the carry and the way home. None is our own."""
    wrist: TagCamera | None = None
    """Without it, nothing is placed by sight, and a nudged arm goes unnoticed."""
    alignment: Alignment = field(default_factory=Alignment)
    """The one that the model, the configuration and the ports' readings already have in them."""


class Run:
    def __init__(
        self, model: ArmModel, config: Config, ports: PickPorts, on_phase: Callable[[str], None]
    ) -> None:
        self.model, self.config, self.ports, self._on_phase = model, config, ports, on_phase
        self.arm, self.clock = ports.arm, ports.clock
        self._planner = ports.planner or OwnPlanner(model, config, not ports.alignment.fitted)
        self.paths = PathPlanner(model, config)
        """For the model as the offsets correct it."""
        self.offsets = Offsets()
        self.nudged = False
        """Whether the offsets were fitted because the alignment no longer holds."""
        self.wrist_checked = False
        self.as_configured = False
        """Whether an arm without an alignment has been found fit to descend."""
        self.loose_cube: Array | None = None
        self.held_cube, self.shift = np.eye(4), np.zeros(3)
        """Since the last grasp: tool_from_cube, and the model's distance from the overhead view."""
        self.twist: float | None = None
        """The wrist's roll from level at the release, if one is asked for."""
        self.stray: NoiseInjection | None = None
        self.phase, self.pace = "", 1.0
        self.setbacks: list[Setback] = []
        self.advice: list[str] = []

    def enter(self, phase: str) -> None:
        self.phase = phase
        self._on_phase(phase)

    def note(self, kind: FailureClass, evidence: str, recovery: str = "") -> None:
        self.setbacks.append(Setback(kind, self.phase, evidence, recovery or RECOVERIES[kind]))

    def has_met(self, kind: FailureClass) -> bool:
        return any(setback.failure_class == kind for setback in self.setbacks)

    def height_doubt(self) -> Array:
        """How much higher to aim while the table's height is known only roughly."""
        sure = self.ports.alignment.fitted and not self.nudged
        return (0.0 if sure else _HEIGHT_DOUBT) * UP

    def slow_down(self) -> None:
        self.pace = max(_SLOWEST, self.pace * _CAREFUL)

    def adopt(self, offsets: Offsets) -> None:
        self.offsets = offsets
        self.paths = PathPlanner(self.model.with_offsets(offsets.joints), self.config)

    def camera_pose(self, q: Array) -> Array:
        return np.asarray(self.paths.model.camera_pose(q) @ self.offsets.camera)

    def tool_from_camera(self) -> Array:
        return np.asarray(self.model.tool_from_camera() @ self.offsets.camera)

    def follow(self, trajectory: Trajectory) -> None:
        self.arm.follow(trajectory.slowed(self.pace))
        if self.has_met("sag"):
            self._settle(trajectory.positions[-1], _SETTLED, _LONGEST_SETTLING)

    def plan(self, move: FreeMove) -> Trajectory:
        learned = self.offsets.joints if self.offsets.joints.any() else None
        return self._planner.plan(replace(move, joint_offsets=learned, loose_cube=self.loose_cube))

    def move_by(self, *offsets: Array) -> None:
        """By each in turn, for a move that the next one follows without the arm having settled."""
        model, q = self.paths.model, self.arm.joints()
        way = [q]
        for position in model.tool_pose(q)[:3, 3] + np.cumsum(offsets, axis=0):
            target = ik.ToolTarget(position, model.pitch(q), q[ROLL], np.zeros(3))
            way += self.paths.line(way[-1], target)
        trajectory = self.paths.timed(way).slowed(self.pace)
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
        self.arm.follow(self.plan(FreeMove(self.arm.joints(), self.paths.home)).slowed(self.pace))

    def watch_for_sag(self, payload: float = 0.0) -> None:
        """Call between moves. `payload` is the most N that the jaws may carry."""
        sagging = partial(sag_evidence, self.paths.model, self.arm, self.clock, payload)
        if self.has_met("sag") or sagging() is None:
            return
        self.clock.sleep(2 * _SETTLING)  # what the end of the move took is not sag
        if (evidence := sagging()) is not None:
            self.note("sag", evidence)
            self.slow_down()
            self.clock.sleep(_LONGEST_SETTLING / 2)  # for the driver to take up the load

    def _settle(self, goal: Array, tolerance: float, patience: float) -> None:
        end = self.clock.now() + patience
        while self.clock.now() < end and np.abs(self.arm.joints()[:5] - goal).max() > tolerance:
            self.clock.sleep(_SETTLING / 5)
