"""The recorder with a policy at the controls. What the expert does after a takeover is kept."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

import numpy as np

from so101_core.errors import CollisionError, IdlePolicyError
from so101_core.frames import Array, apply, inverse, transform
from so101_core.holding import JawProbe
from so101_core.ports import Scene
from so101_core.solids import Solid
from so101_perception.scene.survey import require_cube, require_plate, survey
from so101_perception.things.inventory import Inventory
from so101_perception.things.thing import Thing
from so101_pick_place.task import PickPlace
from so101_pick_place.things.checking import look_for
from so101_pick_place.things.holding import HeldThing, effort_for
from so101_pick_place.things.putting import Place
from so101_pick_place.things.task import ThingPickPlace
from so101_recorder.corrections.supervisor import Errand, Reason, Supervisor, TakeoverError
from so101_recorder.scripted.layouts import Layout
from so101_recorder.scripted.recorder import Pick, Recorder
from so101_recorder.scripted.thing_recorder import ThingRecorder

_ON_THE_PLATE = 0.012  # m; the precision that is wanted, with a little for the expert's own error
_ONTO_A_SURFACE = 0.012  # m that a thing may fall
_INTO_A_CONTAINER = 0.04  # m above its rim, likewise


@dataclass(frozen=True)
class Trial:
    takeover: Reason | None
    """None if the policy has done it alone, as the fixed camera sees it."""
    error: float | None = None
    """Metres from the target then, where that can be measured."""
    corrected: bool = False
    """Whether the expert's correction was kept."""


class Student(Protocol):
    def drive(self, watch: Callable[[float], None]) -> None:
        """Runs the policy until it is back at rest. `watch` gets each jaw goal, in radians."""

    def tried(self, trial: Trial) -> None: ...


class _Trials(Recorder):
    """`plan.episodes` and `tally.episodes` count trials."""

    student: Student

    def _drive(self, errand: Errand) -> tuple[Supervisor, Reason | None]:
        arm, model = self._ports.pick.arm, self._ports.pick.workcell.model
        supervisor = Supervisor(model, errand)
        try:
            self.student.drive(lambda goal: supervisor.watch(self._clock.now(), arm.joints(), goal))
        except TakeoverError as takeover:
            return supervisor, takeover.reason
        except IdlePolicyError:
            return supervisor, "stalled"
        except CollisionError:
            if not self._config.pick.retry_after_collision:
                raise
            supervisor.touched = True
            return supervisor, "collision"
        return supervisor, None if supervisor.released else "empty_grasp"

    def _close(self, trial: Trial, pick: Pick, layout: Layout) -> Pick:
        tally = self._tally
        if trial.takeover is not None:
            wanted = pick.moved and not pick.flaw
            marked = replace(pick, flaw=trial.takeover)
            trial = replace(trial, corrected=self._save(wanted, "success", marked, layout))
        if not pick.flaw:
            self._failed = self._unseen = 0
        tally.attempts, tally.episodes = tally.attempts + 1, tally.episodes + 1
        tally.kept, self._since_rest = tally.kept + trial.corrected, self._since_rest + 1
        self._ports.after_attempt(trial.takeover is None)
        self.student.tried(trial)
        return replace(pick, moved=pick.moved or pick.error is not None)

    def _go_home(self, going: Callable[[], None]) -> Pick:
        """For a policy that has let go, and does not leave."""
        with self._ports.capturing():
            self._sampler.start(self._plan.format.task)
            going()
        return Pick(True, None, "")


class CubeTrials(_Trials):
    def _demonstrate(self, scene: Scene) -> Pick:
        self._ports.before_attempt()
        config, cube, plate = self._config, require_cube(scene), require_plate(scene)
        size = (config.cube.size,) * 3
        errand = Errand(cube[:3, 3], size, plate[:3, 3], _ON_THE_PLATE, _ONTO_A_SURFACE)
        supervisor, reason = self._drive(errand)
        expert = partial(PickPlace, self._pick_ports, precision=config.pick.tolerance)
        layout, holding = self._layouts.of_cube(scene), supervisor.tool_from_base is not None
        layout = layout.disturbed() if supervisor.touched else layout
        if reason is None:
            after = survey(self._scenes, self._clock, need_plate=False).cube
            error = math.inf if after is None else math.dist(after[:2, 3], plate[:2, 3])
            trial = Trial(None, error) if error <= config.pick.tolerance else Trial("misplaced")
            return self._close(trial, Pick(trial.takeover is None, None, ""), layout)
        if supervisor.released:
            return self._close(Trial(reason), self._go_home(expert().withdraw), layout)
        pick = self._perform(
            self._plan.format.task,
            expert,
            lambda picker: picker.finish(scene, holding, supervisor.touched),
        )
        return self._close(Trial(reason), pick, layout)


class ThingTrials(_Trials, ThingRecorder):
    def _put(self, table: Inventory, thing: Thing | None) -> Pick:
        if thing is None or (place := self._place(table, thing.solid)) is None:
            # Only a search will find it, and that is nothing to learn from.
            expert = partial(ThingPickPlace, self._pick_ports)
            pick = self._perform(None, expert, lambda p: p.run(self._plan.what, self._where))
            self._failed += 1
            return pick
        supervisor, reason = self._drive(self._errand(thing.solid, place))
        layout = self._layout(table, thing.solid)
        layout = layout.disturbed() if supervisor.touched else layout
        if reason is None:
            lying = thing.solid.moved(place.point - thing.solid.base)
            taken = HeldThing(self._plan.what, thing.solid, np.eye(4), thing)
            motion = self._motion.among(table.obstacles(thing))
            there = look_for(motion, table, taken, place, lying).seen_there
            return self._close(Trial(None if there else "misplaced"), Pick(there, None, ""), layout)
        if supervisor.released:
            motion = self._motion.among(table.obstacles(thing))
            return self._close(Trial(reason), self._go_home(motion.go_home), layout)
        held, grasp = None, supervisor.tool_from_base
        grasp = self._grasp_unseen(thing.solid) if grasp is None else grasp
        if grasp is not None:
            solid, effort = thing.solid, effort_for(self._config, thing.solid)
            rest = replace(table, things=tuple(t for t in table.things if t is not thing))
            held = HeldThing(self._plan.what, solid, grasp, thing, effort=effort)
            table = rest
        before = None if supervisor.touched and held is None else table
        pick = self._perform(
            self._plan.format.task,
            partial(ThingPickPlace, self._pick_ports),
            lambda picker: picker.finish(self._plan.what, self._where, before, held),
        )
        return self._close(Trial(reason), pick, layout)

    def _grasp_unseen(self, solid: Solid) -> Array | None:
        """For jaws that hold it where the supervisor did not expect it: upright, at their tips."""
        arm, model = self._motion.arm, self._motion.model
        if not JawProbe(arm, self._clock, model).meets_something():
            return None
        tool = model.tool_pose(arm.joints())
        between = apply(tool, (-min(solid.size[:2]) / 2, 0, 0))
        return np.asarray(inverse(tool) @ transform(between - solid.pose[:3, 3]))

    def _errand(self, solid: Solid, place: Place) -> Errand:
        leeway, drop = self._config.pick.tolerance, _ONTO_A_SURFACE
        if (goal := place.thing) is not None:
            room = min(goal.solid.size[:2]) - max(solid.size[:2]) * goal.is_container
            leeway = max(room / 2, _ON_THE_PLATE)
            drop = goal.solid.height + _INTO_A_CONTAINER if goal.is_container else drop
        return Errand(solid.pose[:3, 3], solid.size, place.by_arm, leeway, drop)
