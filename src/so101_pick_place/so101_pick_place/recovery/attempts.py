"""Attempts at one request, and what is done about each one that fails."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

from so101_core.config import PickConfig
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
from so101_pick_place.motion import PickMotion
from so101_pick_place.recovery.classes import classify
from so101_pick_place.recovery.setbacks import Setback
from so101_pick_place.state import WristCheck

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
_PAUSE = 0.8  # s after a collision, for a hand to be taken away
_STILL_HELD = "The jaws have not let go, and the next pick puts down what they hold."


class Progress(Protocol):
    """How far the phases have got, which is where the next attempt takes up."""

    @property
    def motion(self) -> PickMotion: ...

    @property
    def held(self) -> object | None: ...

    @property
    def released(self) -> object | None: ...

    @property
    def laden(self) -> bool: ...

    def lose(self) -> None: ...

    def start_again(self, stay: bool) -> None: ...


_Result = TypeVar("_Result")
_Phases = TypeVar("_Phases", bound=Progress)


class Attempts(ABC, Generic[_Phases]):
    def __init__(self, sequence: _Phases, settings: PickConfig) -> None:
        self._sequence, self._pick = sequence, settings
        self._ports, self._journal = sequence.motion.ports, sequence.motion.journal
        self._deadline = self._ports.clock.now() + settings.patience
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

    @abstractmethod
    def _can_be_found(self) -> bool:
        """Whether another attempt could find the thing, now that it is loose."""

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
        at_hand = sequence.held is not None or sequence.released is not None
        retry = self._may_retry() and not again and (at_hand or self._can_be_found())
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
