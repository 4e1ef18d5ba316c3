"""Judges a run once it has ended, since a policy does not know how it did.

One task can be judged: the cube onto the plate. Nothing here is shown to the policy.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from so101_act.loaded_policy import LoadedPolicy
from so101_act.rollout.request import RolloutRequest
from so101_act.rollout.trace import Trace
from so101_core.errors import (
    BadInputError,
    EmptyGraspError,
    MisplacedError,
    NoCubeError,
    NoPlateError,
    NoTableError,
    So101Error,
    StaleCameraError,
)
from so101_core.joints import GRIPPER
from so101_core.ports import Scene
from so101_perception.scene.survey import require_table
from so101_recorder.plan import TASK

_CUBE_TO_PLATE = re.compile(r"\bcube\b.*\b(on|onto|in|into|to)\b.*\bplate\b", re.IGNORECASE)
_UNSEEN = (BadInputError, NoCubeError, NoPlateError, NoTableError, StaleCameraError)
_MOVED = 0.015  # m; a jaw that closes beside the cube may push it 10 mm
_SQUEEZE = 1.5  # degrees or percent of goal beyond the jaw; friction alone holds it back by 1
_STILL = 1.0  # degrees or percent; a jaw that stays within this stands still
_CARRY_TIME = 0.5  # s; a jaw that is only late catches up sooner
_LOOK_YOURSELF = "Look at the table to see how it did."


@dataclass(frozen=True)
class Judgement:
    verdict: Literal["success", "failure", "unjudged"]
    sentence: str
    failure: type[So101Error] = So101Error
    """What a failure is raised as."""

    def conclude(self, ending: str) -> str:
        """The run's own last sentence with this one. A failure is raised."""
        if self.verdict == "failure":
            raise self.failure(f"{ending} {self.sentence}")
        return f"{ending} {self.sentence}"


def unjudged(reason: str) -> Judgement:
    return Judgement("unjudged", f"The task is unjudged. {reason}")


def judgement(witness: str, miss: float, tolerance: float, lifted: bool) -> Judgement:
    """`miss` is the metres from the cube to the plate's centre."""
    where = f"{witness} has the cube {miss * 1e3:.0f} mm from the plate's centre"
    if not lifted:
        return Judgement("failure", f"{where}, and it was never lifted.", EmptyGraspError)
    if miss > tolerance:
        text = f"{where}, and {tolerance * 1e3:.0f} mm are allowed."
        return Judgement("failure", text, MisplacedError)
    return Judgement("success", f"{where}.")


def tasks_of(request: RolloutRequest, loaded: LoadedPolicy) -> Sequence[str]:
    """The one that was asked for, or else the policy's own; none if neither is known."""
    return [request.task] if request.task else loaded.metadata.tasks


def beyond_judging(tasks: Sequence[str], gentle: bool) -> Judgement | None:
    """For a run of which not even the twin's judge can tell."""
    if gentle:
        return unjudged("A gentle run does not attempt it.")
    if not all(map(_CUBE_TO_PLATE.search, tasks)):
        return unjudged(f"Only {TASK!r} can be judged. {_LOOK_YOURSELF}")
    return None


class CameraJudge:
    """By the fixed camera. It takes its first look at once, if the task is one to judge."""

    def __init__(
        self,
        look: Callable[[], Scene],
        tolerance: float,
        tasks: Sequence[str],
        camera: str | None = "overhead",
    ) -> None:
        """`camera` is the fixed camera's name. With None, the task is unjudged."""
        self._look, self._tolerance, self._witness = look, tolerance, f"The {camera} camera"
        self._before: Scene | Judgement
        if camera is None:
            self._before = unjudged(f"No fixed camera is configured. {_LOOK_YOURSELF}")
        elif not tasks:
            self._before = unjudged(f"If it is this one, add --task {TASK!r}.")
        else:
            self._before = beyond_judging(tasks, gentle=False) or self._scene()

    def judge(self, trace: Trace) -> Judgement:
        if isinstance(before := self._before, Judgement):
            return before
        if isinstance(after := self._scene(), Judgement):
            return after
        plate, held = before.plate if after.plate is None else after.plate, _has_held(trace)
        if after.cube is None or plate is None:
            missing = "cube" if after.cube is None else "plate"
            return unjudged(f"{self._witness} does not see the {missing}. {_LOOK_YOURSELF}")
        miss = math.dist(after.cube[:2, 3], plate[:2, 3])
        moved = before.cube is None or math.dist(before.cube[:2, 3], after.cube[:2, 3]) > _MOVED
        on_plate = miss <= self._tolerance
        if on_plate and moved != held:  # It was pushed there, or lay there already.
            return unjudged("The cube lies on the plate, but may not have been carried there.")
        return judgement(self._witness, miss, self._tolerance, lifted=moved and held)

    def _scene(self) -> Scene | Judgement:
        try:
            require_table(scene := self._look())
        except _UNSEEN as error:
            return unjudged(str(error))
        return scene


def _has_held(trace: Trace) -> bool:
    """Whether the jaw stood still for a while, short of where it was told to close to."""
    since, angle = math.inf, math.inf
    for tick in trace.ticks:
        jaw = tick.state[GRIPPER]
        if jaw - tick.action[GRIPPER] < _SQUEEZE or abs(jaw - angle) > _STILL:
            since, angle = tick.time, jaw
        if tick.time - since >= _CARRY_TIME:
            return True
    return False
