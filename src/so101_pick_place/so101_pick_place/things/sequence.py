"""The phases for a thing without tags, in their order."""

import math
from dataclasses import dataclass, replace

import numpy as np

from so101_core import ik
from so101_core.errors import BlockedError, DroppedError
from so101_core.frames import UP, Array, apply, cross, from_rotation_vector, inverse, transform
from so101_core.holding import JawProbe
from so101_core.joints import GAP_PER_RADIAN, GRIPPER, ROLL
from so101_core.ports import FreeMove
from so101_core.solids import Solid
from so101_pbvs.descent import Descent
from so101_pbvs.law import STANDOFF, ServoLaw
from so101_perception.things.finder import ThingFinder
from so101_perception.things.inventory import Inventory
from so101_perception.things.thing import Thing
from so101_perception.things.tracker import ThingTracker
from so101_perception.things.words import Description
from so101_pick_place.destinations import Destination
from so101_pick_place.grasps.grasp import LIFT_HEIGHT
from so101_pick_place.grasps.jaws import FIRMER, Jaws
from so101_pick_place.motion import PickMotion
from so101_pick_place.open_loop import OpenLoop
from so101_pick_place.phases.landing import land
from so101_pick_place.phases.search import not_found_from_the_wrist
from so101_pick_place.recovery.calibration_drift import check_overhead
from so101_pick_place.recovery.camera_check import check_camera, needs_check
from so101_pick_place.recovery.sag import HEAVIEST_PAYLOAD
from so101_pick_place.things.finding import Found, choose, take_stock
from so101_pick_place.things.grasping import (
    Pinch,
    ThingGrasp,
    backed_off,
    hover_pose,
    plan_grasp,
    tip_clearance,
)
from so101_pick_place.things.holding import HeldThing, any_width, effort_for
from so101_pick_place.things.putting import WIDER, Place, plan_putting, point_for

_LINED_UP = 0.25  # rad of roll from the grasp, within which the servo does the rest on its way
_OVER_IT = (
    0.09  # m from the grasp, level; farther off, the servo's straight way is not known to be free
)
_LAST_STRETCH = 0.024  # m that a thing comes down slowly; more than it slides in the jaws
_LOW = 0.021  # m; a lower thing is gripped as near to the table as is safe
_NEAR_ENOUGH = 0.0005  # m, which the arm cannot move by
_BY_THE_TABLE = 0.008  # m over it, within which the arm's error may put the fingertips on it
_DEEPER = 0.003  # m; about the arm's error in height
_FEELING = 0.013  # m of that descent in which a touch is the table
_LADEN_PACE = 0.6  # of the usual speed; the hand tips over on its way home
_SIDESTEP = 0.004  # m that take the fixed jaw off it
_CLEAR_OF_IT = 0.012  # m from the fingertips to what they have left, before the way home
_BACKING_OFF = 0.02  # m up, which frees a held thing from what it has touched


@dataclass(frozen=True, eq=False)
class Left:
    held: HeldThing
    place: Place
    lying: Solid
    """Where it was let go, as the fixed camera would have it."""
    slipped: bool


class ThingSequence:
    """After a failure its fields say where the thing is: loose, held, or set down."""

    def __init__(self, motion: PickMotion, twist: float | None = None) -> None:
        self._twist = twist
        self.motion, self._finder = motion, ThingFinder(motion.ports.workcell)
        self.table: Inventory | None = None
        self.held: HeldThing | None = None
        self.lost: HeldThing | None = None
        """What has slipped, and so lies somewhere else than it did."""
        self.released: Left | None = None
        self.laden = False
        self._goal: Destination | int | None = None
        """An index into the table's things, or a place that is no thing."""
        self._goal_name = ""
        self._others: tuple[Thing, ...] = ()
        self.earlier: Inventory | None = None
        """Stands in for the first look, from a pose in which the arm hid less."""

    def locate(self, where: Destination | Description | None, first: bool) -> None:
        """Takes stock, and finds the destination."""
        motion, held = self.motion, self.held
        motion.journal.enter("locate")
        carried = None if held is None else held.points
        probe = JawProbe(motion.arm, motion.clock, motion.model) if first and held is None else None
        if probe is not None and not motion.config.table.corner_tags:
            self._require_empty(probe)  # before the arm moves to look
            probe = None
            if needs_check(motion.ports):
                check_camera(motion)
        table, self.earlier = (
            self._know(self.earlier or take_stock(motion, self._finder, carried)),
            None,
        )
        if probe is not None:
            self._require_empty(probe)
        if first and table.scene.camera is not None:
            check_overhead(motion, table.scene.camera)
        if isinstance(where, Description):
            found = choose(motion, table, where, grasping=False, laden=held is not None)
            self._know(found.table)
            self._goal = found.index
            self._goal_name = found.thing.label if where.near else where.text
        elif where is not None:
            if where.find(table.scene) is None and motion.ports.scenes is None:
                raise not_found_from_the_wrist(cube=False)
            if where.find(table.scene) is None:
                self.motion.go_home()
                table = self._know(take_stock(motion, self._finder, carried, 0.0))
            where.require(table.scene)
            self._goal, self._goal_name = where, "plate" if where.must_be_seen else "target"

    def take(self, what: Description) -> None:
        assert self.table is not None
        self.motion.journal.enter("hover")
        place, goal = self.place, self._goal
        spot = None if place is None or place.in_container else place.by_arm
        but = goal if isinstance(goal, int) else None
        found = choose(self.motion, self.table, what, True, spot, but, others=self._others)
        table, thing = self._know(found.table), found.thing
        name, solid = thing.label if what.near else what.text, table.by_arm(thing)
        others = self.motion.among(table.obstacles(thing))
        grasp = plan_grasp(others, solid, name, spot)
        effort = effort_for(self.motion.config, solid)
        if (place := self.place) is not None:  # Find out now if it could not be put down.
            held = HeldThing(
                name, solid, _in_the_jaws(grasp.tool, grasp.pinch, grasp.pinch.width, solid)
            )
            jaw = grasp.opening - 2 * grasp.clearance / GAP_PER_RADIAN
            plan_putting(others, held, place, np.append(grasp.joints, jaw))
        self.motion.clock.spent("planning")
        self._line_up(solid, grasp)
        solid = self._descend(found, grasp)
        if solid.height < _LOW:
            self._reach_down(solid)
        self.motion.journal.enter("close")
        tool = self.motion.paths.model.tool_pose(self.motion.arm.joints())
        jaws, kind = Jaws(self.motion, effort), any_width(self.motion.config, name)
        jaws.close(kind, grasp.pinch.width if tip_clearance(solid) < _BY_THE_TABLE else None)
        pinch = replace(
            grasp.pinch, middle=grasp.pinch.middle + solid.base - table.by_arm(thing).base
        )
        pushed = _in_the_jaws(tool, pinch, jaws.gap(), solid)
        self.motion = others
        rest = tuple(t for t in table.things if t is not thing and not t.is_phantom)
        held = HeldThing(name, solid, pushed, thing, table.pan_error, effort, others.obstacles)
        self.hold(replace(held, others=rest, taken_at=grasp.joints))
        self.motion.journal.enter("lift")
        self.motion.move_by(LIFT_HEIGHT * UP)
        jaws.require_held(kind)

    def put(self) -> None:
        held, place, motion = self.held, self.place, self.motion
        assert held is not None
        assert place is not None
        motion.journal.enter("carry")
        jaws, kind = Jaws(motion, held.effort), any_width(motion.config, held.name)
        jaws.tighten()
        q = motion.arm.joints()
        putting = plan_putting(motion, held, place, q, self._twist)
        way = motion.plan(FreeMove(q, putting.above, held=held.pose))
        motion.clock.spent("planning")
        motion.follow(way)
        jaws.require_held(kind)
        motion.watch_for_sag(HEAVIEST_PAYLOAD)
        motion.journal.enter("lower")
        stretch = _LAST_STRETCH + putting.among_others
        land(motion, motion.paths.line(motion.arm.joints(), putting.target), stretch)
        slipped = False
        try:
            jaws.require_held(kind)
        except DroppedError as error:  # From so low, it has most likely arrived.
            motion.journal.note("slip", error.cause, "Looked whether it has arrived.")
            slipped = True
        motion.journal.enter("open")
        model, q = motion.paths.model, motion.arm.joints()
        lying = _lying(held, model.tool_pose(q), place)
        self.held, self.lost, self.laden = None, None, False
        self.released = Left(held, place, lying.moved(place.point - place.by_arm), slipped)
        jaws.let_go(q[GRIPPER] + WIDER)
        motion.journal.enter("retreat")
        self.motion = motion.among((*motion.obstacles, lying))
        tops = [s.top for s in self.motion.obstacles if s.covers(lying.base, _LAST_STRETCH)]
        tool = model.tool_pose(q)
        rise = max(tops) + _CLEAR_OF_IT - motion.paths.collisions.lowest(q)[0]
        motion.move_by(_SIDESTEP * (tool[:3, 0] + UP / 2), max(rise, _CLEAR_OF_IT) * UP)
        self.motion.go_home()

    @property
    def place(self) -> Place | None:
        table, goal = self.table, self._goal
        if table is None or goal is None:
            return None
        if isinstance(goal, int):
            thing = table.things[goal]
            seen, felt = (
                point_for(solid, thing.is_container) for solid in (thing.solid, table.by_arm(thing))
            )
            return Place(self._goal_name, seen, felt, thing)
        point = goal.require(table.scene).point
        return Place(self._goal_name, point, table.point_by_arm(point))

    def hold(self, held: HeldThing) -> None:
        self.held, self.laden, self._others = held, True, held.others
        self.motion = self.motion.avoiding(held.shape, None)

    def require_held(self) -> HeldThing:
        """For a pick or a place by itself."""
        assert self.held is not None
        if not Jaws(self.motion).take_over():
            raise DroppedError(f"The {self.held.name} slipped from the jaws.", FIRMER)
        return self.held

    def take_home(self) -> None:
        """With what it holds, so that the fixed camera sees the whole table."""
        assert self.held is not None
        motion = self.motion.among(self.held.around)
        way = motion.plan(FreeMove(motion.arm.joints(), motion.paths.home, held=self.held.pose))
        motion.follow(way.slowed(_LADEN_PACE))

    def lose(self) -> None:
        self.lost, self.held, self.laden = self.held, None, False

    def start_again(self, stay: bool) -> None:
        """After a setback. With `stay`, an arm with empty jaws is out of the way already."""
        if self.held is not None:
            Jaws(self.motion).require_held(any_width(self.motion.config, self.held.name))
            self.motion.move_by(_BACKING_OFF * UP)
        elif not (self.laden or stay):
            self.motion.go_home()

    def _require_empty(self, probe: JawProbe) -> None:
        if probe.meets_something():
            self.laden = True
            raise BlockedError("The jaws hold something already.", "Set it down, or open them.")

    def _know(self, table: Inventory) -> Inventory:
        if self.held is not None:
            table = replace(table, known_pan_error=self.held.pan_error)
        self.table, self.motion = table, self.motion.among(table.obstacles())
        return table

    def _line_up(self, solid: Solid, grasp: ThingGrasp) -> None:
        """The last look may have been at another thing, or have changed the grasp."""
        motion, model, q = self.motion, self.motion.paths.model, self.motion.arm.joints()
        motion.arm.start_grip(grasp.opening)
        aside = math.dist(model.tool_pose(q)[:2, 3], grasp.tool[:2, 3])
        goal = None
        if (
            motion.journal.count("perception_offset") or motion.ports.wrist is None
        ):  # The servo's straight way may be barred.
            goal = backed_off(motion, grasp, STANDOFF)
        elif abs(q[ROLL] - grasp.joints[ROLL]) > _LINED_UP or aside > _OVER_IT:
            pitch, roll = model.pitch(grasp.joints), grasp.joints[ROLL]
            goal = hover_pose(motion, solid, pitch, roll, grasp.opening)
            goal = backed_off(motion, grasp, STANDOFF) if goal is None else goal
        if goal is not None:
            motion.follow(motion.plan(FreeMove(q, goal, jaw=grasp.opening)))
        Jaws(motion).open(grasp.opening)
        motion.watch_for_sag()

    def _reach_down(self, solid: Solid) -> None:
        """The last millimetres that the servo leaves, and after each slip farther.

        The arm errs in height by as much as a low thing offers it to hold. But a jaw that closes on
        the table wedges the hand up, so it does not go deeper at once.
        """
        motion, model, q = self.motion, self.motion.paths.model, self.motion.arm.joints()
        depth = _DEEPER * (motion.journal.count("slip") + motion.journal.count("perception_offset"))
        closing = np.linspace(q, np.append(q[:GRIPPER], model.lower[GRIPPER]), 4)
        lowest = min(motion.paths.collisions.lowest(pose)[0] for pose in closing)
        depth += _DEEPER / 2 * (solid.form in ("ball", "roller"))  # It pops out of a high grip.
        gap = lowest - solid.base[2] - tip_clearance(solid) + min(depth, 2 * _DEEPER)
        if gap > _NEAR_ENOUGH:
            goal = model.tool_pose(q)[:3, 3] - gap * UP
            target = ik.ToolTarget(goal, model.pitch(q), q[ROLL], np.zeros(3))
            land(motion, motion.paths.line(q, target), _FEELING)

    def _descend(self, found: Found, grasp: ThingGrasp) -> Solid:
        """Returns the thing as it was last seen."""
        motion, config, wrist = self.motion, self.motion.config, self.motion.ports.wrist
        motion.journal.enter("descend")
        if wrist is None:
            solid = found.table.by_arm(found.thing)
            OpenLoop(motion).servo_to_grasp(solid.pose, grasp.tool)
            return solid
        tracker = ThingTracker(
            found.table, found.thing, motion.arm, motion.clock, wrist, config.pbvs.stamp_delay
        )
        law = ServoLaw(motion.paths.model, config, tracker.pose, grasp.tool, grasp.opening)
        # It has just been measured, so if it cannot be followed it is taken to lie still.
        descent = Descent(config, motion.clock, motion.arm, blind_range=math.inf)
        descent.run(tracker, law, motion.clock.now() + config.pbvs.timeout)
        return tracker.solid


def _in_the_jaws(tool: Array, pinch: Pinch, gap: float, solid: Solid) -> Array:
    """tool_from_base for the thing. Closing pushes it onto the fixed jaw, and a flat side flat."""
    _, aside, along = apply(inverse(tool), pinch.middle).tolist()
    turn = np.eye(4)
    turn[:3, :3] = tool[:3, :3].T
    if solid.form != "ball":
        square = from_rotation_vector(cross(pinch.across @ tool[:3, :3], np.array([1.0, 0, 0])))
        turn[:3, :3] = square @ turn[:3, :3]
    return np.asarray(transform((-gap / 2, aside, along)) @ turn @ transform(-pinch.middle))


def _lying(held: HeldThing, tool: Array, place: Place) -> Solid:
    """Flat on the surface, where it is let go."""
    pose = tool @ held.pose
    base = np.append(pose[:2, 3], place.by_arm[2])
    return replace(held.solid, base=base, yaw=math.atan2(pose[1, 0], pose[0, 0]))
