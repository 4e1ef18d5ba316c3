"""A pick, a place, or both, of which the thing or the destination is named in words."""

import math
from collections.abc import Callable
from typing import Any

from so101_core.errors import EmptyGraspError, MisplacedError
from so101_core.holding import JawProbe
from so101_core.solids import Solid
from so101_perception.things.inventory import Inventory
from so101_perception.things.words import Description
from so101_pick_place.destinations import Destination
from so101_pick_place.journal import Journal
from so101_pick_place.motion import PickMotion
from so101_pick_place.ports import PickPorts
from so101_pick_place.recovery.attempts import Attempts
from so101_pick_place.recovery.classes import LostThingError
from so101_pick_place.requests import destination_of, in_words
from so101_pick_place.state import Held
from so101_pick_place.task import PickPlace
from so101_pick_place.things.checking import look_for
from so101_pick_place.things.holding import HeldThing
from so101_pick_place.things.sequence import ThingSequence

_LONGER = 1.5  # times pick.patience, since looking at things takes longer than reading tags


class ThingPickPlace(Attempts[ThingSequence]):
    """Make one for each request. It has the calls of PickPlace."""

    def __init__(
        self,
        ports: PickPorts,
        on_phase: Callable[[str], None] = lambda _phase: None,
        twist: float | None = None,
    ) -> None:
        """`twist` is the wrist's roll from level at the release, for a recorder's variety."""
        settings = ports.workcell.config.pick
        settings = settings.model_copy(update={"patience": _LONGER * settings.patience})
        super().__init__(ThingSequence(PickMotion(ports, Journal(on_phase)), twist), settings)
        self._what: Description | None = None
        self._source: Any = None
        self.taken: Solid | None = None
        """The thing that has been put down, as the wrist camera last measured it."""

    def run(self, source: Any = None, destination: Any = None) -> str:
        self._what, self._source = in_words(source, to_pick=True), source
        return self._move_to(self._where(destination))

    def pick(self, source: Any) -> HeldThing:
        self._what, self._source = in_words(source, to_pick=True), source

        def attempt() -> HeldThing:
            self._take(None)
            return self._sequence.require_held()

        return self._attempts(attempt)

    def place(self, destination: Any, held: Held | HeldThing | None) -> str:
        where, sequence = self._where(destination), self._sequence
        if not JawProbe(
            self._ports.arm, self._ports.clock, sequence.motion.model
        ).meets_something():
            raise EmptyGraspError("The jaws hold nothing to set down.", "Pick something first.")
        if not isinstance(held, HeldThing):
            held = HeldThing.of(PickPlace(self._ports).take_over(held), self._ports.arm.joints())
        if held.thing is not None:  # to find it again, if it slips
            self._what = Description(held.name, held.thing.colouring.names[:1])
        sequence.hold(held)
        sequence.require_held()
        sequence.take_home()
        return self._move_to(where)

    def finish(
        self, source: str, destination: Any, before: Inventory | None, held: HeldThing | None
    ) -> str:
        """From wherever another controller has left the arm. `before` is how things still lie."""
        self._sequence.earlier = before
        if held is not None:
            self._sequence.hold(held)
            self._sequence.require_held()
        return self.run(source, destination)

    def _where(self, destination: Any) -> Destination | Description:
        return in_words(destination, to_pick=False) or destination_of(
            self._ports.workcell, destination
        )

    def _move_to(self, where: Destination | Description) -> str:
        def attempt() -> str:
            if self._sequence.released is None:
                self._take(where)
                self._sequence.put()
            return self._check()

        return " ".join([self._attempts(attempt), *self._remarks("")])

    def _take(self, where: Destination | Description | None) -> None:
        sequence = self._sequence
        if sequence.held is None or (where is not None and sequence.place is None):
            sequence.locate(where, first=self.attempts == 1)
        if sequence.held is not None:
            return
        if self._what is not None:
            if self._what.near and (lost := sequence.lost) and lost.thing:
                self._what = Description(lost.name, lost.thing.colouring.names[:1])
            sequence.take(self._what)
            return
        tagged = PickPlace(self._ports, self._journal.enter, obstacles=sequence.motion.obstacles)
        try:
            sequence.hold(HeldThing.of(tagged.pick(self._source), self._ports.arm.joints()))
        finally:
            self._journal.setbacks += tagged.setbacks

    def _check(self) -> str:
        sequence = self._sequence
        left, sequence.released = sequence.released, None
        assert left is not None
        assert sequence.table is not None
        self.taken = left.held.solid
        name, phrase = left.held.name, left.place.phrase
        found = look_for(sequence.motion, sequence.table, left.held, left.place, left.lying)
        self.distance = found.distance
        if found.seen_there:
            if left.place.name == "target" and not math.isnan(found.distance):
                return f"The {name} lies {found.distance * 1e3:.0f} mm from the target."
            fell = " It slipped and fell there, and may have moved what it hit."
            return f"The {name} is {phrase}.{fell if left.slipped else ''}"
        if found.stray is not None:
            x, y, _ = found.stray.solid.base.tolist()
            if left.held.thing is not None:
                self._what = Description(name, near=(x, y))
            raise MisplacedError(
                f"The {name} is not {phrase}, but at {x:.2f} {y:.2f}.", "Send the goal again."
            )
        if found.looks_alike and not left.slipped:
            return (
                f"The {name} was let go {phrase}, and lies nowhere else on the table. It cannot be "
                "seen there, since the two have one colour."
            )
        raise LostThingError(
            f"The {name} was let go {phrase}, but is not to be seen there.", "Look where it went."
        )

    def _can_be_found(self) -> bool:
        return self._what is not None
