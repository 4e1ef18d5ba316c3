"""Starts `learn` in a process of its own, passes its notes on, and ends it at a stop."""

import importlib.util
import json
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from so101.target import Target
from so101_act.extras import torch_missing
from so101_core.config import load_config
from so101_core.errors import BadInputError, So101Error
from so101_core.job import JobClock
from so101_core.processor import usable_cores
from so101_hardware.driver.stop_line import stop_arms
from so101_web.arm_owner import Work
from so101_web.commands import Learn, Task
from so101_web.library.folders import Folders
from so101_web.reports import Account, Progress

if TYPE_CHECKING:
    from so101.learning.recipe import Recipe

_WORKER = "so101_web.learning.worker"
_ROUNDS = 2  # of training and trials; the command line's default
_REST_EVERY = 2  # picks between requests to move the plate; likewise
_FEWEST_EPISODES = 5  # one trial for each round, and enough to train on
_MOST = 100_000  # episodes, or minutes; as on the command line
_MOST_TWINS = 8  # side by side; each takes half a gigabyte
_POLL = 0.05  # s; bounds how late a stop reaches the worker


class LearningJob:
    def __init__(self, target: Callable[[], Target], folders: Folders) -> None:
        """`target` gives the arm as it is now, since set-up may have changed its configuration."""
        self._target, self._folders = target, folders
        self._running: str | None = None

    def prepare(self, task: Task) -> Work:
        assert isinstance(task, Learn)
        target, out = self._target(), self._folders.run_path(task.name)
        recipe = _resumed(out) if task.resume else _new_recipe(task, out, target.sim)
        cameras = load_config(target.config).cameras
        cameras.require("wrist")
        cameras.require("fixed")
        if importlib.util.find_spec("torch") is None:
            raise torch_missing()
        return partial(self._learn, target, recipe, out)

    def stop(self) -> None:
        if (port := self._target().port) is not None:
            stop_arms(port)

    def state(self) -> dict[str, Any]:
        return {"running": self._running}

    def pictures(self) -> Mapping[int, bytes]:
        return {}

    def _learn(
        self, target: Target, recipe: "Recipe", out: Path, job: JobClock, progress: Progress
    ) -> Account:
        progress.say("Starting.")
        with (
            tempfile.TemporaryFile() as result,
            subprocess.Popen(
                [sys.executable, "-m", _WORKER, str(result.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[result.fileno()],
                start_new_session=True,  # It hears of Ctrl-C from us alone.
            ) as worker,
        ):
            assert worker.stdin is not None
            relay = threading.Thread(target=_relay, args=(worker.stdout, progress), daemon=True)
            relay.start()
            self._running = out.name
            try:
                with suppress(BrokenPipeError), worker.stdin:
                    pickle.dump((target, recipe, out), worker.stdin)
                    worker.stdin.flush()
                    while worker.poll() is None:
                        job.sleep(_POLL)
            except So101Error as error:
                raise type(error)(str(error), "Resume goes on where the run ended.") from None
            finally:
                worker.wait()
                relay.join()
                self._running = None
            result.seek(0)
            if not (text := result.read()):
                raise So101Error(f"Learning ended without a result: {progress.step}", "Resume it.")
            return Account(**json.loads(text))


def _relay(lines: Iterable[bytes], progress: Progress) -> None:
    for line in lines:
        if text := line.decode(errors="replace").strip():
            progress.say(text[:400])


def _resumed(out: Path) -> "Recipe":
    from so101_web.library.runs import progress_of

    if (progress := progress_of(out)) is None:
        raise BadInputError(f"There is no run {out.name!r} to resume.", "Start a new one.")
    return progress.recipe


def _new_recipe(task: Learn, out: Path, twin: bool) -> "Recipe":
    from so101.learning.recipe import Recipe
    from so101_recorder.plan import RecordingFormat, RecordingPlan
    from so101_recorder.scripted.thing_recorder import is_untagged

    if out.exists() and any(out.glob("[!.]*")):
        raise BadInputError(
            f"There is a run {out.name!r} already.", "Resume it, or give a new name."
        )
    if not _FEWEST_EPISODES <= task.episodes <= _MOST:
        raise BadInputError(
            f"The episodes are {task.episodes}.", f"Give {_FEWEST_EPISODES} to {_MOST}."
        )
    if not 0 < task.minutes <= _MOST:
        raise BadInputError(f"The minutes are {task.minutes:g}.", f"Give over 0, up to {_MOST}.")
    what, where = task.what.strip(), task.where.strip()
    is_untagged(RecordingPlan(RecordingFormat(out), 1, what=what, where=where))  # It checks them.
    demonstrations = min(task.episodes * 4 // 5, task.episodes - _ROUNDS)
    return Recipe(
        what=what,
        where=where,
        episodes=task.episodes,
        demonstrations=demonstrations,
        minutes=task.minutes,
        rounds=_ROUNDS,
        rest_every=_REST_EVERY if task.move_plate else 0,
        jobs=min(usable_cores(), _MOST_TWINS, demonstrations) if twin else 1,
    )
