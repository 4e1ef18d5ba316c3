"""The port that a policy fills. Control knows no more of one than this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from so101_core.frames import Array
from so101_core.ports import Image


@dataclass(frozen=True)
class Observation:
    state: Array
    """The six joints, in the policy's units."""
    pictures: Mapping[str, Image]
    """RGB, by the policy's own keys and at its own sizes. An unchanged one is the same array."""
    task: str = ""
    earlier: tuple["Observation", ...] = ()
    """Those of the frames just before, oldest first, for a policy that has asked for some."""
    time: float = 0.0
    """When the joints were read, in seconds."""
    stamps: Mapping[str, float] = field(default_factory=dict)
    """The pictures', on the same clock."""


class Policy(Protocol):
    """If it also has `reset()`, that is called after a trial `predict`, before the arm moves."""

    def predict(self, observation: Observation) -> Array:
        """Goals in the state's units: a row for each frame, the first for the observation's own.

        A user's class may also give lists, or a single row.
        """
