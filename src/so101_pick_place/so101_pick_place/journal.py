"""The record of one pick, which only grows, and how careful its setbacks make the arm."""

from collections.abc import Callable

from so101_pick_place.recovery.setbacks import RECOVERIES, FailureClass, Setback

_CAREFUL = 0.6  # of the pace, after each setback that speed makes worse; a third of the energy
_SLOWEST = 0.3  # of the configured speed; a slower pick would outlast pick.patience


class Journal:
    def __init__(self, on_phase: Callable[[str], None] = lambda _phase: None) -> None:
        self._on_phase = on_phase
        self.phase = ""
        self.setbacks: list[Setback] = []
        self.advice: list[str] = []

    def enter(self, phase: str) -> None:
        self.phase = phase
        self._on_phase(phase)

    def note(self, kind: FailureClass, evidence: str, recovery: str = "") -> None:
        self.setbacks.append(Setback(kind, self.phase, evidence, recovery or RECOVERIES[kind]))

    def count(self, kind: FailureClass) -> int:
        return sum(setback.failure_class == kind for setback in self.setbacks)

    @property
    def pace(self) -> float:
        """A share of the configured speed.

        A thing that slips in a slow carry is creeping, and a slower one only gives it more time.
        """
        slowings = self.count("collision") + self.count("sag") + min(1, self.count("slip"))
        return max(_SLOWEST, _CAREFUL**slowings)
