"""The phases of a pick and place."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from so101_core import ik
from so101_core.config import Config
from so101_core.errors import (
    BadInputError,
    DroppedError,
    EmptyGraspError,
    MisplacedError,
    OutOfReachError,
    So101Error,
    StaleCameraError,
    TagsLostError,
)
from so101_core.frames import UP, Array, inverse, transform
from so101_core.joints import GRIPPER, ROLL
from so101_core.kinematics import ArmModel
from so101_core.layout import half_extent
from so101_core.paths import PathPlanner
from so101_core.ports import Arm, Clock, FreeMove, FreePlanner, Overview, Servoer
from so101_perception.survey import require_cube, require_plate, survey
from so101_pick_place.grasp import Grasp, GraspPlanner
from so101_pick_place.own_planner import OwnPlanner
from so101_pick_place.release import OPENING, Release, plan_release

PHASES = (
    "locate",
    "hover",
    "descend",
    "close",
    "lift",
    "carry",
    "lower",
    "open",
    "retreat",
    "check",
)

# After these the arm is sound and its jaws are empty, so it clears the table. Otherwise it holds.
_GO_HOME_AFTER = (TagsLostError, EmptyGraspError, DroppedError, StaleCameraError, OutOfReachError)
_LIFT = 0.05
_APPROACH = 0.04
_SIDESTEP = 0.006
_NEAR_TABLE_PACE = 0.6
_AT_HOME = 0.15


@dataclass(frozen=True)
class Ports:
    clock: Clock
    arm: Arm
    overview: Overview
    servoer: Servoer
    verify_cameras: Callable[[], None] = lambda: None
    planner: FreePlanner | None = None
    """For the hover, the carry and the way home. None is our own."""


class PickPlace:
    def __init__(
        self,
        model: ArmModel,
        config: Config,
        ports: Ports,
        on_phase: Callable[[str], None] = lambda _phase: None,
    ) -> None:
        self._model, self._config, self._ports, self._enter = model, config, ports, on_phase
        self._arm, self._clock = ports.arm, ports.clock
        self._paths = PathPlanner(model, config)
        self._planner = ports.planner or OwnPlanner(model, config)
        self._offsets: Array | None = None
        self._loose_cube: Array | None = None
        self._carrying = False
        self.distance = math.nan
        """Metres from the cube to the target, once the overhead camera has checked."""

    def run(self, target: tuple[float, float] | None = None) -> str:
        """Put the cube on the plate, or at this x and y. Returns a sentence; raises on failure."""
        if target is not None and not all(map(math.isfinite, target)):
            raise BadInputError(f"The target is {target}. Give x and y in metres.")
        grasp, spot = self._locate(target)
        try:
            tool_from_cube, shift = self._pick(grasp)
            self._place(self._carry(tool_from_cube, spot + shift), tool_from_cube)
        except _GO_HOME_AFTER:
            if not self._carrying:
                with suppress(So101Error):
                    self._arm.grip(self._config.pick.jaw_opening)
                    self._go_home()
            raise
        return self._check(spot)

    def _locate(self, target: tuple[float, float] | None) -> tuple[Grasp, Array]:
        self._enter("locate")
        config, q = self._config, self._arm.joints()
        self._ports.verify_cameras()
        scene = survey(self._ports.overview, self._clock, need_plate=target is None)
        hidden = scene.cube is None or (scene.plate is None and target is None)
        if hidden and np.abs(q[:5] - self._paths.home).max() > _AT_HOME:
            self._loose_cube = scene.cube
            self._go_home()
            scene = survey(self._ports.overview, self._clock, need_plate=target is None)
        cube = self._loose_cube = require_cube(scene)
        spot = np.array([*target, config.table.height]) if target else require_plate(scene)[:3, 3]
        grasp = GraspPlanner(self._paths, config).plan(cube)
        # Find out now if the cube could not be put down.
        plan_release(self._paths, config, grasp.joints, self._held(grasp.tool, grasp.cube), spot)
        self._clock.spent("planning")
        return grasp, spot

    def _pick(self, grasp: Grasp) -> tuple[Array, Array]:
        """Returns tool_from_cube, and how far the corrected model is from the overhead view."""
        arm = self._arm
        self._enter("hover")
        opening = self._config.pick.jaw_opening
        arm.start_grip(opening)
        hover = FreeMove(arm.joints(), grasp.hover, loose_cube=grasp.cube, jaw=opening)
        arm.follow(self._planner.plan(hover))
        arm.grip(opening)

        self._enter("descend")
        arrival = self._ports.servoer.servo_to_grasp(grasp.cube, grasp.tool)
        q = arm.joints()
        tool = self._model.tool_pose(q)
        self._paths = PathPlanner(self._model.with_offsets(arrival.joint_offsets), self._config)
        cube = self._paths.model.tool_pose(q) @ inverse(tool) @ arrival.cube
        self._offsets, self._loose_cube = arrival.joint_offsets, cube
        shift = np.clip(cube[:3, 3] - grasp.cube[:3, 3], -0.01, 0.01) * (1, 1, 0)

        self._enter("close")
        if not self._holds(arm.grip(self._model.lower[GRIPPER]).position):
            raise EmptyGraspError(
                "The jaws closed on nothing. Check that the cube lies still, and that the wrist "
                "camera sits tight on its mount."
            )
        self._carrying, self._loose_cube = True, None

        self._enter("lift")
        self._move_by(_LIFT * UP)
        self._require_cube_in_jaws()
        return self._held(tool, arrival.cube), shift

    def _carry(self, tool_from_cube: Array, spot: Array) -> Release:
        self._enter("carry")
        paths, config, q = self._paths, self._config, self._arm.joints()
        model, limits = paths.model, ik.Limits.of(paths.model)
        release = plan_release(paths, config, q, tool_from_cube, spot)
        end = release.target
        above = ik.nearest(
            model, replace(end, position=end.position + _APPROACH * UP), limits, release.joints
        )
        trajectory = self._planner.plan(FreeMove(q, above, self._offsets, tool_from_cube))
        self._clock.spent("planning")
        self._arm.follow(trajectory)
        self._require_cube_in_jaws()
        return release

    def _place(self, release: Release, tool_from_cube: Array) -> None:
        self._enter("lower")
        q = self._arm.joints()
        waypoints = self._paths.line(q, release.target)
        self._arm.follow(self._paths.timed([q, *waypoints], _NEAR_TABLE_PACE))

        self._enter("open")
        self._arm.grip(OPENING)
        self._carrying = False
        self._loose_cube = self._paths.model.tool_pose(release.joints) @ tool_from_cube

        self._enter("retreat")
        self._move_by(_SIDESTEP * self._paths.model.tool_pose(self._arm.joints())[:3, 0])
        self._go_home()

    def _check(self, spot: Array) -> str:
        self._enter("check")
        cube = survey(self._ports.overview, self._clock, need_plate=False).cube
        if cube is None:
            raise MisplacedError(
                "The cube was released, but the overhead camera does not see it on the table. "
                "Look where it went."
            )
        self.distance = math.dist(cube[:2, 3], spot[:2])
        sentence = f"The cube lies {self.distance * 1e3:.0f} mm from the target"
        if self.distance > self._config.pick.tolerance:
            raise MisplacedError(
                f"{sentence}, and pick.tolerance allows {self._config.pick.tolerance * 1e3:.0f}. "
                "Send the goal again; if it keeps missing, calibrate the arm."
            )
        return f"{sentence}."

    def _held(self, tool: Array, cube: Array) -> Array:
        """tool_from_cube once closing has pushed the cube onto the fixed jaw."""
        held = inverse(tool) @ cube
        width = half_extent(held, self._config.cube.size, np.array([1.0, 0, 0]))
        return transform((-width, held[1, 3], held[2, 3]), held[:3, :3])

    def _holds(self, jaw: float) -> bool:
        """The jaws' tips part by about 80 mm a radian, and meet just below the gripper's range."""
        return bool((jaw - self._model.lower[GRIPPER]) * 0.08 > self._config.cube.size / 2)

    def _require_cube_in_jaws(self) -> None:
        if not self._holds(self._arm.joints()[GRIPPER]):
            self._carrying = False
            raise DroppedError(
                "The cube slipped from the jaws. Raise arm.grip_effort, or put tape on the pads."
            )

    def _move_by(self, offset: Array) -> None:
        model, q = self._paths.model, self._arm.joints()
        target = ik.ToolTarget(
            model.tool_pose(q)[:3, 3] + offset, model.pitch(q), q[ROLL], np.zeros(3)
        )
        self._arm.follow(self._paths.timed([q, *self._paths.line(q, target)]))

    def _go_home(self) -> None:
        q, home = self._arm.joints(), self._paths.home
        move = FreeMove(q, home, self._offsets, loose_cube=self._loose_cube)
        self._arm.follow(self._planner.plan(move))
