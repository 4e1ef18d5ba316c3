"""The phases in their order. They take and return values, which only this class keeps."""

from dataclasses import dataclass, replace

from so101_core.errors import BlockedError, DroppedError, EmptyGraspError
from so101_core.frames import UP, Array, inverse, transform
from so101_core.holding import JawProbe
from so101_core.ports import Scene, TagCamera
from so101_perception.scene.survey import survey
from so101_pick_place.destinations import Destination, Spot
from so101_pick_place.grasps.grasp import ANY_PITCH, Grasp
from so101_pick_place.grasps.jaws import FIRMER, Jaws
from so101_pick_place.grasps.release import pitches_at, plan_release
from so101_pick_place.motion import PickMotion
from so101_pick_place.noise_injection import NoiseInjection
from so101_pick_place.objects.base import ObjectType
from so101_pick_place.objects.cube import TaggedCube
from so101_pick_place.objects.unseen import UnseenObject
from so101_pick_place.open_loop import OpenLoop
from so101_pick_place.phases import locating, placing, taking, unloading
from so101_pick_place.phases.locating import Survey
from so101_pick_place.phases.sight import Sight
from so101_pick_place.recovery.calibration_drift import check_overhead
from so101_pick_place.recovery.camera_check import check_camera, needs_check
from so101_pick_place.requests import Source
from so101_pick_place.state import Held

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
"""Of an attempt that goes well. `recover` comes between two attempts. A pick that finds
something in the jaws has `unload` after `locate`."""

_BACKING_OFF = 0.02  # m up, which frees a held thing from what it has touched


@dataclass(frozen=True)
class Variation:
    """How a recorder wants its picks varied."""

    twist: float | None = None
    """The wrist's roll from level at the release."""
    noise: NoiseInjection | None = None


@dataclass(frozen=True)
class Released:
    held: Held
    by_sight: bool


class PhaseSequence:
    """After a failure its fields say where the thing is: loose, held, or set down."""

    def __init__(self, motion: PickMotion, variation: Variation) -> None:
        self.motion, self._variation, self._ports = motion, variation, motion.ports
        wrist, config = motion.ports.wrist, motion.config
        self._sight = Sight(config, wrist) if wrist and config.pick.by_sight else None
        self.held: Held | None = None
        self.laden = False
        """Whether the jaws hold anything, so that they must not open in mid-air."""
        self.spot: Spot | None = None
        self.released: Released | None = None

    def locate(self, source: Source, destination: Destination | None, first: bool) -> Survey:
        """Afterwards the jaws are empty, or they hold the thing."""
        motion, ports = self.motion, self._ports
        motion.journal.enter("locate")
        start, empty_handed = motion.arm.joints(), self.held is None
        if first:
            ports.verify_cameras()
        probing = empty_handed and (first or self.laden)
        probe = JawProbe(motion.arm, motion.clock, motion.model) if probing else None
        question = Survey(source if empty_handed else None, destination, Scene(0.0), spot=self.spot)
        found = question.again(ports)
        if empty_handed:
            source = locating.recognise(ports, source, found.scene)
            found = replace(found, source=source).of(ports, found.scene)
        if probe is not None and probe.meets_something():
            found = self._unload(source.kind, found)
        else:
            self.laden = not empty_handed
            if first and empty_handed and source.kind.detectable and needs_check(ports):
                check_camera(motion)
                start, found = motion.arm.joints(), replace(found, spot=self.spot).again(ports)
            found = locating.uncover(motion, found, start)
        found = locating.search(self.motion, found, self.held)
        self.spot = found.spot
        found.require(ports)
        if found.source is not None:
            self.motion = self.motion.avoiding(source.kind.model, found.pose)
        if first and found.scene.camera is not None:
            check_overhead(self.motion, found.scene.camera)
        return found

    def take(self, kind: ObjectType, pose: Array, midway: bool = False) -> None:
        """`midway`, another controller has begun, and a hand that is lined up goes straight on."""
        grasp, wrist = self._plan(kind, pose), self._wrist_for(kind)
        self.motion = taking.set_out(self.motion, wrist, pose)
        if midway and taking.is_lined_up(self.motion, grasp):
            Jaws(self.motion).open(self.motion.config.pick.jaw_opening)
        else:
            self.motion = taking.hover(self.motion, wrist, grasp, self._variation.noise)
        servoer = wrist and self._ports.servoer
        blind = OpenLoop(self.motion)
        self.motion, held = taking.descend(self.motion, servoer or blind, kind, grasp, pose)
        held = self._hold(taking.close(self.motion, held))
        self._hold(taking.lift(self.motion, self._sight_for(kind), held))

    def put(self, bias: Array, midway: bool = False) -> None:
        """`bias` is added to the spot. `midway`, a thing that is over it already goes down."""
        held, spot, twist = self.held, self.spot, self._variation.twist
        assert held is not None
        assert spot is not None
        aim, sight = replace(spot, point=spot.point + held.shift + bias), self._sight_for(held.kind)
        release = placing.from_here(self.motion, held, aim) if midway else None
        if release is None:
            release = placing.carry(self.motion, sight, held, aim, twist, self._variation.noise)
        landing = placing.lower(self.motion, sight, held, aim, twist, release)
        self.motion.journal.enter("open")
        self.lose()
        self.motion = self.motion.avoiding(held.kind.model, landing.pose)
        opening = placing.let_go(self.motion)
        self.released = Released(held, landing.by_sight)
        placing.retreat(self.motion, opening, spot.raised)

    def require_held(self) -> Held:
        """For a pick by itself, which has no carry in which a slip would show."""
        motion, held = self.motion, self.held
        assert held is not None
        if not Jaws(motion).take_over():
            raise DroppedError(f"The {held.kind.name} slipped from the jaws.", FIRMER)
        return held

    def take_over(self, held: Held | None) -> Held:
        """For a place by itself. Without `held`, the thing is taken to be upright as it is now."""
        motion, jaws = self.motion, Jaws(self.motion)
        if not JawProbe(motion.arm, motion.clock, motion.model).meets_something():
            raise EmptyGraspError("The jaws hold nothing to set down.", "Pick something first.")
        self.laden = jaws.take_over()
        if held is not None:
            self.motion = motion.corrected(held.correction)
            return self._hold(held)
        upright = inverse(motion.model.tool_pose(motion.arm.joints()))[:3, :3]
        unseen = Held(UnseenObject(motion.config), transform((-jaws.gap() / 2, 0, 0), upright))
        return self._hold(self._cube_in_jaws() or unseen)

    def lose(self) -> None:
        self.held, self.laden = None, False

    def start_again(self, stay: bool) -> None:
        """After a setback. With `stay`, an arm with empty jaws is out of the way already."""
        jaws = Jaws(self.motion)
        if self.held is not None:
            jaws.require_held(self.held.kind)
            self.motion.move_by(_BACKING_OFF * UP)
        elif not (self.laden or stay):
            jaws.open(self.motion.config.pick.jaw_opening)
            self.motion.go_home()

    def clear(self) -> None:
        """Set down whatever the jaws hold, and go home with them open."""
        motion, scenes = self.motion, self._ports.scenes
        assert scenes is not None
        if JawProbe(motion.arm, motion.clock, motion.model).meets_something():
            self._take_home()
        if self.laden:
            self._set_aside(survey(scenes, motion.clock, need_plate=True), None)
        motion.arm.grip(motion.config.pick.jaw_opening)
        self.motion.go_home()

    def _hold(self, held: Held) -> Held:
        self.held, self.laden = held, True
        self.motion = self.motion.avoiding(held.kind.model, None)
        return held

    def _wrist_for(self, kind: ObjectType) -> TagCamera | None:
        return self._ports.wrist if kind.tagged else None

    def _sight_for(self, kind: ObjectType) -> Sight | None:
        return self._sight if kind.tagged else None

    def _plan(self, kind: ObjectType, pose: Array) -> Grasp:
        motion, spot, shape = self.motion, self.spot, kind.model
        if spot is None:
            grasp = kind.grasp(motion.paths, pose, ANY_PITCH)
        else:
            pitches = pitches_at(motion.paths.model, spot.point + shape.height / 2 * UP)
            grasp = kind.grasp(motion.paths, pose, pitches)
            # Find out now if it could not be put down.
            held = taking.pushed_to_jaw(inverse(grasp.tool) @ pose, shape)
            plan_release(
                motion.paths,
                motion.config,
                shape,
                grasp.joints,
                held,
                spot.point,
                self._variation.twist,
            )
        motion.clock.spent("planning")
        return grasp

    def _unload(self, wanted: ObjectType, found: Survey) -> Survey:
        """For jaws that hold something from before. The cube stays if it can be measured."""
        self.laden = True
        if not wanted.detectable:
            raise BlockedError("The jaws hold something already.", "Set it down, or open them.")
        self.motion.journal.enter("unload")
        self._take_home()
        if self.laden and wanted.tagged and (cube := self._cube_in_jaws()) is not None:
            self._hold(cube)
            found = replace(found, source=None)
        found = found.again(self._ports)
        if self.laden and self.held is None:
            if self._ports.scenes is None:
                raise BlockedError("The jaws hold something already.", "Set it down, or open them.")
            self._set_aside(found.scene, found.spot.point if found.spot else None)
            found = found.again(self._ports)
        self.motion.journal.enter("locate")
        return found

    def _take_home(self) -> None:
        self.laden = True
        self.laden = unloading.take_home(self.motion)

    def _cube_in_jaws(self) -> Held | None:
        """Without an alignment, only a descent to the cube tells enough of the joints' zeros."""
        if self._sight is None or not self.motion.aligned:
            return None
        pose = self._sight.cube_in_jaws(self.motion)
        return None if pose is None else Held(TaggedCube(self.motion.config), pose)

    def _set_aside(self, scene: Scene, target: Array | None) -> None:
        self.motion = self.motion.avoiding(TaggedCube(self.motion.config).model, scene.cube)
        opening = unloading.land_aside(self.motion, scene, target)
        self.lose()
        Jaws(self.motion).open(opening)
        placing.retreat(self.motion, opening)
