"""What a run of a policy is asked to be."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from so101_core.errors import BadInputError
from so101_data.spec import check_task
from so101_data.units import Units

PRECISIONS = ("auto", "fp32", "int8")
LONGEST_RUN = 3600.0  # s; bounds the log, which is kept in memory
FASTEST = 100  # Hz; the driver's own rate


@dataclass(frozen=True)
class RolloutRequest:
    """Raises BadInputError if it cannot be met."""

    checkpoint: Path | None = None
    """None stands for the act node's parameter, or else the policy that comes with so101."""
    task: str = ""
    seconds: float = 40.0
    ensemble: bool = True
    precision: str = "auto"
    units: Units | None = None
    fps: int | None = None
    cameras: Mapping[str, str] = field(default_factory=dict)
    """Ours, by the policy's name for it, where the two differ."""
    other_arm: bool = False
    gentle: bool = False
    out: Path | None = None
    controller: str = ""
    """A user's class as MODULE:CLASS, instead of a checkpoint. MODULE may be a .py file's path."""
    dataset: Path | None = None
    """To which the run is added as an episode."""

    def __post_init__(self) -> None:
        if self.controller:
            self._check_controller()
        if self.task:
            check_task(self.task)
        if not 0 < self.seconds <= LONGEST_RUN:
            raise BadInputError(
                f"The time is {self.seconds} s.", f"Give up to {LONGEST_RUN:.0f} s."
            )
        check_precision(self.precision)
        if self.fps is not None and not 1 <= self.fps <= FASTEST:
            raise BadInputError(f"The rate is {self.fps}.", f"Give 1 to {FASTEST} frames a second.")

    def _check_controller(self) -> None:
        module, _, name = self.controller.rpartition(":")
        if not (module and module.isprintable() and name.isidentifier()):
            raise BadInputError(
                f"The controller is given as {self.controller[:80]!r}.",
                "Give MODULE:CLASS, such as my_policy:Wave or examples/my_policy.py:Wave.",
            )
        if self.checkpoint is not None or self.precision != "auto":
            option = "--precision" if self.checkpoint is None else "--checkpoint"
            raise BadInputError(
                f"{self.controller} is built without arguments.", f"Leave out {option}."
            )


def check_precision(name: str) -> None:
    if name not in PRECISIONS:
        raise BadInputError(f"The precision is {name!r}.", "Choose auto, fp32 or int8.")


def parse_camera_pairs(text: str) -> dict[str, str]:
    pairs = {}
    for part in filter(None, re.split(r"[\s,]+", re.sub(r"\s*=\s*", "=", text.lower()))):
        theirs, _, ours = part.partition("=")
        if not (theirs and ours) or theirs in pairs:
            raise BadInputError(
                f"The cameras are given as {part[:60]!r}.",
                "Name each of the policy's once, with the configured camera that it is, such as "
                "NAME=wrist or NAME=overhead.",
            )
        pairs[theirs] = ours
    return pairs
