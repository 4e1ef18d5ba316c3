"""The recorder for a thing without tags: it puts the thing there, and takes it out again."""

import math
from functools import partial

import numpy as np

from so101_core import errors
from so101_core.frames import Array
from so101_core.holding import require_empty_jaws
from so101_core.layout import table_tags
from so101_core.solids import Solid
from so101_data.notes import Summary
from so101_perception.things.finder import ThingFinder
from so101_perception.things.inventory import Inventory
from so101_perception.things.matching import ranked
from so101_perception.things.namer import namer_for
from so101_perception.things.thing import Thing
from so101_perception.things.words import bare, describe
from so101_pick_place.journal import Journal
from so101_pick_place.motion import PickMotion
from so101_pick_place.requests import check_destination, check_source, in_words
from so101_pick_place.things.finding import take_stock
from so101_pick_place.things.putting import Place, point_for
from so101_pick_place.things.task import ThingPickPlace
from so101_recorder.plan import RecordingPlan, Tally
from so101_recorder.sampler import Sampler
from so101_recorder.scripted.layouts import Layout
from so101_recorder.scripted.recorder import Pick, Recorder, RecorderPorts
from so101_recorder.scripted.starts import TWIST_STEP

_REACH = (0.135, 0.32)  # m from the pan axis, where most things can be set down and taken
_PAN = 1.3  # rad to either side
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
    tally.count_earlier(earlier)
    return (ThingRecorder if is_untagged(plan) else Recorder)(ports, sampler, plan, earlier, tally)


def is_untagged(plan: RecordingPlan) -> bool:
    untagged = bool(plan.what and in_words(plan.what, to_pick=True))
    if not untagged and plan.where and in_words(plan.where, to_pick=False):
        raise errors.BadInputError(
            "The tagged cube is recorded only onto the plate.", "Name a thing without tags."
        )
    return untagged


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
        self._rng = np.random.default_rng([2, len(earlier) + plan.seed])
        self._put_there = False
        """By the last pick. The fixed camera may not see it there."""

    def _work(self) -> None:
        if self._rests.hot():
            self._rest(ask_to_move=False)
            return
        plan, (table, thing) = self._plan, self._look()
        solid = None if thing is None else thing.solid
        there = solid is not None and self._is_there(table, solid)
        if self._put_there or there:
            task = f"Take the {bare(plan.what)} away again" if plan.keep_resets else None
            # By its place, since a rim may hide its shape.
            what = "thing at {:.3f} {:.3f}".format(*solid.base) if solid and there else plan.what
            pick = self._put_back(partial(self._lay_out, task, what, table, solid), Layout())
            self._put_there = False
            self._go_on_after(pick, flawed=pick.error is not None)
            return
        self._ports.before_attempt()
        pick = self._put(table, thing)
        self._put_there = pick.moved and pick.error is None
        self._go_on_after(pick, flawed=bool(pick.flaw))

    def _lay_out(self, task: str | None, what: str, table: Inventory, solid: Solid | None) -> Pick:
        start = (*self._start(table, solid), 0.0)
        twist = math.pi * (len(self._used) * TWIST_STEP % 1 - 0.5)
        picker = partial(ThingPickPlace, self._pick_ports, twist=twist)
        return self._perform(task, picker, lambda pick: pick.run(what, start))

    def _look(self) -> tuple[Inventory, Thing | None]:
        table = take_stock(self._motion, self._finder, age=0.0)
        loose = [thing for thing in table.things if not thing.is_container]
        found = ranked(describe(self._plan.what), loose, namer_for(self._config))
        return table, found[0][1] if found else None

    def _put(self, table: Inventory, thing: Thing | None) -> Pick:
        plan, taken = self._plan, None

        def put(picker: ThingPickPlace) -> None:
            nonlocal taken
            picker.run(plan.what, self._where)
            taken = picker.taken

        layout = Layout() if thing is None else self._layout(table, thing.solid)
        pick = self._perform(plan.format.task, partial(ThingPickPlace, self._pick_ports), put)
        return self._count(pick, layout.measured(taken))

    def _layout(self, table: Inventory, solid: Solid) -> Layout:
        goal = None
        if (place := self._place(table, solid)) is not None:
            goal = "plate" if place.thing is None else "destination", place.point
        return self._layouts.of_thing(table.scene, solid, goal)

    def _place(self, table: Inventory, solid: Solid) -> Place | None:
        if (goal := self._destination(table, solid)) is not None:
            seen, felt = (point_for(s, goal.is_container) for s in (goal.solid, table.by_arm(goal)))
            return Place(self._where, seen, felt, goal)
        if self._names_a_thing or table.scene.plate is None:
            return None
        point = table.scene.plate[:3, 3]
        return Place("plate", point, table.point_by_arm(point))

    @property
    def _names_a_thing(self) -> bool:
        return in_words(self._where, to_pick=False) is not None

    def _destination(self, table: Inventory, solid: Solid) -> Thing | None:
        wanted = in_words(self._where, to_pick=False)
        others = [thing for thing in table.things if thing.solid is not solid]
        places = ranked(wanted, others, namer_for(self._config)) if wanted else []
        return places[0][1] if places else None

    def _is_there(self, table: Inventory, solid: Solid) -> bool:
        if self._names_a_thing:
            goal = self._destination(table, solid)
            return goal is not None and goal.solid.covers(solid.base)
        plate, reach = table.scene.plate, self._config.plate.size / 2
        return plate is not None and math.dist(plate[:2, 3], solid.base[:2]) < reach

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
            return not (
                on_plate
                or self._is_off_limits(spot, room)
                or any(thing.solid.covers(spot, room) for thing in table.things)
            )

        if not (free := [spot[:2] for spot in spots if is_free(spot)][:_CANDIDATES]):
            raise errors.OutOfReachError(
                "There is no room to put it back.", "Clear some of the table."
            )
        x, y = max(
            free, key=lambda spot: min((math.dist(spot, u) for u in self._used), default=0)
        ).tolist()
        self._used.append((x, y))
        return x, y

    def _is_off_limits(self, spot: Array, room: float) -> bool:
        """Over the table's edge, or on a corner tag."""
        table = self._config.table
        tags = (pose[:2, 3] for pose in table_tags(table).values())
        beyond = np.abs(spot[:2] - table.centre).max() > table.size / 2 - room / 2
        return bool(beyond) or any(
            math.dist(tag, spot[:2]) < table.tag_size + room / 2 for tag in tags
        )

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
