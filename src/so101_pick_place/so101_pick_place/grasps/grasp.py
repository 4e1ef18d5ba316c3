"""Chooses how to take a box-shaped thing, and from where to look at it first.

The fixed jaw goes beside one of its sides, a clearance away; closing pushes it onto that jaw.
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
from so101_core.joints import ELBOW, GAP_PER_RADIAN, GRIPPER, PAN, ROLL
from so101_core.layout import CUBE_REACH
from so101_core.objects import ObjectModel
from so101_core.paths import PathPlanner
from so101_pick_place.grasps.release import pitches_at

PITCHES = np.radians(np.arange(90, 9, -5))
ANY_PITCH = (0.0, math.pi)
TABLE_CLEARANCE = 0.006  # m under the fingertips; more than an aligned arm errs in height
LIFT_HEIGHT = 0.04  # m; enough to carry one cube over another

_DEPTH = 0.002  # m of the pads past the centre, so that it lies on their flat part
_OVERREACH = 0.007  # m that level jaws reach past the side edges, or it would slip out forward
_HIGHEST_GRIP = 0.25  # of its height above its centre; any higher, and it swings
_CLOSED_ON_IT = 0.15  # rad of the jaw, which on its way there comes nearest to the table
# Skew is the angle between the jaw's face and the thing's side. Each cost is in radians of skew.
_TILT_COST = 0.6  # for a radian from upright, since tilted jaws grip less of the sides
_ROLL_COST = 0.25  # for a radian beyond what a square needs, which takes the camera aside
_LEAN_COST = 1.5  # for a radian off flat at the release, where the thing then tips
_MOST_SKEW = math.radians(46)  # a square can be held by its edges
_MOST_ROLL = math.radians(100)  # from level; beyond it the camera hangs under the hand
_PITCH_SLACK = 0.15  # rad; the jaws reach past the centre
_APPROACH = 0.04  # m along the jaws that must be free, for the last stretch of the descent
_HOVER_SLACK = 0.035  # m by which the fingertips may hang below pick.hover_height
_HOVER_TILT_COST = 0.02  # m of aim that a radian of pitch between hover and grasp is worth
_WELL_AIMED = 0.002  # m off the camera's axis, after which no other hover is tried


class _Room(NamedTuple):
    clearance: float
    """Metres between the arm's own parts."""
    bend: float
    """Radians of the elbow from straight. A straighter one swings far for a small correction."""


_ROOMS = _Room(0.01, 0.4), _Room(0.003, 0.0)
"""The second is taken only if no grasp has the first."""


@dataclass(frozen=True)
class Grasp:
    side: Array
    """The thing's pose, with z up, and turned until x points toward the fixed jaw."""
    joints: Array
    tool: Array
    hover: Array
    """The joints for the first look."""


class GraspPlanner:
    def __init__(self, paths: PathPlanner, config: Config, shape: ObjectModel) -> None:
        self._shape = shape
        self._model, self._collisions, self._config = paths.model, paths.collisions, config
        self._limits = ik.Limits.of(self._model, ik.GRASP_MARGIN)

    def plan(self, pose: Array, release_pitches: tuple[float, float] = ANY_PITCH) -> Grasp:
        """A thing is flat only at the pitch at which it was taken, so these are favoured."""
        reason, shape = "", self._shape
        pose = shape.relabel(pose, np.eye(4))
        candidates = self._candidates(pose, *release_pitches)
        for room, (side, pitch, alignment) in itertools.product(_ROOMS, candidates):
            try:
                joints = self._fit(pose, side, pitch, alignment)
                self._require_room(joints, room)
                hover = self._hover(side, joints, room)
                return Grasp(side, joints, self._model.tool_pose(joints), hover)
            except OutOfReachError as error:
                reason = reason or error.cause
        if shape.width > self._widest():
            raise OutOfReachError(
                f"The {shape.name} is {shape.width * 1e3:.0f} mm wide, and the jaws take "
                f"{self._widest() * 1e3:.0f}.",
                "Raise pick.jaw_opening.",
            )
        raise OutOfReachError(
            f"No grasp reaches the {shape.name}, {self._model.reach(pose[:3, 3]):.2f} m from the "
            "pan axis.",
            f"Move it to between {CUBE_REACH[0]:.2f} and {CUBE_REACH[1]:.2f} m, in front of the "
            f"arm. From above, {reason or 'the wrist cannot turn to its narrow side'}.",
        )

    def _widest(self) -> float:
        pick, closed = self._config.pick, float(self._model.lower[GRIPPER])
        return (pick.jaw_opening - closed) * GAP_PER_RADIAN - pick.jaw_clearance

    def _candidates(
        self, pose: Array, least: float, most: float
    ) -> list[tuple[Array, float, float]]:
        """The pose turned to a side, a pitch, and the share of the aligning roll; best first."""
        model, options = self._model, []
        steepest = pitches_at(model, pose[:3, 3])[1] + _PITCH_SLACK
        pitches = [pitch for pitch in PITCHES if pitch <= max(steepest, PITCHES[-1])]
        for quarter, pitch in itertools.product(range(4), pitches):
            side, q = pose @ turn_z(quarter * math.pi / 2), self._level(pose, pitch)
            turn = wrap(model.roll_toward(q, side[:3, 0]) - model.level_roll)
            if abs(turn) > _MOST_ROLL or self._shape.size[quarter % 2] > self._widest():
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

    def _level(self, pose: Array, pitch: float) -> Array:
        """Joints that point the tool toward the thing at this pitch, with the camera up."""
        return self._model.pointing(
            self._model.pan_toward(pose[:3, 3]), pitch, self._model.level_roll
        )

    def _fit(self, pose: Array, side: Array, pitch: float, alignment: float) -> Array:
        model, config = self._model, self._config
        surface = max(config.table.height, pose[2, 3] - self._shape.height / 2)
        q, seed, height = self._level(pose, pitch), None, 0.0
        # The offset between the jaws turns the pan a little, which changes the roll that fits.
        for _ in range(3):
            turn = wrap(model.roll_toward(q, side[:3, 0]) - model.level_roll)
            q[ROLL] = self._roll(alignment * turn)
            across = model.tool_pose(q)[:3, 0]
            shift = _OVERREACH * math.cos(pitch) * model.outward(q[PAN]) + height * UP
            # With the jaws rolled, part of that shift lies across them, and must not alter the gap.
            gap = config.pick.jaw_clearance - float(shift @ across)
            point = np.array([-gap - self._shape.half_extent(pose, across), 0, -_DEPTH])
            target = ik.ToolTarget(pose[:3, 3] + shift, pitch, q[ROLL], point)
            q = seed = ik.solve(model, target, self._limits, seed)
            jaws = np.linspace(config.pick.jaw_opening, _CLOSED_ON_IT, 3)
            lowest, part = min(self._collisions.lowest(np.append(q, jaw)) for jaw in jaws)
            height += max(0.0, surface + TABLE_CLEARANCE - lowest)
            if height > _HIGHEST_GRIP * self._shape.height:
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

    def _hover(self, pose: Array, grasp: Array, room: _Room) -> Array:
        """High enough that wrong zeros cannot put the jaws on the table, with the thing in view."""
        model, config = self._model, self._config
        camera_in_tool = model.tool_from_camera()
        centre_in_tool = apply(inverse(model.tool_pose(grasp)), pose[:3, 3])
        beneath = pose[2, 3] - self._shape.height / 2 - config.plate.thickness
        height = max(config.table.height, beneath) + config.pick.hover_height
        options: list[tuple[float, int, Array]] = []
        for pitch in model.pitch(grasp) + np.radians([0, -10, 10, -20, 20]):
            q = self._level(pose, pitch)
            q[ROLL] = grasp[ROLL]
            up_in_tool = UP @ model.tool_pose(q)[:3, :3]
            # Put its centre on the camera's axis, as far along it as that height requires.
            eye, axis = (
                camera_in_tool[:3, 3] * (0, 1, 1) + centre_in_tool * (1, 0, 0),
                camera_in_tool[:3, 2],
            )
            distance = (pose[2, 3] - height - up_in_tool @ eye) / (up_in_tool @ axis)
            target = ik.ToolTarget(pose[:3, 3], pitch, q[ROLL], eye + distance * axis)
            q = ik.nearest(model, target, self._limits, grasp)
            miss = length(apply(model.tool_pose(q), target.point_in_tool) - pose[:3, 3])
            jaw = np.append(q, config.pick.jaw_opening)
            if not self._collisions.objection(jaw, height - _HOVER_SLACK, room.clearance):
                options.append(
                    (
                        miss + _HOVER_TILT_COST * abs(model.pitch(q) - model.pitch(grasp)),
                        len(options),
                        q,
                    )
                )
                if miss < _WELL_AIMED:
                    break
        if not options:
            raise OutOfReachError("the arm cannot hover above it")
        return min(options)[2]
