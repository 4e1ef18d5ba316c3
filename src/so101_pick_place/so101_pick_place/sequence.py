"""A pick and place: attempts, each from locating the cube to checking where it lies."""

import math
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from so101_core.config import Config
from so101_core.errors import (
    BadInputError,
    BlockedError,
    CollisionError,
    DroppedError,
    EmptyGraspError,
    MisalignedError,
    MisplacedError,
    NoCubeError,
    OutOfReachError,
    So101Error,
    StaleCameraError,
    TagsLostError,
)
from so101_core.frames import UP, Array, inverse
from so101_core.holding import JawProbe
from so101_core.kinematics import ArmModel
from so101_core.ports import Scene
from so101_perception.scene.survey import LOOKS, require_cube, require_plate, require_table, survey
from so101_pick_place.grasps.grasp import Grasp, GraspPlanner
from so101_pick_place.grasps.jaws import Jaws
from so101_pick_place.grasps.release import pitches_at, plan_release
from so101_pick_place.noise_injection import NoiseInjection
from so101_pick_place.phases.placing import place, retreat
from so101_pick_place.phases.search import miss_from_the_wrist, searched
from so101_pick_place.phases.sight import Sight
from so101_pick_place.phases.taking import pushed_to_jaw, take
from so101_pick_place.phases.unloading import set_aside, take_home
from so101_pick_place.recovery.calibration_drift import check_overhead
from so101_pick_place.recovery.sag import HEAVIEST_CUBE, sag_evidence
from so101_pick_place.recovery.setbacks import FailureClass, Setback
from so101_pick_place.run import PickPorts, Run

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

# After these the arm is sound, so with empty jaws it clears the table. Otherwise it holds.
_GO_HOME_AFTER = (
    TagsLostError,
    EmptyGraspError,
    DroppedError,
    StaleCameraError,
    OutOfReachError,
    MisalignedError,
)
# What stops the arm or blinds it twice in a row is there to stay.
_ONCE = (BlockedError, TagsLostError, MisalignedError)
_AT_HOME = 0.15
_RECENT = 0.3
_PLATE_MOVED, _LARGEST_BIAS = 0.004, 0.03
_AT_REST = 0.4
_PAUSE = 0.8
"""Seconds after a collision, for a hand to be taken away."""
_STILL_HELD = "The jaws have not let go, and the next pick puts down what they hold."


def check_target(target: tuple[float, float] | None) -> None:
    if target is not None and not all(map(math.isfinite, target)):
        raise BadInputError(f"The target is {target}. Give x and y in metres.")


class PickPlace:
    def __init__(
        self,
        model: ArmModel,
        config: Config,
        ports: PickPorts,
        on_phase: Callable[[str], None] = lambda _phase: None,
    ) -> None:
        self._run = run = Run(model, config, ports, on_phase)
        self._jaws, self._pick = Jaws(run), config.pick
        self._sight = Sight(run, ports.wrist) if ports.wrist and config.pick.by_sight else None
        self._plate: Array | None = None
        self._spot, self._bias = np.zeros(3), np.zeros(3)
        self._released = self._sighted = False
        self._taken_from: Array | None = None
        self._deadline = math.inf
        self.attempts = 0
        self.distance = math.nan
        """Metres from the cube to the target, once the overhead camera has checked."""

    @property
    def setbacks(self) -> list[Setback]:
        return self._run.setbacks

    @property
    def advice(self) -> str:
        """What has moved since the alignment, if anything has."""
        return " ".join(dict.fromkeys(self._run.advice))

    @property
    def alignment_holds(self) -> bool | None:
        """None if the pick did not get as far as checking that."""
        return not self._run.nudged if self._run.wrist_checked else None

    def run(
        self,
        target: tuple[float, float] | None = None,
        twist: float | None = None,
        stray: NoiseInjection | None = None,
    ) -> str:
        """Put the cube on the plate, or at this x and y. Returns a sentence; raises on failure.

        `twist` turns the cube as it is set down: it is the wrist's roll from level.
        """
        check_target(target)
        self._deadline, self._run.twist = self._run.clock.now() + self._pick.patience, twist
        self._run.stray = stray
        failure: So101Error | None = None
        while True:
            try:
                return self._in_full(self._attempt(target, failure))
            except So101Error as error:
                if self._goes_on_after(error, failure):
                    failure = error
                    continue
                ending = self._give_up(error)
                if failure is not None and isinstance(ending, NoCubeError):
                    ending = type(failure)(f"{failure} {ending}")
                raise type(ending)(self._in_full(str(ending))) from None

    def _goes_on_after(self, error: So101Error, last: So101Error | None) -> bool:
        """Notes the setback, if the error is one."""
        if (cause := self._classify(error)) is None:
            return False
        if cause[0] == "collision" and not self._pick.retry_after_collision:
            self._run.note(*cause, "Stopped, and holds.")
            return False
        again = any(isinstance(error, kind) and isinstance(last, kind) for kind in _ONCE)
        retry = self._may_retry() and not again
        self._run.note(*cause, "" if retry else "Gave up.")
        return retry

    def _in_full(self, sentence: str) -> str:
        """With each hit that it does not name yet, what the jaws hold, and the advice."""
        hits = [
            f"The arm hit something in {setback.phase}: {setback.evidence}"
            for setback in self.setbacks
            if setback.failure_class == "collision" and setback.evidence not in sentence
        ]
        held = [_STILL_HELD] if self._jaws.laden else []
        return " ".join([sentence, *hits, *held, self.advice]).strip()

    def _may_retry(self) -> bool:
        return self.attempts < self._pick.attempts and self._run.clock.now() < self._deadline

    def _classify(self, error: So101Error) -> tuple[FailureClass, str] | None:
        """The class of a failure that another attempt may get past, and the evidence."""
        run, evidence = self._run, _evidence(error)
        if isinstance(error, BlockedError):
            with suppress(CollisionError):  # the same one, reported twice
                run.clock.sleep(_AT_REST)
            if isinstance(error, CollisionError):  # Even a sagging arm may have hit something.
                return "collision", evidence
            payload = HEAVIEST_CUBE * self._jaws.carrying
            if sag := sag_evidence(run.paths.model, run.arm, run.clock, payload):
                return "sag", f"{evidence} {sag}"
            if run.phase == "descend":
                return "collision", evidence
            if run.has_met("sag"):
                return "sag", evidence
        if isinstance(error, DroppedError):
            return "slip", evidence
        moved = isinstance(error, OutOfReachError) and run.phase == "descend"
        if moved or isinstance(
            error, EmptyGraspError | TagsLostError | MisplacedError | MisalignedError
        ):
            return "perception_offset", evidence
        return None

    def _attempt(self, target: tuple[float, float] | None, failure: So101Error | None) -> str:
        """After a failure it takes up from where the cube is: loose, held, or set down."""
        run, jaws = self._run, self._jaws
        self.attempts += 1
        self.distance = math.nan
        if failure is not None:
            self._recover(failure)
        if not self._released:
            if not jaws.carrying:
                scene = self._locate(target)
                if not jaws.carrying:
                    take(run, jaws, self._sight, *self._plan(scene))
            spot = self._spot + run.shift + self._bias
            self._sighted = place(run, jaws, self._sight, spot, self._plate)
            self._released = True
            retreat(run, jaws)
        self._released = False
        return self._check()

    def _recover(self, failure: So101Error) -> None:
        run, jaws = self._run, self._jaws
        run.enter("recover")
        kind = run.setbacks[-1].failure_class
        slips = sum(setback.failure_class == "slip" for setback in run.setbacks)
        # A cube that slips in a slow carry is creeping, and a slower one only gives it more time.
        if kind != "perception_offset" and not (kind == "slip" and slips > 1):
            run.slow_down()
        if kind == "slip":
            jaws.grip_harder()
        if kind == "collision":
            run.clock.sleep(_PAUSE)
        if jaws.carrying:
            jaws.require_cube()
            run.move_by(0.02 * UP)
        elif not (jaws.laden or isinstance(failure, MisplacedError)):
            jaws.open(self._pick.jaw_opening)
            run.go_home()

    def _give_up(self, error: So101Error) -> So101Error:
        """Returns what the pick ends with."""
        run = self._run
        if run.phase != "locate" and isinstance(error, _GO_HOME_AFTER) and not self._jaws.laden:
            try:
                run.arm.grip(self._pick.jaw_opening)
                run.go_home()
            except CollisionError as hit:
                run.note("collision", _evidence(hit), "Stopped, and holds.")
                return CollisionError(f"{error} Then, on the way home, {hit}")
            except So101Error as other:
                return type(error)(f"{error} The arm did not get home. {other}")
        held_up = isinstance(error, BlockedError) and not isinstance(error, CollisionError)
        if held_up and run.phase == "descend" and self.setbacks[-1].failure_class == "collision":
            return CollisionError(str(error))
        return error

    def _locate(self, target: tuple[float, float] | None) -> Scene:
        """Afterwards the jaws are empty, or they carry the cube."""
        run, jaws = self._run, self._jaws
        run.enter("locate")
        q, first = run.arm.joints(), self.attempts == 1
        if first:
            run.ports.verify_cameras()
        probe = JawProbe(run.arm, run.clock, run.model) if first or jaws.laden else None
        scene = self._survey(target)
        if probe is not None and probe.meets_something():
            scene = self._unload(target)
        elif self._lacking(scene, target) and np.abs(q[:5] - run.paths.home).max() > _AT_HOME:
            run.loose_cube = scene.cube
            run.go_home()
            scene = self._survey(target)
        if self._lacking(scene, target) and scene.camera is not None:
            scene = self._search(scene, target)
        if not jaws.carrying:
            run.loose_cube = require_cube(scene)
        if first:
            check_overhead(run, require_table(scene))
        if target is None:
            self._spot = require_plate(Scene(scene.stamp, plate=self._plate))[:3, 3]
        else:
            self._spot = np.array([*target, run.config.table.height])
        return scene

    def _unload(self, target: tuple[float, float] | None) -> Scene:
        """For jaws that hold something from before. The cube stays in them if it can be measured.

        Without an alignment, only a descent to the cube tells enough of the joints' zeros.
        """
        run, jaws = self._run, self._jaws
        run.enter("unload")
        take_home(run, jaws)
        sight = self._sight if jaws.laden and run.ports.alignment.fitted else None
        if sight is not None and (held := sight.cube_in_jaws()) is not None:
            run.held_cube, jaws.carrying = held, True
        scene = self._survey(target)
        if jaws.laden and not jaws.carrying:
            set_aside(run, jaws, scene, None if target is None else np.array(target))
            scene = self._survey(target)
        run.enter("locate")
        return scene

    def _plan(self, scene: Scene) -> tuple[Grasp, Array]:
        run, config, cube = self._run, self._run.config, require_cube(scene)
        self._taken_from = cube[:3, 3]
        pitches = pitches_at(run.paths.model, self._spot + config.cube.size / 2 * UP)
        grasp = GraspPlanner(run.paths, config).plan(cube, pitches)
        # Find out now if the cube could not be put down.
        held = pushed_to_jaw(inverse(grasp.tool) @ grasp.cube, config.cube.size)
        plan_release(run.paths, config, grasp.joints, held, self._spot, run.twist)
        run.clock.spent("planning")
        return grasp, cube

    def _lacking(self, scene: Scene, target: tuple[float, float] | None) -> bool:
        no_cube = scene.cube is None and not self._jaws.carrying
        return no_cube or (self._plate is None and target is None)

    def _search(self, scene: Scene, target: tuple[float, float] | None) -> Scene:
        run, wrist = self._run, self._run.ports.wrist
        if wrist is not None and run.ports.alignment.fitted:
            for more in searched(run, wrist, scene, lambda: self._survey(target, looks=1)):
                if not self._lacking(scene := more, target):
                    return scene
            run.go_home()
        return scene

    def _survey(self, target: tuple[float, float] | None, looks: int = LOOKS) -> Scene:
        """A plate that was seen once need not be seen again, with the cube on it."""
        run, need_plate = self._run, target is None and self._plate is None
        scene = survey(run.ports.overview, run.clock, need_plate, looks)
        if target is None and scene.plate is not None:
            self._plate = scene.plate
        return scene

    def _check(self) -> str:
        run = self._run
        run.enter("check")
        scene = survey(run.ports.overview, run.clock, need_plate=False, age=_RECENT)
        plate = None if self._plate is None else scene.plate
        plate_moved = plate is not None and math.dist(plate[:3, 3], self._spot) > _PLATE_MOVED
        if plate is not None and plate_moved:
            self._plate, self._spot = plate, plate[:3, 3]
        miss = None if scene.cube is None else scene.cube[:3, 3] - self._spot
        if miss is None and run.ports.wrist is not None and run.ports.alignment.fitted:
            miss = miss_from_the_wrist(run, run.ports.wrist, self._spot, self._plate)
        if miss is None:
            raise MisplacedError(
                "The cube was released, but is not to be seen on the table. Look where it went."
            )
        miss = miss * (1, 1, 0)
        self.distance = math.hypot(*miss)
        sentence = f"The cube lies {self.distance * 1e3:.0f} mm from the target"
        if self._was_left_lying(self._spot + miss):
            raise EmptyGraspError(
                f"{sentence}, where it lay before, so it was never lifted. Clear the table around "
                "it, and see that the jaws close."
            )
        if self.distance > self._pick.precision and self._may_retry():
            # Unless it was placed by sight, the arm's own error will recur.
            if not (self._sighted or plate_moved) and self.distance < _LARGEST_BIAS:
                self._bias -= miss
            raise MisplacedError(f"{sentence}. It is to be picked up again.")
        if self.distance > self._pick.tolerance:
            raise MisplacedError(
                f"{sentence}, and pick.tolerance allows {self._pick.tolerance * 1e3:.0f}. "
                "Send the goal again; if it keeps missing, run 'so101 align'."
            )
        return f"{sentence}."

    def _was_left_lying(self, cube: Array) -> bool:
        """A cube that began near the target may have been lifted, and still lie where it did."""
        size, start = self._run.config.cube.size, self._taken_from
        return start is not None and math.dist(cube[:2], start[:2]) < size < self.distance / 2


def _evidence(error: So101Error) -> str:
    return str(error).split(". ")[0].removesuffix(".") + "."
