"""What a backend makes of a checkpoint or a class. It is all that a rollout knows of either."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from so101_act.metadata import PolicyMetadata
from so101_act.policy import Observation, Policy
from so101_core.joints import JOINTS

Size = tuple[int, int]
"""A picture's width and height in pixels."""

USUAL_FPS = 30  # Hz; LeRobot's default for recording
USUAL_ENSEMBLE_COEFFICIENT = 0.01  # the ACT paper's, which weighs older chunks a little more
_USUAL_PREDICT = 0.02  # s; with two pictures, the most that is in time for the next 30 Hz frame
_PER_PICTURE = 0.005  # s to decode and scale one; benchmarks/policy_inference.py times the scaling


@dataclass(frozen=True)
class InferenceCost:
    """The simulated time that one inference takes in lockstep.

    Measured times would not repeat by seed, and a fixed one would flatter a slow policy. So a
    `predict` is charged `seconds`, doubled as often as it takes to cover its real time.
    """

    seconds: float = _USUAL_PREDICT
    timed: bool = True
    """False if `seconds` is known to cover the whole inference, pictures included."""

    def allowance(self, real_seconds: float) -> float:
        """What a `predict` that took so long is charged."""
        if not self.timed or real_seconds <= self.seconds:
            return self.seconds
        return self.seconds * 2.0 ** math.ceil(math.log2(real_seconds / self.seconds))

    def of_pictures(self, count: int) -> float:
        return count * _PER_PICTURE if self.timed else 0.0


@dataclass(frozen=True)
class ChunkSchedule:
    ensemble_coefficient: float = USUAL_ENSEMBLE_COEFFICIENT
    action_steps: int = 0
    """Without ensembling, the frames from one inference to the next. 0 is as often as it can."""
    hold_last_row: bool = False
    """Whether a chunk's last goal stands until the next chunk comes, as a single row must."""
    by_latency: bool = False
    """Chunks are never averaged, and the arm waits between them if they come too slowly."""


@dataclass(frozen=True)
class LoadedPolicy:
    kind: str
    """For reports: the checkpoint's type, or MODULE:CLASS."""
    source: Path
    """The file that holds its weights or its code."""
    make: Callable[[Observation, Callable[[str], None]], Policy]
    """Takes a sample from the cameras, and `say`. It is called once, before the arm moves."""
    cameras: Mapping[str, Size | None] | None
    """Each picture's key and size; None for the camera's own size, or for every camera.

    The part of a key after its last dot is the camera's name.
    """
    metadata: PolicyMetadata
    """Its units, rate, start pose and tasks, and the arm that it knows."""
    cost: InferenceCost = field(default_factory=InferenceCost)
    schedule: ChunkSchedule = field(default_factory=ChunkSchedule)
    state_dim: int = len(JOINTS)
    action_dim: int = len(JOINTS)
    history: int = 0
    """How many earlier frames each observation must bring."""
    learned: bool = True
    """Whether it was trained on one arm's data, and so depends on that arm's calibration."""
    skips_pictures: bool = False
    """Whether it leaves some unread, which a twin then need not render."""
    poses: bool = False
    """Whether its rows are poses for the driver to track, and not the servos' own goals."""
    on_another_arm: str = ""
    """With this sentence, it runs gently under another calibration instead of being refused."""
