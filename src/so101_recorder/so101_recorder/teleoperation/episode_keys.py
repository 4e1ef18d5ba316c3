"""What the keys do while a person demonstrates."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from so101_core.errors import StaleCameraError
from so101_core.frames import Array
from so101_data.notes import Outcome
from so101_data.writer import EncoderBehindError
from so101_recorder.sampler import Sampler

KEYS = (
    "Space: begin or end an episode. K, Enter or Right: keep it. R or Left: redo it. Q: park, quit."
)
QUIT = ("q", "escape")
_KEEP = ("k", "enter", "right")
_REDO = ("r", "left")
_FIRST_MOTION = 12  # ticks; about a degree, which is more than a resting hand trembles


@dataclass
class EpisodeKeys:
    """An episode is armed, runs from the leader's first move, ends, and is kept or redone."""

    sampler: Sampler
    task: str
    say: Callable[[str], None]
    failure_class: str | None = None
    """Marks the episodes as corrections."""
    kept: int = 0
    discarded: int = 0
    state: Literal["idle", "armed", "running", "ended", "asked"] = "idle"
    _rest: Array | None = None
    _saving: deque[tuple[Future[int], int]] = field(default_factory=deque)
    """Episodes on their way to the disk, each with its number of frames."""

    def watch(self, leader: Array) -> None:
        self.report_saved()
        if self.state == "armed":
            self._rest = leader if self._rest is None else self._rest
            if np.abs(leader - self._rest).max() > _FIRST_MOTION:
                self.sampler.start(self.task)
                self.state = "running"
        elif self.state == "running" and self.sampler.spoiled:
            self.keep()

    def press(self, key: str) -> bool:
        """Whether to quit. With an episode open, that has to be asked twice."""
        if self.state in ("idle", "armed"):
            if key == "space" and self.state == "idle":
                self.state, self._rest = "armed", None
                self.say("Recording from your first move.")
            return key in QUIT
        if key in _KEEP:
            self.keep()
        elif key in _REDO or (key in QUIT and self.state == "asked"):
            self.sampler.abandon()
            self.state, self.discarded = "idle", self.discarded + 1
            self.say("Discarded.")
            return key in QUIT
        elif key == "space" or key in QUIT:
            self.sampler.pause()
            self.state = "ended" if key == "space" else "asked"
            again = " Q again discards it, and quits." if key in QUIT else ""
            self.say(f"The episode has ended. K keeps it, and R discards it.{again}")
        return False

    def keep(self, outcome: Outcome = "success") -> None:
        was_open, self.state = self.state not in ("idle", "armed"), "idle"
        if not was_open:
            return
        if not (self.sampler.frames or self.sampler.spoiled):
            self.sampler.abandon()
            return
        try:
            self._saving.append(
                (self.sampler.commit(outcome, self.failure_class), self.sampler.frames)
            )
        except (EncoderBehindError, StaleCameraError) as error:
            self.discarded += 1
            self.say(str(error))

    def report_saved(self, wait: bool = False) -> None:
        """An episode counts once it is on disk. Raises if one could not be written."""
        while self._saving and (wait or self._saving[0][0].done()):
            saved, frames = self._saving.popleft()
            saved.result()
            self.kept += 1
            self.say(f"Kept episode {self.kept}, of {frames} frames.")
