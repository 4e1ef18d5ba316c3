"""Chooses how to let a thing go: on a surface, or as low in a container as the hand fits."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from so101_core import ik
from so101_core.errors import OutOfReachError
from so101_core.frames import UP, Array, apply, cross, length
from so101_core.joints import GRIPPER, ROLL
from so101_core.layout import PLATE_REACH
from so101_core.solids import FLOOR, Solid, points_of
from so101_perception.things.thing import Thing
from so101_pick_place.grasps.release import pitches_at
from so101_pick_place.motion import PickMotion
from so101_pick_place.things.holding import HeldThing

WIDER = 0.14  # rad by which the jaw opens, which leaves 5 mm on each side
_OVER_A_SURFACE = 0.0015  # m; it falls no farther than its height is known
_OVER_A_FLOOR = 0.011  # m; a thing that touches it while still held drags the container along
_TIPPED = 0.2  # of a wedge's length, by which its heavy end may have sunk in the jaws
_STEP = 0.008  # m between the heights that are tried
_HIGHEST_DROP = {False: 0.009, True: 0.13}  # m: onto a surface, and into a container
_MARGIN = {
    False: 0.003,
    True: 0.008,
}  # m from the hand to a thing: beside a surface, and in a container
_THING_MARGIN = 0.002  # m from the held thing to another; a touch there is harmless
_FROM_A_WALL = 0.008  # m likewise in a container, which a touch would push along
_TIP_CLEARANCE = 0.002  # m from the hand to the table
_SELF_CLEARANCE = 0.005  # m between the arm's own parts
_OVER_THE_RIM = 0.028  # m under the thing as it arrives; it may have slid down the jaws
_LIMIT_MARGIN = 0.05  # rad from the joints' stops
_PITCH_CHANGES = np.radians([0, -6, 6, -14, 14, -24, -36, -50])
_ROLL_CHANGES = np.radians([0, -30, 30, -60, 60, -90, 90])
# Each cost is in metres of fall.
_LEAN_COST = {False: 0.1, True: 0.01}  # for a radian off flat: on a surface, and in a container
_ROLL_COST = 0.003  # for a radian, which takes time
_ASIDE = 0.018  # m from a container's middle, to where nothing lies yet
_MOST_TRIES = 30  # bounds the planning time


@dataclass(frozen=True, eq=False)
class Place:
    name: str
    point: Array
    """On the surface or the container's floor, where the fixed camera has it."""
    by_arm: Array
    """The same, where the arm's model has it."""
    thing: Thing | None = None
    """The container, or the thing that it is the top of."""

    @property
    def in_container(self) -> bool:
        return self.thing is not None and self.thing.is_container

    @property
    def phrase(self) -> str:
        return f"{'in' if self.in_container else 'on'} the {self.name}"


def point_for(solid: Solid, is_container: bool) -> Array:
    return solid.base + (FLOOR if is_container else solid.height) * UP


@dataclass(frozen=True, eq=False)
class Putting:
    target: ik.ToolTarget
    joints: Array
    above: Array
    """The joints from which it comes straight down."""
    among_others: float = 0.0
    """Metres of that way that are beside what the container holds, which may be met early."""


def plan_putting(
    motion: PickMotion, held: HeldThing, place: Place, joints: Array, twist: float | None = None
) -> Putting:
    """Among the motion's obstacles. `joints` are the six with which it is held.

    `twist` is the roll from level that is wished for. Without it, the wrist turns little.
    """
    model, contained = motion.paths.model, place.in_container
    least, most = pitches_at(model, place.by_arm + held.solid.height / 2 * UP, _LIMIT_MARGIN)
    limits, options = ik.Limits.of(model, _LIMIT_MARGIN), []
    taken = joints if held.taken_at is None else held.taken_at
    pitches = np.unique((model.pitch(taken) + _PITCH_CHANGES).clip(least, most))
    wish = taken[ROLL] if twist is None else model.level_roll + twist
    rolls = np.append(wish + _ROLL_CHANGES, model.level_roll)
    rolls = np.unique(rolls.clip(limits.lower[ROLL], limits.upper[ROLL]))
    for pitch, roll in itertools.product(pitches.tolist(), rolls.tolist()):
        tool = model.tool_pose(model.pointing(model.pan_toward(place.by_arm), pitch, roll))
        lean = 0.0 if held.solid.form == "ball" else math.acos(min(1.0, (tool @ held.pose)[2, 2]))
        cost = _LEAN_COST[contained] * lean + _ROLL_COST * (
            abs(roll - wish) + abs(roll - model.level_roll) / 2
        )
        options.append((cost + _ROLL_COST * abs(math.pi / 2 - pitch), pitch, roll))
    planner, best = _Planner(motion, held, place, joints[GRIPPER] + WIDER), None
    for cost, pitch, roll in sorted(options)[:_MOST_TRIES]:
        if best is not None and best[0] <= cost + _STEP:
            break
        most_drop = _HIGHEST_DROP[contained] if best is None else best[0] - cost - _STEP
        for spot in planner.spots:
            if found := planner.lowest(spot, pitch, roll, most_drop):
                best, most_drop = (cost + found[0], found[1]), found[0] - _STEP
    if best is None:
        raise OutOfReachError(
            f"The arm cannot put the {held.name} {place.phrase}, {model.reach(place.by_arm):.2f} m "
            f"from the pan axis: {planner.reason}.",
            f"Move that to between {PLATE_REACH[0]:.2f} and {PLATE_REACH[1]:.2f} m, "
            "with room around it.",
        )
    return best[1]


class _Planner:
    def __init__(self, motion: PickMotion, held: HeldThing, place: Place, opening: float) -> None:
        self._motion, self._held, self._place, self._opening = motion, held, place, opening
        self._model, self._collisions = motion.paths.model, motion.paths.collisions
        self._limits = ik.Limits.of(self._model, _LIMIT_MARGIN)
        self._points, self._in_tool = points_of(motion.obstacles), held.points
        self._centre = (
            self._in_tool.mean(axis=0)
            if held.solid.form in ("ramp", "triangle")
            else held.pose[:3, 3]
        )
        beneath = [solid for solid in motion.obstacles if solid.covers(place.by_arm, 2 * _ASIDE)]
        self._rim = max([place.by_arm[2], *(solid.top for solid in beneath)])
        self.spots = [place.by_arm]
        self._filled = 0.0
        if place.in_container and len(beneath) > 1:
            self._filled = self._rim - place.by_arm[2]
            outward = self._model.outward(self._model.pan_toward(place.by_arm))
            ways = (outward, -outward, cross(UP, outward), cross(outward, UP))
            self.spots += [place.by_arm + _ASIDE * way for way in ways]
        self.reason = "it is out of reach"

    def lowest(
        self, spot: Array, pitch: float, roll: float, most_drop: float
    ) -> tuple[float, Putting] | None:
        """The least fall with which the hand and the thing come down clear of all else."""
        model, contained = self._model, self._place.in_container
        turned = model.tool_pose(model.pointing(model.pan_toward(spot), pitch, roll))[2, :3]
        hang = float(((self._centre - self._in_tool) @ turned).max())
        if contained and self._held.solid.form in ("ramp", "triangle"):
            hang += _TIPPED * max(self._held.solid.size[:2])
        resting = spot + (hang + (_OVER_A_FLOOR if contained else _OVER_A_SURFACE)) * UP

        def pose_at(rise: float, seed: Array | None) -> tuple[ik.ToolTarget, Array]:
            target = ik.ToolTarget(resting + rise * UP, pitch, roll, self._centre)
            return target, ik.nearest(model, target, self._limits, seed)

        top = self._rim - spot[2] + _OVER_THE_RIM
        above, found, q = pose_at(top, None)[1], None, None
        step = _STEP if contained else _STEP / 2
        drops = np.arange(0, min(most_drop, top) + 1e-6, step)
        if not len(drops):
            return None
        for rise in (*np.arange(top, drops[-1] + step, -2 * step), *drops[::-1]):
            target, q = pose_at(rise, above if q is None else q)
            if objection := self._objection(target, q):
                self.reason = objection
                break
            if rise <= drops[-1]:
                found = float(rise), Putting(target, q, above, max(0.0, self._filled - rise))
        return found

    def _objection(self, target: ik.ToolTarget, q: Array) -> str | None:
        model, contained = self._model, self._place.in_container
        tool, pose = model.tool_pose(q), np.append(q, self._opening)
        if length(apply(tool, self._centre) - target.position) > _THING_MARGIN:
            return "it is out of reach"
        floor = self._motion.config.table.height + _TIP_CLEARANCE + FLOOR * contained
        if objection := self._collisions.objection(pose, floor, _SELF_CLEARANCE):
            return objection
        margin = _MARGIN[contained]
        # The jaws may come as near to the top that takes the thing as they did to the table.
        others = self._points[
            self._points[:, 2] > self._place.by_arm[2] + (0 if contained else _THING_MARGIN)
        ]
        if (
            self._collisions.gap_to(pose, others, margin) < margin
            or self._collisions.gap_to(pose, self._points, margin) == 0
        ):
            return "the hand would touch what is there"
        box = self._held.pose, np.divide(self._held.solid.size, 2)
        margin = _FROM_A_WALL if contained else _THING_MARGIN
        if self._collisions.gap_to(pose, others, margin, box) < margin:
            return "it would touch what is there"
        return None
