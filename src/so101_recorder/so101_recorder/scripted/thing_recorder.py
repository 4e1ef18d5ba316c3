"""The recorder for a thing without tags: it puts the thing there, and takes it out again."""

import math
from functools import partial

import numpy as np

from so101_core import errors
from so101_core.frames import Array
from so101_core.holding import require_empty_jaws
from so101_core.solids import Solid
from so101_data.notes import Summary
from so101_perception.things.finder import ThingFinder
from so101_perception.things.inventory import Inventory
from so101_perception.things.matching import ranked
from so101_perception.things.namer import namer_for
from so101_perception.things.words import bare, describe
from so101_pick_place.journal import Journal
from so101_pick_place.motion import PickMotion
from so101_pick_place.requests import check_destination, check_source, in_words
from so101_pick_place.things.finding import take_stock
from so101_pick_place.things.task import ThingPickPlace
from so101_recorder.plan import RecordingPlan, Tally
from so101_recorder.sampler import Sampler
from so101_recorder.scripted.recorder import Recorder, RecorderPorts

_REACH = (0.16, 0.28)  # m from the pan axis, where the jaws can point down at any roll
_PAN = 1.1  # rad to either side, within which the corner tags are out of the way
_ROOM = 0.035  # m around it, for the open jaws
_SAMPLES = 200  # places that are tried for each start
_CANDIDATES = 20  # of those that are free; more would spread them more evenly, and less at random


def recorder_for(
    ports: RecorderPorts,
    sampler: Sampler,
    plan: RecordingPlan,
    earlier: list[Summary],
    tally: Tally,
) -> Recorder:
    kind = ThingRecorder if plan.what and in_words(plan.what, to_pick=True) else Recorder
    if kind is Recorder and plan.where and in_words(plan.where, to_pick=False):
        raise errors.BadInputError(
            "The tagged cube is recorded only onto the plate.", "Name a thing without tags."
        )
    return kind(ports, sampler, plan, earlier, tally)


class ThingRecorder(Recorder):
    """It cannot see that help has come, so it ends where the cube's recorder calls for that."""

    def __init__(
        self,
        ports: RecorderPorts,
        sampler: Sampler,
        plan: RecordingPlan,
        earlier: list[Summary],
        tally: Tally,
    ) -> None:
        super().__init__(ports, sampler, plan, earlier, tally)
        workcell, self._where = ports.pick.workcell, plan.where or "plate"
        check_source(workcell, plan.what)
        check_destination(workcell, self._where)
        self._finder, self._motion = ThingFinder(workcell), PickMotion(self._pick_ports, Journal())
        self._used = [e.places["thing"] for e in earlier if "thing" in e.places]
        self._rng = np.random.default_rng([2, len(earlier)])
        self._put_there = False
        """By the last pick. The fixed camera may not see it there."""

    def _work(self) -> None:
        if self._rests.hot():
            self._rest(ask_to_move=False)
            return
        plan, table = self._plan, take_stock(self._motion, self._finder, age=0.0)
        loose = [thing for thing in table.things if not thing.is_container]
        found = ranked(describe(plan.what), loose, namer_for(self._config))
        solid = found[0][1].solid if found else None
        picker = partial(ThingPickPlace, self._pick_ports)
        there = solid is not None and self._is_there(table, solid)
        if self._put_there or there:
            task = f"Take the {bare(plan.what)} away again" if plan.keep_resets else None
            # By its place, since a rim may hide its shape.
            what = "thing at {:.3f} {:.3f}".format(*solid.base) if solid and there else plan.what
            pick = self._perform(task, picker, what, (*self._start(table, solid), 0.0))
            self._tally.resets += pick.moved
            self._save(pick.moved and plan.keep_resets, "reset", pick, {})
            self._put_there = False
            self._go_on_after(pick, flawed=pick.error is not None)
            return
        self._ports.before_attempt()
        pick = self._perform(plan.format.task, picker, plan.what, self._where)
        x, y = (math.nan, math.nan) if solid is None else solid.base[:2].round(4).tolist()
        self._count(pick, {} if solid is None else {"thing": (x, y)})
        self._put_there = pick.error is None
        self._go_on_after(pick, flawed=bool(pick.flaw))

    def _is_there(self, table: Inventory, solid: Solid) -> bool:
        wanted = in_words(self._where, to_pick=False)
        if wanted is None:
            plate = table.scene.plate
            return (
                plate is not None
                and math.dist(plate[:2, 3], solid.base[:2]) < self._config.plate.size / 2
            )
        others = [thing for thing in table.things if thing.solid is not solid]
        places = ranked(wanted, others, namer_for(self._config))
        return bool(places) and places[0][1].solid.covers(solid.base)

    def _start(self, table: Inventory, solid: Solid | None) -> tuple[float, float]:
        """Of some free places, the farthest from all earlier starts."""
        model, plate = self._motion.model, table.scene.plate
        room = _ROOM + (_ROOM if solid is None else max(solid.size) / 2)
        reaches, pans = (
            self._rng.uniform(*_REACH, _SAMPLES),
            self._rng.uniform(-_PAN, _PAN, _SAMPLES),
        )
        spots = [
            model.pan_axis + r * model.outward(pan) for r, pan in zip(reaches, pans, strict=True)
        ]

        def is_free(spot: Array) -> bool:
            on_plate = (
                plate is not None
                and math.dist(plate[:2, 3], spot[:2]) < self._config.plate.size * 0.75 + room
            )
            return not (on_plate or any(thing.solid.covers(spot, room) for thing in table.things))

        if not (free := [spot[:2] for spot in spots if is_free(spot)][:_CANDIDATES]):
            raise errors.OutOfReachError(
                "There is no room to put it back.", "Clear some of the table."
            )
        x, y = max(
            free, key=lambda spot: min((math.dist(spot, u) for u in self._used), default=0)
        ).tolist()
        self._used.append((x, y))
        return x, y

    def _clear(self) -> None:
        motion = self._motion
        require_empty_jaws(motion.arm, motion.clock, self._config)
        motion.among(take_stock(motion, self._finder).obstacles()).go_home()
        self._cleared = True

    def _call_for_help(self, trouble: errors.So101Error, may_pass: bool) -> None:
        if not may_pass:
            raise trouble
        self._cleared = False

    def _hold_for_help(self, hit: errors.BlockedError) -> None:
        raise hit
