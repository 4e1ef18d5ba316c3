"""Carries out the tabs' commands. One job runs at a time."""

import threading
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

from so101_core.errors import STOPPED, BusyError, CancelledError, Code, So101Error, StoppedError
from so101_core.job import JobClock, WallClock
from so101_web.commands import Answer, Command, Inject, Lay, Reach, Stop, Task, Turn
from so101_web.reports import Account, Progress

_JOG = "jog"
_UNATTENDED = ("record", "learn")  # They take hours, and so outlive the tab that began them.
_MOST_CHORES = 4  # bounds the changes to the twin that may wait
JogTargets = Callable[[], Sequence[Turn | Reach]]


class ArmControls(Protocol):
    """All of these wait, and raise So101Error."""

    def perform(self, task: Task, job: JobClock, progress: Progress) -> Account: ...

    def jog(self, job: JobClock, targets: JogTargets) -> Account: ...

    def stop(self) -> None: ...

    def change_twin(self, command: Lay | Inject) -> str: ...


@dataclass
class _Job:
    name: str
    tab: object
    clock: JobClock = field(default_factory=lambda: JobClock(WallClock()))
    progress: Progress = field(default_factory=Progress)
    targets: dict[object, Turn | Reach] = field(default_factory=dict)
    """The newest for each joint and for the tool."""
    halted: bool = False


class Dispatcher:
    """No call waits, so a stop never queues behind another command."""

    def __init__(self, controls: ArmControls, answer: Callable[[Answer], None]) -> None:
        self._controls, self._answer = controls, answer
        self._lock = threading.RLock()
        self._job: _Job | None = None
        self._ending = False
        self._account, self._notice = Account(), Account()
        self._results: dict[str, Account] = {}
        self._stopping: list[Future[None]] = []
        self._worker, self._stopper, self._chores = (ThreadPoolExecutor(1) for _ in range(3))
        self._spare_chores = threading.Semaphore(_MOST_CHORES)

    def state(self) -> dict[str, Any]:
        """`account` is of the latest job, and `notice` of what was done beside the jobs."""
        with self._lock:
            job = self._job
            return {
                "job": job and {"name": job.name, "ending": job.halted, **vars(job.progress)},
                "account": vars(self._account),
                "notice": vars(self._notice),
                "results": {name: vars(account) for name, account in self._results.items()},
            }

    def take(self, tab: object, command: Command) -> None:
        """Raises BusyError if the command must wait."""
        if isinstance(command, Stop):
            with self._lock:
                self._halt(StoppedError(STOPPED))
                self._stopping = [self._stopper.submit(self._stop, self._job is None)]
        elif isinstance(command, Lay | Inject):
            if not self._spare_chores.acquire(blocking=False):
                raise BusyError("The twin is still being changed.", "Wait a moment.")
            self._chores.submit(self._change, command)
        elif isinstance(command, Answer):
            self._answer(command)
        elif isinstance(command, Task):
            self._begin(tab, command.do, partial(self._perform, command))
        elif isinstance(command, Turn | Reach):
            with self._lock:
                job = self._job
                if job is None or job.halted or (job.name, job.tab) != (_JOG, tab):
                    job = self._begin(tab, _JOG, self._jog)
                job.targets[getattr(command, "joint", None)] = command

    def leave(self, tab: object) -> None:
        with self._lock:
            if (job := self._job) is not None and job.tab is tab and job.name not in _UNATTENDED:
                self._halt(CancelledError("The tab that moved the arm has gone, so it holds."))

    def end_jobs(self) -> None:
        """A stop still works afterwards, for an arm that is parking."""
        with self._lock:
            self._ending = True
            self._halt(CancelledError("The page has ended, and the arm holds."))
        self._worker.shutdown(cancel_futures=True)

    def close(self) -> None:
        self.end_jobs()
        for threads in (self._stopper, self._chores):
            threads.shutdown(cancel_futures=True)

    def _halt(self, reason: So101Error) -> None:
        with self._lock:
            if self._job is not None:
                self._job.halted = True
                self._job.clock.interrupt(reason)

    def _begin(self, tab: object, name: str, work: Callable[[_Job], Account]) -> _Job:
        """A job that is on its way out refuses nothing: the new one waits for its end."""
        with self._lock:
            if self._ending:
                raise BusyError("The page is ending.", "Start it again.")
            running = self._job
            if running and not running.halted and (running.name, running.tab) != (_JOG, tab):
                raise BusyError(
                    f"The arm is busy with this page's {running.name}.", "Wait, or stop it."
                )
            self._halt(CancelledError("The jog has given way."))
            job = self._job = _Job(name, tab)
            self._worker.submit(self._run, job, work)
            return job

    def _run(self, job: _Job, work: Callable[[_Job], Account]) -> None:
        wait(self._stopping)  # A stop that came before this job must not end it.
        account = _account_of(partial(work, job))
        with self._lock:
            self._account = self._results[job.name] = account
            if self._job is not job:
                return
            self._job = None
            if account.code == Code.SUCCESS.label and not job.halted:
                for late in job.targets.values():
                    self.take(job.tab, late)

    def _perform(self, task: Task, job: _Job) -> Account:
        job.clock.check()
        return self._controls.perform(task, job.clock, job.progress)

    def _jog(self, job: _Job) -> Account:
        def targets() -> Sequence[Turn | Reach]:
            with self._lock:
                new, job.targets = job.targets, {}
            return list(new.values())

        job.clock.check()
        return self._controls.jog(job.clock, targets)

    def _stop(self, was_idle: bool) -> None:
        def stop() -> Account:
            self._controls.stop()
            return Account(Code.STOPPED.label, STOPPED)

        if (account := _account_of(stop)).code != Code.STOPPED.label:
            self._notice = self._account = account
        elif was_idle:
            self._account = account

    def _change(self, command: Lay | Inject) -> None:
        self._notice = _account_of(lambda: Account(message=self._controls.change_twin(command)))
        self._spare_chores.release()


def _account_of(work: Callable[[], Account]) -> Account:
    try:
        return work()
    except So101Error as error:
        return Account.of(error)
    except Exception as error:
        traceback.print_exc()
        text = f"A fault in so101 ended that ({error!r}). Please report it."
        return Account(Code.INTERNAL_ERROR.label, text)
