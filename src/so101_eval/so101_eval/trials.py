"""Tries policies on an arm that has no judge but its fixed camera and its owner."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from so101.session.base import Session
from so101_act.backends.registry import load_policy
from so101_act.rollout.cameras import match_cameras
from so101_act.rollout.judging import beyond_judging, tasks_of
from so101_act.rollout.request import RolloutRequest
from so101_act.rollout.trace import RESULTS
from so101_core import errors
from so101_core.files import write_whole
from so101_core.operator import OperatorRequest
from so101_eval.comparison import Trial
from so101_eval.resetting import CubeResetter, Start

JOURNAL = "trials.json"
_OF_THE_POLICY = (
    errors.EmptyGraspError,
    errors.MisplacedError,
    errors.IdlePolicyError,
    errors.DroppedError,
)
"""After any other error it is not known to be safe to go on."""


@dataclass
class TrialLog:
    """It is saved after each step, so that the same command resumes."""

    path: Path
    job: str
    starts: list[Start]
    trials: list[dict[str, Any]]

    @classmethod
    def open(cls, folder: Path, job: str) -> "TrialLog":
        path = folder / JOURNAL
        earlier = json.loads(path.read_bytes()) if path.exists() else {"starts": [], "trials": []}
        return cls(path, job, [Start(*start) for start in earlier["starts"]], earlier["trials"])

    def save(self) -> None:
        content = {"format": "so101-trials", "version": 1, "job": self.job}
        write_whole(self.path, json.dumps(content | {"starts": self.starts, "trials": self.trials}))

    def by_policy(self) -> dict[str, dict[int, Trial]]:
        table: dict[str, dict[int, Trial]] = {}
        for each in self.trials:
            trial = Trial(each["success"], each["message"], each["video"])
            table.setdefault(each["policy"], {})[each["scene"]] = trial
        return table


class Trials:
    def __init__(
        self,
        session: Session,
        policies: Mapping[str, RolloutRequest],
        log: TrialLog,
        seed: int,
        say: Callable[[str], None],
    ) -> None:
        """Raises BadInputError for whatever can be refused before the arm moves."""
        self._session, self._policies, self._log, self._say = session, policies, log, say
        tasks: list[str] = []
        for request in policies.values():
            loaded = load_policy(request)
            cameras = match_cameras(loaded, request, session.config)
            session.require_cameras([name for name, _ in cameras.values()])
            tasks += tasks_of(request, loaded) or [""]
        by_itself = beyond_judging(tasks, gentle=False) is None and CubeResetter.can_work(session)
        self._resetter = CubeResetter(session, log.starts, seed) if by_itself else None
        if self._resetter is None and session.operator is None:
            raise errors.BadInputError(
                "Only the tagged cube onto the plate is reset and judged without a person, and "
                "that takes both cameras, calibrated.",
                "Run it in a terminal, where it can ask; or give that task as --task.",
            )

    def run(self, scenes: int) -> Iterator[None]:
        """Yields after each trial. The policies take turns at going first, as servos warm up."""
        names, done = list(self._policies), {(t["scene"], t["policy"]) for t in self._log.trials}
        for scene in range(scenes):
            first = scene % len(names)
            for name in (n for n in names[first:] + names[:first] if (scene, n) not in done):
                self._reset(scene, again=any(t["scene"] == scene for t in self._log.trials))
                self._try(scene, name)
                yield

    def _reset(self, scene: int, again: bool) -> None:
        trouble = ""
        if self._resetter is not None:
            try:
                self._resetter.lay(scene)
                return
            except CubeResetter.NEEDS_A_PERSON as error:
                if self._session.operator is None:
                    raise
                trouble = f"{error} "
            finally:
                self._log.save()
        self._session.home()
        how = "as it was for the last trial" if again else "anew"
        text = f"{trouble}Set scene {scene} up {how}, and take your hands away."
        if not self._ask(lambda operator: operator.do(OperatorRequest("set_up_scene", text))):
            raise errors.CancelledError("Given up. The same command resumes.")

    def _try(self, scene: int, name: str) -> None:
        root = self._log.path.parent
        out = RESULTS.first_free(root / f"scene-{scene}-policy-{[*self._policies].index(name) + 1}")
        figures: dict[str, Any] = {}
        request, ending = replace(self._policies[name], out=out), None
        try:
            message = self._session.run_policy(request, figures, lambda _text: None, by_twin=False)
            success, judge = (True, "camera") if figures["verdict"] == "success" else (None, "")
        except errors.So101Error as error:
            if not isinstance(error, (*_OF_THE_POLICY, errors.BlockedError)):
                raise
            message, success, judge = str(error), False, "camera" if "verdict" in figures else "run"
            ending = error if isinstance(error, errors.BlockedError) else None
        if ending is None and judge != "camera" and self._session.operator is not None:
            question = OperatorRequest("judge_trial", f"{message}\nDid it do the task?")
            if (answer := self._ask(lambda operator: operator.says(question))) is not None:
                success, judge = answer, "person"
        video = next((str(path.relative_to(root)) for path in sorted(out.glob("*.mp4"))), "")
        trial = {"scene": scene, "policy": name, "success": success, "judge": judge}
        self._log.trials.append(figures | trial | {"message": message, "video": video})
        self._log.save()
        self._say(f"Scene {scene}, {name}: {message}")
        if ending is not None:
            raise ending

    def _ask(self, question: Callable[[Any], bool | None]) -> bool | None:
        answer = question(self._session.operator)
        self._session.require_not_stopped()
        return answer
