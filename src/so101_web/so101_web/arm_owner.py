"""Who has the arm: the graph, or a job that needs the serial port and the cameras to itself.

Learning and set-up are such jobs. The graph ends for them and starts again, and the page stays.
"""

import queue
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from typing import Any, Protocol

from so101_core.errors import BadInputError, BusyError, CancelledError
from so101_core.job import JobClock
from so101_web.commands import Inject, Lay, Task
from so101_web.dispatcher import ArmControls, JogTargets
from so101_web.reports import Account, Progress
from so101_web.server import PageView

_POLL = 0.1  # s; bounds how late a failed node, or the page's end, is noticed
JOINED = (
    "This needs the arm to itself, and the page has joined a graph that it did not start. End "
    "that graph, and run 'so101 live' with --port or --sim."
)
Work = Callable[[JobClock, Progress], Account]


@dataclass(frozen=True)
class Graph:
    view: PageView
    controls: ArmControls
    check: Callable[[], None] = lambda: None
    """Raises if a node has failed."""


class SoleJob(Protocol):
    def prepare(self, task: Task) -> Work:
        """Raises BadInputError for what cannot be done, while the graph still runs."""

    def stop(self) -> None:
        """From any thread, and at once."""

    def state(self) -> dict[str, Any]: ...

    def pictures(self) -> Mapping[int, bytes]: ...


@dataclass
class _Handover:
    job: SoleJob
    work: Work
    clock: JobClock
    progress: Progress
    result: Future[Account] = field(default_factory=Future)


class ArmOwner:
    """The page's view and controls, whoever has the arm."""

    def __init__(self, facts: Mapping[str, Any], jobs: Mapping[str, SoleJob]) -> None:
        """`facts` go into the setting. `jobs` are by the name of the command that begins each."""
        self._facts, self._jobs = {**facts, "sole_jobs": list(jobs)}, jobs
        self._lock = threading.Lock()
        self._graph: Graph | None = None
        self._setting = self._facts | {"arm": None}
        self._starting = False
        self._handover: _Handover | None = None
        self._requests: queue.SimpleQueue[_Handover] = queue.SimpleQueue()
        self._ended = threading.Event()

    def run(
        self,
        open_graph: Callable[[], AbstractContextManager[Graph] | None],
        on_ready: Callable[[], None],
        end_jobs: Callable[[], None],
    ) -> None:
        """Until it is interrupted, or a node fails. The sole jobs run in the caller's thread.

        `open_graph` gives None for an arm that cannot run one yet. `on_ready` is called each time
        that the page can be used, and `end_jobs` once, while the last graph still runs.
        """
        while True:
            opening = open_graph()
            self._starting = opening is not None
            with opening or nullcontext() as graph, self.attached(graph):
                try:
                    on_ready()
                    handover = self._await_handover(graph)
                except BaseException:
                    self._ended.set()
                    end_jobs()
                    raise
            self._carry_out(handover)

    def close(self) -> None:
        """Releases whoever waits for a sole job."""
        self._ended.set()

    @contextmanager
    def attached(self, graph: Graph | None) -> Iterator[None]:
        self._use(graph)
        try:
            yield
        finally:
            self._use(None)

    def setting(self) -> dict[str, Any]:
        return self._setting

    def state(self) -> dict[str, Any]:
        with self._lock:
            arm = self._graph and self._graph.view.state()
        own = {name: job.state() for name, job in self._jobs.items()}
        return own | {"arm": arm, "late": bool(arm and arm["late"]), "starting": self._starting}

    def pictures(self) -> Mapping[int, bytes]:
        with self._lock:
            if self._graph is not None:
                return self._graph.view.pictures()
        return handover.job.pictures() if (handover := self._handover) else {}

    def perform(self, task: Task, job: JobClock, progress: Progress) -> Account:
        if task.do not in ("learn", "setup"):
            return self._controls().perform(task, job, progress)
        if (sole := self._jobs.get(task.do)) is None:
            raise BadInputError(JOINED)
        handover = _Handover(sole, sole.prepare(task), job, progress)
        if self._graph is not None or self._starting:
            progress.say("Parking the arm, and handing it over.")
        self._requests.put(handover)
        while not wait([handover.result], _POLL).done:
            if self._ended.is_set():
                raise CancelledError("The page has ended.")
        return handover.result.result()

    def jog(self, job: JobClock, targets: JogTargets) -> Account:
        return self._controls().jog(job, targets)

    def stop(self) -> None:
        if (graph := self._graph) is not None:
            graph.controls.stop()
        elif (handover := self._handover) is not None:
            handover.job.stop()

    def change_twin(self, command: Lay | Inject) -> str:
        return self._controls().change_twin(command)

    def _controls(self) -> ArmControls:
        if (graph := self._graph) is None:
            raise BusyError(
                "The arm is not running yet.", "Set it up, or wait until it has started."
            )
        return graph.controls

    def _use(self, graph: Graph | None) -> None:
        setting = self._facts | {"arm": graph and graph.view.setting()}
        with self._lock:
            self._graph, self._setting, self._starting = graph, setting, False

    def _await_handover(self, graph: Graph | None) -> _Handover:
        while True:
            if graph is not None:
                graph.check()
            with suppress(queue.Empty):
                handover = self._handover = self._requests.get(timeout=_POLL)
                return handover

    def _carry_out(self, handover: _Handover) -> None:
        try:
            handover.clock.check()
            handover.result.set_result(handover.work(handover.clock, handover.progress))
        except Exception as error:
            handover.result.set_exception(error)
        finally:
            self._handover = None
