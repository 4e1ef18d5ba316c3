"""A pick, a place, or both: of the tagged cube, of a registered type, or at a point."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from so101_core.errors import (
    MisplacedError,
)
from so101_core.frames import Array, transform
from so101_core.ports import Scene
from so101_core.solids import Solid
from so101_pick_place.destinations import Destination
from so101_pick_place.journal import Journal
from so101_pick_place.motion import PickMotion
from so101_pick_place.phases import placing
from so101_pick_place.phases.checking import check, require_lifted
from so101_pick_place.ports import PickPorts
from so101_pick_place.recovery.attempts import Attempts
from so101_pick_place.requests import Source, destination_of, source_of
from so101_pick_place.sequence import PhaseSequence, Variation
from so101_pick_place.state import Held

_LARGEST_BIAS = 0.03  # m; a larger miss is a mishap, and not the arm's own error
_PLAIN = Variation()


class PickPlace(Attempts[PhaseSequence]):
    """Make one for each request. `requests` says what a source or a destination may be."""

    def __init__(
        self,
        ports: PickPorts,
        on_phase: Callable[[str], None] = lambda _phase: None,
        variation: Variation = _PLAIN,
        obstacles: tuple[Solid, ...] = (),
        **settings: float,
    ) -> None:
        """`settings` replace the configuration's pick.precision and pick.tolerance."""
        sequence = PhaseSequence(
            PickMotion(ports, Journal(on_phase), obstacles=obstacles), variation
        )
        super().__init__(sequence, ports.workcell.config.changed("pick", **settings).pick)
        self._source, self._bias = source_of(ports.workcell, None), np.zeros(3)
        self._midway = False
        self._lies_at: Array | None = None

    def run(self, source: Any = None, destination: Any = None) -> str:
        """Returns a sentence that says where the thing lies. Raises on failure."""
        self._source = source_of(self._ports.workcell, source)
        return self._move_to(destination_of(self._ports.workcell, destination))

    def pick(self, source: Any = None) -> Held:
        self._source = source_of(self._ports.workcell, source)

        def attempt() -> Held:
            self._take(None)
            return self._sequence.require_held()

        return self._attempts(attempt)

    def place(self, destination: Any = None, held: Held | None = None) -> str:
        """`held` is what `pick` returned. Without it, the wrist camera looks for the cube."""
        goal = destination_of(self._ports.workcell, destination)
        self._source = Source(self._sequence.take_over(held).kind)
        return self._move_to(goal)

    def finish(self, before: Scene, holding: bool, touched: bool) -> str:
        """The cube onto the plate, from wherever another controller has left the arm.

        `before` is how things lay when that began. It may have `touched` the cube since.
        """
        sequence, plate = self._sequence, destination_of(self._ports.workcell, None)
        sequence.spot, self._midway = plate.require(before), True
        if holding:
            sequence.take_over(None)
        elif not touched:
            self._source, self._lies_at = Source(self._source.kind, before.cube), before.cube
        return self._move_to(plate)

    def take_over(self, held: Held | None) -> Held:
        """What the jaws hold, for another task to put down."""
        return self._sequence.take_over(held)

    def withdraw(self) -> None:
        """Open the jaws, and go home, from a thing that another controller has let go."""
        motion = self._sequence.motion
        placing.retreat(motion, placing.let_go(motion))

    def clear(self) -> None:
        """Set down whatever the jaws hold, and go home with them open."""
        self._sequence.clear()

    def _move_to(self, destination: Destination) -> str:
        def attempt() -> str:
            if self._sequence.released is None:
                self._take(destination)
                self._sequence.put(self._bias, self._midway and self.attempts == 1)
            return self._check(destination)

        return " ".join([self._attempts(attempt), *self._remarks("")])

    def _take(self, destination: Destination | None) -> None:
        sequence = self._sequence
        if (pose := self._lies_at) is not None and self.attempts == 1:
            sequence.motion = sequence.motion.avoiding(self._source.kind.model, pose)
            sequence.take(self._source.kind, pose, midway=True)
        elif sequence.held is None or (destination is not None and sequence.spot is None):
            found = sequence.locate(self._source, destination, first=self.attempts == 1)
            if found.source is not None and found.pose is not None:
                self._source = found.source
                sequence.take(found.source.kind, found.pose)

    def _check(self, destination: Destination) -> str:
        sequence, pick = self._sequence, self._pick
        released, sequence.released = sequence.released, None
        assert released is not None
        assert sequence.spot is not None
        kind = released.held.kind
        placement = check(sequence.motion, released.held, destination, sequence.spot)
        sequence.spot = placement.spot
        if (miss := placement.miss) is None:
            return f"The {kind.name} was let go at the target. No camera could check where it lies."
        self.distance, lies_at = math.hypot(*miss), placement.spot.point + miss
        self._source = Source(kind, transform(lies_at))
        require_lifted(released.held, lies_at, self.distance)
        sentence = f"The {kind.name} lies {self.distance * 1e3:.0f} mm from the target"
        if self.distance > pick.precision and self._may_retry() and not placement.spot.raised:
            # Unless it was placed by sight, the arm's own error will recur.
            if not (released.by_sight or placement.spot_moved) and self.distance < _LARGEST_BIAS:
                self._bias = self._bias - miss
            raise MisplacedError(f"{sentence}.", "It is to be picked up again.")
        if self.distance > pick.tolerance:
            raise MisplacedError(
                f"{sentence}, and pick.tolerance allows {pick.tolerance * 1e3:.0f}.",
                "Send the goal again; if it keeps missing, run 'so101 align'.",
            )
        return f"{sentence}."

    def _can_be_found(self) -> bool:
        """A camera finds only known things, and only on the table."""
        spot = self._sequence.spot
        on_table = not (self._journal.phase == "check" and spot and spot.raised)
        kind, ports = self._source.kind, self._ports
        by_wrist = kind.tagged and ports.wrist is not None and ports.workcell.aligned
        return kind.detectable and (ports.scenes is not None or by_wrist) and on_table
