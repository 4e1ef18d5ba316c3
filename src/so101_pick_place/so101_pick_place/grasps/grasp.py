"""Chooses how to take the cube, and from where to look at it first.

The fixed jaw goes beside one side of the cube, a clearance away; closing pushes the cube onto it.
"""

import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from so101_core import ik
from so101_core.config import Config
from so101_core.errors import OutOfReachError
from so101_core.frames import UP, Array, apply, inverse, length, turn_z, wrap
from so101_core.joints import ELBOW, PAN, ROLL
from so101_core.layout import CUBE_REACH, half_extent, relabel
from so101_core.paths import PathPlanner
from so101_pick_place.grasps.release import pitches_at

PITCHES = np.radians(np.arange(90, 9, -5))
TABLE_CLEARANCE = 0.006
LIFT_HEIGHT = 0.04

_DEPTH = 0.002  # of the pads past the cube's centre
_OVERREACH = 0.007  # tilted jaws reach past the cube's side edges, or it would slip out forward
_HIGHEST_GRIP = 0.25  # above the cube's centre, in cube sizes
_SHUT_ON_CUBE = 0.15
# Skew is the angle between the jaw's face and the cube's side. A radian of tilt, or of roll beyond
# what the cube's symmetry needs, or of lean at the release, counts as this much skew.
_TILT_COST, _ROLL_COST, _LEAN_COST = 0.6, 0.25, 1.5
_MOST_SKEW, _MOST_ROLL = math.radians(46), math.radians(100)


_PITCH_SLACK = 0.15  # rad; the jaws reach past the centre
_APPROACH = 0.04  # m


class _Room(NamedTuple):
    clearance: float
    """Metres between the arm's own parts."""
    bend: float
    """Radians of the elbow from straight. A straighter one swings far for a small correction."""


_ROOMS = _Room(0.01, 0.4), _Room(0.003, 0.0)
"""The second is taken only if no grasp has the first."""


@dataclass(frozen=True)
class Grasp:
    cube: Array
    """Its pose, z up, and x toward the fixed jaw."""
    joints: Array
    tool: Array
    hover: Array
    """The joints for the first look."""


class GraspPlanner:
    def __init__(self, paths: PathPlanner, config: Config) -> None:
        self._model, self._collisions, self._config = paths.model, paths.collisions, config
        self._limits = ik.Limits.of(self._model, ik.GRASP_MARGIN)

    def plan(self, cube: Array, release_pitches: tuple[float, float] = (0, math.pi)) -> Grasp:
        """A cube is flat only at the pitch at which it was taken, so these are favoured."""
        reason = ""
        candidates = self._candidates(relabel(cube, np.eye(4)), *release_pitches)
        for room, (side, pitch, alignment) in itertools.product(_ROOMS, candidates):
            try:
                joints = self._fit(side, pitch, alignment)
                self._require_room(joints, room)
                hover = self._hover(side, joints, room)
                return Grasp(side, joints, self._model.tool_pose(joints), hover)
            except OutOfReachError as error:
                reason = reason or str(error)
        raise OutOfReachError(
            f"No grasp reaches the cube, {self._model.reach(cube[:3, 3]):.2f} m from the pan axis. "
            f"Move it to between {CUBE_REACH[0]:.2f} and {CUBE_REACH[1]:.2f} m, in front of the "
            f"arm. From above, {reason}."
        )

    def _candidates(
        self, cube: Array, least: float, most: float
    ) -> list[tuple[Array, float, float]]:
        """The cube turned to a side, a pitch, and the share of the aligning roll; best first."""
        model, options = self._model, []
        steepest = pitches_at(model, cube[:3, 3])[1] + _PITCH_SLACK
        pitches = [pitch for pitch in PITCHES if pitch <= max(steepest, PITCHES[-1])]
        for quarter, pitch in itertools.product(range(4), pitches):
            side, q = cube @ turn_z(quarter * math.pi / 2), self._level(cube, pitch)
            turn = wrap(model.roll_toward(q, side[:3, 0]) - model.level_roll)
            if abs(turn) > _MOST_ROLL:
                continue
            for alignment in (1.0, 0.7, 0.35, 0.0):
                q[ROLL] = self._roll(alignment * turn)
                skew = math.acos(min(1.0, float(model.tool_pose(q)[:3, 0] @ side[:3, 0])))
                camera_aside = max(0.0, abs(turn) - math.pi / 4)
                cost = skew + _TILT_COST * (math.pi / 2 - pitch) + _ROLL_COST * camera_aside
                cost += _LEAN_COST * max(0.0, least - pitch, pitch - most)
                if skew <= _MOST_SKEW:
                    options.append((cost, side, pitch, alignment))
        return [option[1:] for option in sorted(options, key=lambda option: option[0])]

    def _roll(self, turn: float) -> float:
        """So far from level, or as near to that as the travel allows."""
        limits = self._limits
        return float(np.clip(self._model.level_roll + turn, limits.lower[ROLL], limits.upper[ROLL]))

    def _level(self, cube: Array, pitch: float) -> Array:
        """Joints that point the tool toward the cube at this pitch, with the camera up."""
        return self._model.pointing(
            self._model.pan_toward(cube[:3, 3]), pitch, self._model.level_roll
        )

    def _fit(self, cube: Array, pitch: float, alignment: float) -> Array:
        model, config = self._model, self._config
        surface = max(config.table.height, cube[2, 3] - config.cube.size / 2)
        q, seed, height = self._level(cube, pitch), None, 0.0
        # The offset between the jaws turns the pan a little, which changes the roll that fits.
        for _ in range(3):
            turn = wrap(model.roll_toward(q, cube[:3, 0]) - model.level_roll)
            q[ROLL] = self._roll(alignment * turn)
            across = model.tool_pose(q)[:3, 0]
            shift = _OVERREACH * math.cos(pitch) * model.outward(q[PAN]) + height * UP
            # With the jaws rolled, part of that shift lies across them, and must not alter the gap.
            gap = config.pick.jaw_clearance - float(shift @ across)
            point = np.array([-gap - half_extent(cube, config.cube.size, across), 0, -_DEPTH])
            target = ik.ToolTarget(cube[:3, 3] + shift, pitch, q[ROLL], point)
            q = seed = ik.solve(model, target, self._limits, seed)
            jaws = np.linspace(config.pick.jaw_opening, _SHUT_ON_CUBE, 3)
            lowest, part = min(self._collisions.lowest(np.append(q, jaw)) for jaw in jaws)
            height += max(0.0, surface + TABLE_CLEARANCE - lowest)
            if height > _HIGHEST_GRIP * config.cube.size:
                raise OutOfReachError(f"{part} would touch the table")
        return q

    def _require_room(self, grasp: Array, room: _Room) -> None:
        """At the grasp, on the way in along the jaws, and on the way up."""
        model, config, tool = self._model, self._config, self._model.tool_pose(grasp)
        if grasp[ELBOW] - model.straight_elbow < room.bend:
            raise OutOfReachError("it is too far even with the arm stretched")
        for away in (np.zeros(3), -_APPROACH * tool[:3, 2], LIFT_HEIGHT * UP):
            target = ik.ToolTarget(tool[:3, 3] + away, model.pitch(grasp), grasp[ROLL], np.zeros(3))
            q = np.append(ik.nearest(model, target, self._limits, grasp), config.pick.jaw_opening)
            if objection := self._collisions.objection(q, config.table.height, room.clearance):
                raise OutOfReachError(objection)

    def _hover(self, cube: Array, grasp: Array, room: _Room) -> Array:
        """High enough that wrong zeros cannot put the jaws on the table, with the cube in view."""
        model, config = self._model, self._config
        camera_in_tool = model.tool_from_camera()
        cube_in_tool = apply(inverse(model.tool_pose(grasp)), cube[:3, 3])
        height = config.table.height + config.pick.hover_height
        options: list[tuple[float, int, Array]] = []
        for pitch in model.pitch(grasp) + np.radians([0, -10, 10, -20, 20]):
            q = self._level(cube, pitch)
            q[ROLL] = grasp[ROLL]
            up_in_tool = UP @ model.tool_pose(q)[:3, :3]
            # Put the cube on the camera's axis, as far along it as that height requires.
            eye, axis = (
                camera_in_tool[:3, 3] * (0, 1, 1) + cube_in_tool * (1, 0, 0),
                camera_in_tool[:3, 2],
            )
            distance = (cube[2, 3] - height - up_in_tool @ eye) / (up_in_tool @ axis)
            target = ik.ToolTarget(cube[:3, 3], pitch, q[ROLL], eye + distance * axis)
            q = ik.nearest(model, target, self._limits, grasp)
            miss = length(apply(model.tool_pose(q), target.point_in_tool) - cube[:3, 3])
            jaw = np.append(q, config.pick.jaw_opening)
            if not self._collisions.objection(jaw, height - 0.035, room.clearance):
                options.append(
                    (miss + 0.02 * abs(model.pitch(q) - model.pitch(grasp)), len(options), q)
                )
                if miss < 0.002:
                    break
        if not options:
            raise OutOfReachError("the arm cannot hover above it")
        return min(options)[2]
