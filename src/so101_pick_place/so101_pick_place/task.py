"""A pick, a place, or both: attempts, and what is done about each one that fails."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from so101_core.errors import (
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
from so101_core.frames import transform
from so101_pick_place.destinations import Destination
from so101_pick_place.journal import Journal
from so101_pick_place.motion import PickMotion
from so101_pick_place.phases.checking import check, require_lifted
from so101_pick_place.ports import PickPorts
from so101_pick_place.recovery.classes import classify
from so101_pick_place.recovery.setbacks import Setback
from so101_pick_place.requests import Source, destination_of, source_of
from so101_pick_place.sequence import PhaseSequence, Variation
from so101_pick_place.state import Held, WristCheck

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
_LARGEST_BIAS = 0.03  # m; a larger miss is a mishap, and not the arm's own error
_PAUSE = 0.8  # s after a collision, for a hand to be taken away
_STILL_HELD = "The jaws have not let go, and the next pick puts down what they hold."
_PLAIN = Variation()

_Result = TypeVar("_Result")


class PickPlace:
    """Make one for each request. `requests` says what a source or a destination may be."""

    def __init__(
        self,
        ports: PickPorts,
        on_phase: Callable[[str], None] = lambda _phase: None,
        variation: Variation = _PLAIN,
        **settings: float,
    ) -> None:
        """`settings` replace the configuration's pick.precision and pick.tolerance."""
        self._ports, self._journal = ports, Journal(on_phase)
        self._sequence = PhaseSequence(PickMotion(ports, self._journal), variation)
        self._pick = ports.workcell.config.changed("pick", **settings).pick
        self._source = source_of(ports.workcell, None)
        self._bias, self._deadline = np.zeros(3), ports.clock.now() + self._pick.patience
        self.attempts = 0
        self.distance = math.nan
        """Metres from the thing to the target, once a camera has checked."""

    @property
    def setbacks(self) -> list[Setback]:
        return self._journal.setbacks

    @property
    def advice(self) -> str:
        """What has moved since the alignment, if anything has."""
        return " ".join(dict.fromkeys(self._journal.advice))

    @property
    def alignment_holds(self) -> bool | None:
        """None if the pick did not get as far as checking that."""
        found = self._sequence.motion.correction.check
        return {WristCheck.HOLDS: True, WristCheck.DRIFTED: False}.get(found)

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

    def clear(self) -> None:
        """Set down whatever the jaws hold, and go home with them open."""
        self._sequence.clear()

    def _move_to(self, destination: Destination) -> str:
        def attempt() -> str:
            if self._sequence.released is None:
                self._take(destination)
                self._sequence.put(self._bias)
            return self._check(destination)

        return " ".join([self._attempts(attempt), *self._remarks("")])

    def _take(self, destination: Destination | None) -> None:
        sequence = self._sequence
        if sequence.held is None or (destination is not None and sequence.spot is None):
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

    def _attempts(self, attempt: Callable[[], _Result]) -> _Result:
        failure: So101Error | None = None
        while True:
            self.attempts, self.distance = self.attempts + 1, math.nan
            try:
                if failure is not None:
                    self._recover(failure)
                return attempt()
            except So101Error as error:
                if isinstance(error, DroppedError | EmptyGraspError):
                    self._sequence.lose()
                if self._goes_on_after(error, failure):
                    failure = error
                    continue
                ending = self._give_up(error)
                if failure is not None and isinstance(ending, NoCubeError):
                    ending = type(failure)(f"{failure} {ending.cause}", ending.remedy)
                remedy = " ".join([ending.remedy, *self._remarks(str(ending))]).strip()
                raise type(ending)(ending.cause, remedy) from None

    def _goes_on_after(self, error: So101Error, last: So101Error | None) -> bool:
        """Notes the setback, if the error is one."""
        sequence = self._sequence
        if (cause := classify(sequence.motion, error, sequence.held is not None)) is None:
            return False
        if cause[0] == "collision" and not self._pick.retry_after_collision:
            self._journal.note(*cause, "Stopped, and holds.")
            return False
        again = any(isinstance(error, kind) and isinstance(last, kind) for kind in _ONCE)
        # The fixed camera finds only known things, and only on the table.
        on_table = not (self._journal.phase == "check" and sequence.spot and sequence.spot.raised)
        findable = self._source.kind.detectable and self._ports.scenes is not None and on_table
        at_hand = sequence.held is not None or sequence.released is not None
        retry = self._may_retry() and not again and (findable or at_hand)
        self._journal.note(*cause, "" if retry else "Gave up.")
        return retry

    def _may_retry(self) -> bool:
        return self.attempts < self._pick.attempts and self._ports.clock.now() < self._deadline

    def _recover(self, failure: So101Error) -> None:
        self._journal.enter("recover")
        if self.setbacks[-1].failure_class == "collision":
            self._ports.clock.sleep(_PAUSE)
        self._sequence.start_again(stay=isinstance(failure, MisplacedError))

    def _give_up(self, error: So101Error) -> So101Error:
        """Returns what the pick ends with."""
        motion, phase = self._sequence.motion, self._journal.phase
        if phase != "locate" and isinstance(error, _GO_HOME_AFTER) and not self._sequence.laden:
            try:
                motion.arm.grip(self._pick.jaw_opening)
                motion.go_home()
            except CollisionError as hit:
                self._journal.note("collision", hit.cause, "Stopped, and holds.")
                return CollisionError(f"{error} Then, on the way home, {hit.cause}", hit.remedy)
            except So101Error as other:
                return type(error)(f"{error} The arm did not get home. {other.cause}", other.remedy)
        held_up = isinstance(error, BlockedError) and not isinstance(error, CollisionError)
        if held_up and phase == "descend" and self.setbacks[-1].failure_class == "collision":
            return CollisionError(error.cause, error.remedy)
        return error

    def _remarks(self, said: str) -> list[str]:
        """Each hit that has not been named yet, what the jaws hold, and the advice."""
        remarks = [
            f"The arm hit something in {setback.phase}: {setback.evidence}"
            for setback in self.setbacks
            if setback.failure_class == "collision" and setback.evidence not in said
        ]
        if self._sequence.laden:
            remarks.append(_STILL_HELD)
        return [*remarks, self.advice] if self.advice else remarks
