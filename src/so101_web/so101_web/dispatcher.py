"""Carries out the tabs' commands. One job runs at a time, and ends with the tab that began it."""

import threading
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

from so101_core.errors import BusyError, CancelledError, Code, So101Error, StoppedError
from so101_core.job import JobClock
from so101_core.ports import Clock
from so101_web.commands import Command, Inject, Lay, Reach, Start, Stop, Turn

_JOG = "jog"
_MOST_CHORES = 4  # bounds the changes to the twin that may wait
JogTargets = Callable[[], Sequence[Turn | Reach]]


@dataclass
class Account:
    """What is told of the latest job, or of a command that was refused."""

    code: str = Code.SUCCESS.label
    message: str = ""
    details: list[str] = field(default_factory=list)


class ArmControls(Protocol):
    """All of these wait, and raise So101Error."""

    def perform(self, task: Start, job: JobClock, say: Callable[[str], None]) -> Account: ...

    def jog(self, job: JobClock, targets: JogTargets) -> Account: ...

    def stop(self) -> None: ...

    def change_twin(self, command: Lay | Inject) -> str: ...


@dataclass
class _Job:
    name: str
    tab: object
    clock: JobClock
    step: str = ""
    targets: dict[object, Turn | Reach] = field(default_factory=dict)
    """The newest for each joint and for the tool."""
    halted: bool = False


class Dispatcher:
    """No call waits, so a stop never queues behind another command."""

    def __init__(self, controls: ArmControls, clock: Clock) -> None:
        self._controls, self._clock = controls, clock
        self._lock = threading.RLock()
        self._job: _Job | None = None
        self._account = Account()
        self._worker, self._stopper, self._chores = (ThreadPoolExecutor(1) for _ in range(3))
        self._spare_chores = threading.Semaphore(_MOST_CHORES)

    def state(self) -> dict[str, Any]:
        job = self._job
        return {"job": job and job.name, "step": job and job.step, "account": vars(self._account)}

    def take(self, tab: object, command: Command) -> None:
        """Raises BusyError if the command must wait."""
        if isinstance(command, Stop):
            self._halt(StoppedError("The arm was stopped, and holds its pose."))
            self._stopper.submit(self._report, self._stop)
        elif isinstance(command, Lay | Inject):
            if not self._spare_chores.acquire(blocking=False):
                raise BusyError("The twin is still being changed.", "Wait a moment.")
            self._chores.submit(self._report, partial(self._change, command))
        elif isinstance(command, Start):
            self._begin(tab, command.do, partial(self._perform, command))
        elif isinstance(command, Turn | Reach):
            with self._lock:
                job = self._job
                if job is None or (job.name, job.tab) != (_JOG, tab):
                    job = self._begin(tab, _JOG, self._jog)
                job.targets[getattr(command, "joint", None)] = command

    def leave(self, tab: object) -> None:
        with self._lock:
            if self._job is not None and self._job.tab is tab:
                self._halt(CancelledError("The tab that moved the arm has gone, so it holds."))

    def close(self) -> None:
        self._halt(CancelledError("The page has ended, and the arm holds."))
        for threads in (self._worker, self._stopper, self._chores):
            threads.shutdown(cancel_futures=True)

    def _halt(self, reason: So101Error) -> None:
        with self._lock:
            if self._job is not None:
                self._job.halted = True
                self._job.clock.interrupt(reason)

    def _begin(self, tab: object, name: str, work: Callable[[_Job], Account]) -> _Job:
        with self._lock:
            if (running := self._job) is not None and (running.name, running.tab) != (_JOG, tab):
                raise BusyError(
                    f"The arm is busy with this page's {running.name}.", "Wait, or stop it."
                )
            self._halt(CancelledError("The jog has given way."))
            job = self._job = _Job(name, tab, JobClock(self._clock))
            self._worker.submit(self._run, job, work)
            return job

    def _run(self, job: _Job, work: Callable[[_Job], Account]) -> None:
        self._account = Account()
        self._report(partial(work, job))
        with self._lock:
            if self._job is not job:
                return
            self._job = None
            if self._account.code == Code.SUCCESS.label and not job.halted:
                for late in job.targets.values():
                    self.take(job.tab, late)

    def _perform(self, task: Start, job: _Job) -> Account:
        job.clock.check()
        return self._controls.perform(task, job.clock, partial(setattr, job, "step"))

    def _jog(self, job: _Job) -> Account:
        def targets() -> Sequence[Turn | Reach]:
            with self._lock:
                new, job.targets = job.targets, {}
            return list(new.values())

        job.clock.check()
        return self._controls.jog(job.clock, targets)

    def _stop(self) -> Account:
        self._controls.stop()
        return Account(Code.STOPPED.label, "The arm was stopped, and holds its pose.")

    def _change(self, command: Lay | Inject) -> Account:
        try:
            return Account(message=self._controls.change_twin(command))
        finally:
            self._spare_chores.release()

    def _report(self, work: Callable[[], Account]) -> None:
        try:
            self._account = work()
        except So101Error as error:
            self._account = Account(error.code.label, str(error))
        except Exception as error:
            traceback.print_exc()
            text = f"A fault in so101 ended that ({error!r}). Please report it."
            self._account = Account(Code.INTERNAL_ERROR.label, text)
