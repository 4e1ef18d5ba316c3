"""The loop that records picks and resets the table, for as long as it takes.

Each step is chosen by what the fixed camera sees, so the loop can begin in any state.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from so101_core import errors
from so101_core.frames import apply, inverse
from so101_core.operator import OperatorRequest
from so101_core.ports import Scene, SceneSource
from so101_data.notes import Outcome, Summary
from so101_data.writer import EncoderBehindError
from so101_perception.scene.survey import require_cube, require_plate, require_table, survey
from so101_perception.things.words import bare
from so101_pick_place.noise_injection import NoiseInjection
from so101_pick_place.ports import PickPorts
from so101_pick_place.recovery.setbacks import first_class
from so101_pick_place.sequence import Variation
from so101_pick_place.task import PickPlace
from so101_pick_place.things.task import ThingPickPlace
from so101_recorder.plan import RecordingPlan, Tally
from so101_recorder.sampler import Sampler
from so101_recorder.scripted.layouts import Layout, Layouts
from so101_recorder.scripted.resting import Parkable, Rests
from so101_recorder.scripted.starts import StartSampler

RESET_TASK = "Take the cube off the plate"

_NEED_A_PERSON = (
    errors.NoCubeError,
    errors.NoPlateError,
    errors.NoTableError,
    errors.OutOfReachError,
)
_MISHAPS = (
    *_NEED_A_PERSON,
    errors.TagsLostError,
    errors.EmptyGraspError,
    errors.DroppedError,
    errors.MisplacedError,
    errors.BlockedError,
)
_HOLD_AFTER = (
    errors.CancelledError,
    errors.StoppedError,
    errors.BlockedError,
    errors.BusLostError,
    errors.ServoFaultError,
    errors.NodeLostError,
)
_SETTING_OUT = "hover", "carry", "lower"  # the phases in which an arm may first move
_Picker = TypeVar("_Picker", PickPlace, ThingPickPlace)
_MOST_IN_A_ROW = 3  # failures; more of them are no longer taken for chance
_MOST_STARTS = 12  # bounds the search for a start that the arm can reach
_RECENT = 0.8  # s for which the fixed camera's picture still shows how things lie
_ANYWHERE = 0.2  # m; the widest tolerance that may be configured, since a reset need not be precise


@dataclass(frozen=True)
class RecorderPorts:
    """All that the recorder works with, beyond a pick's own ports."""

    pick: PickPorts
    power: Parkable
    ask: Callable[[OperatorRequest], None]
    say: Callable[[str], None]
    on_phase: Callable[[str], None] = lambda _phase: None
    capturing: Callable[[], AbstractContextManager[None]] = nullcontext
    """Within it the sampler's frame buffers have pictures."""
    before_attempt: Callable[[], None] = lambda: None
    after_attempt: Callable[[bool], None] = lambda _kept: None


class _LastScene:
    """A SceneSource that does not look again when its last picture will do."""

    def __init__(self, scenes: SceneSource) -> None:
        self._scenes, self._scene = scenes, Scene(-np.inf)

    def next_scene(self, after: float) -> Scene:
        if self._scene.stamp <= after:
            self._scene = self._scenes.next_scene(after)
        return self._scene


@dataclass(frozen=True)
class Pick:
    moved: bool
    error: errors.So101Error | None
    flaw: str
    """Why it is no example to learn from; empty if it is one."""


class Recorder:
    def __init__(
        self,
        ports: RecorderPorts,
        sampler: Sampler,
        plan: RecordingPlan,
        earlier: list[Summary],
        tally: Tally,
    ) -> None:
        """`tally` is kept up to date, and so tells what was done however the run ends."""
        self._ports, self._sampler, self._plan, self._tally = ports, sampler, plan, tally
        assert ports.pick.scenes is not None
        assert ports.pick.fixed is not None
        self._scenes, self._fixed = _LastScene(ports.pick.scenes), ports.pick.fixed
        # The cameras are told apart once for the run, and not for each pick.
        self._pick_ports = replace(ports.pick, scenes=self._scenes, verify_cameras=lambda: None)
        self._clock = ports.pick.clock
        self._layouts = Layouts(ports.pick, sampler.latest.calibration)
        self._config = config = ports.pick.workcell.config
        successes = (episode for episode in earlier if episode.outcome == "success")
        starts = (episode.places["cube"] for episode in successes if "cube" in episode.places)
        self._starts = StartSampler(config, starts, len(earlier) + plan.seed)
        noise = NoiseInjection(
            np.random.default_rng([1, len(earlier) + plan.seed]), config.pick.stray
        )
        self._noise = noise if config.pick.stray else None
        self._rests = Rests(
            config=config,
            clock=self._clock,
            power=ports.power,
            fixed=self._fixed,
            scenes=self._scenes,
            hottest=self._hottest,
            ask=ports.ask,
            say=ports.say,
        )
        self._since_rest = self._spoiled = 0
        self._failed = self._unseen = 0
        """Since the last episode that was kept: picks gone wrong, and looks that were in vain."""
        self._cause: errors.So101Error = errors.MisplacedError()
        """Of the last pick's failure."""
        self._advised = False
        self._cleared = False
        """Whether the arm is known to be at home, with empty jaws."""

    def run(self) -> None:
        """Afterwards the arm is parked, unless it was stopped or cannot be trusted to move."""
        if self._tally.episodes >= self._plan.episodes:
            return
        if self._rests.hot():
            self._rest(ask_to_move=False)
        try:
            self._ports.pick.verify_cameras()
            while self._tally.episodes < self._plan.episodes:
                try:
                    self._step()
                except errors.BlockedError as hit:
                    self._hold_for_help(hit)
        except errors.So101Error as error:
            if not isinstance(error, _HOLD_AFTER):
                with suppress(errors.So101Error):
                    self._ports.power.park()
            raise
        finally:
            self._sampler.abandon()
        self._ports.power.park()

    def _hottest(self) -> float:
        return max(reading.temperature for reading in self._sampler.latest.readings)

    def _step(self) -> None:
        try:
            if not self._cleared:
                self._clear()
            self._work()
        except errors.ServoFaultError:
            if not self._rests.hot():
                raise
            self._sampler.abandon()
            self._rest(ask_to_move=False)
        except _NEED_A_PERSON as trouble:
            self._unseen += 1
            unseen = not isinstance(trouble, errors.OutOfReachError)
            self._call_for_help(trouble, may_pass=unseen and self._unseen < _MOST_IN_A_ROW)
        if self._failed >= _MOST_IN_A_ROW:
            name = bare(self._plan.what or "cube")
            text = f"{self._failed} picks in a row have failed, so move the {name}. {self._cause}"
            self._call_for_help(type(self._cause)(text), may_pass=False)

    def _work(self) -> None:
        scene = survey(self._scenes, self._clock, need_plate=True, age=_RECENT)
        cube = require_cube(scene)[:3, 3]
        offset = apply(inverse(require_plate(scene)), cube)[:2]
        on_plate = np.abs(offset).max() < (self._config.plate.size + self._config.cube.size) / 2
        due = not on_plate and 0 < self._plan.rest_every <= self._since_rest
        if due or self._rests.hot():
            self._rest(due)
        elif on_plate:
            self._go_on_after(pick := self._reset(scene), flawed=pick.error is not None)
        else:
            self._go_on_after(pick := self._demonstrate(scene), flawed=bool(pick.flaw))

    def _go_on_after(self, pick: Pick, flawed: bool) -> None:
        if pick.error is not None:
            if not pick.moved or isinstance(pick.error, errors.BlockedError):
                raise pick.error
            self._cleared = False
        self._failed += flawed
        self._cause = pick.error or errors.MisplacedError(f"The last was retried for {pick.flaw}.")

    def _demonstrate(self, scene: Scene) -> Pick:
        plan = self._plan
        layout = self._layouts.of_cube(scene)
        self._ports.before_attempt()
        # A cube that is picked up again for a few millimetres would teach a policy never to stop.
        pick = self._pick(plan.format.task, {"precision": self._config.pick.tolerance})
        return self._count(pick, layout)

    def _count(self, pick: Pick, layout: Layout) -> Pick:
        plan, tally = self._plan, self._tally
        if not pick.moved:
            return pick
        tally.attempts, self._since_rest = tally.attempts + 1, self._since_rest + 1
        outcome: Outcome = "failure" if pick.flaw else "success"
        wanted = plan.keep_failures or not pick.flaw
        kept = self._save(wanted, outcome, pick, layout) and not pick.flaw
        self._ports.after_attempt(kept)
        if kept:
            self._failed = self._unseen = 0
            tally.kept, tally.episodes = tally.kept + 1, tally.episodes + 1
            self._ports.say(f"Recorded {tally.episodes} of {plan.episodes}.")
        else:
            tally.failures[pick.flaw or "not_captured"] += 1
            if pick.flaw:
                self._ports.say(f"Not counted ({pick.flaw}). {pick.error or ''}".strip())
        return pick

    def _reset(self, scene: Scene) -> Pick:
        frame = self._fixed.next_frame(scene.stamp - 1e-3)
        if not len(free := self._starts.free(frame, require_table(scene))):
            raise errors.OutOfReachError(
                "There is no room for the cube.", "Clear the table, and then move the cube."
            )
        task = RESET_TASK if self._plan.keep_resets else None
        anywhere = {"precision": _ANYWHERE, "tolerance": _ANYWHERE}
        return self._put_back(
            lambda: self._pick(task, anywhere, *self._starts.choose(free)),
            Layout(self._layouts.places_of_cube(scene)),
        )

    def _put_back(self, to_a_new_start: Callable[[], Pick], layout: Layout) -> Pick:
        """Tries one start after another, until the arm can reach one."""
        for _ in range(_MOST_STARTS):
            pick = to_a_new_start()
            if pick.moved or not isinstance(pick.error, errors.OutOfReachError):
                break
        self._tally.resets += pick.moved
        self._save(pick.moved and self._plan.keep_resets, "reset", pick, layout)
        return pick

    def _pick(
        self,
        task: str | None,
        settings: dict[str, Any],
        target: tuple[float, float] | None = None,
        twist: float | None = None,
    ) -> Pick:
        variation = Variation(twist, self._noise if target is None else None)
        picker = partial(PickPlace, self._pick_ports, variation=variation, **settings)
        return self._perform(task, picker, lambda pick: pick.run(None, target and (*target, 0.0)))

    def _perform(
        self,
        task: str | None,
        make: Callable[..., _Picker],
        work: Callable[[_Picker], object],
    ) -> Pick:
        """With a task it is recorded, from the arm's first move, so that none begins idle."""
        moved = False

        def enter(phase: str) -> None:
            nonlocal moved
            self._ports.on_phase(phase)
            if phase in _SETTING_OUT and not moved:
                moved = True
                if task is not None:
                    self._sampler.start(task)

        picker, error = make(on_phase=enter), None
        try:
            with nullcontext() if task is None else self._ports.capturing():
                work(picker)
        except _MISHAPS as mishap:
            error = mishap
        if picker.alignment_holds is False and not self._advised:
            self._advised = True
            self._ports.say(picker.advice)
        flawed = error is not None or picker.attempts > 1
        flaw = first_class(picker.setbacks) or (error.code.label if error else "retried")
        return Pick(moved, error, flaw if flawed else "")

    def _save(self, wanted: bool, outcome: Outcome, pick: Pick, layout: Layout) -> bool:
        if not wanted:
            self._sampler.abandon()
            return False
        try:
            self._sampler.finish(outcome, pick.flaw or None, layout.places, layout.geometry)
        except (EncoderBehindError, errors.StaleCameraError) as error:
            self._spoiled += 1
            if self._spoiled >= _MOST_IN_A_ROW:
                raise
            self._ports.say(str(error))
            return False
        self._spoiled = 0
        return True

    def _clear(self) -> None:
        PickPlace(self._pick_ports).clear()
        self._clock.sleep(_RECENT)
        self._cleared = True

    def _rest(self, ask_to_move: bool) -> None:
        self._tally.rests += 1
        self._cleared = False
        self._since_rest = 0 if ask_to_move else self._since_rest
        moved = self._rests.rest(ask_to_move, self._plan.patience)
        self._tally.plate_moves += moved
        if ask_to_move and not moved:
            self._ports.say("Nobody has moved the plate. Going on with it where it is.")

    def _call_for_help(self, trouble: errors.So101Error, may_pass: bool) -> None:
        self._tally.calls_for_help += 1
        self._rests.call_for_help(trouble, may_pass)
        self._failed, self._cleared = 0, False

    def _hold_for_help(self, hit: errors.BlockedError) -> None:
        self._tally.calls_for_help += 1
        self._rests.hold_for_help(hit)
        self._failed, self._cleared = 0, False
