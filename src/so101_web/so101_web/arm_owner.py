"""Who has the arm: the graph, or a job that needs the serial port and the cameras to itself.

Learning and set-up are such jobs. The graph ends for them and starts again, and the page stays.
"""

import queue
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Protocol

from so101_core.errors import BadInputError, BusyError, CancelledError, So101Error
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


Opener = Callable[[], AbstractContextManager[Graph] | None]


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
        self._trouble = ""
        """Why the graph has not started again."""
        self._handover: _Handover | None = None
        self._requests: queue.SimpleQueue[_Handover] = queue.SimpleQueue()
        self._ended = threading.Event()
        self.left_holding = False
        """A sole job has had the arm last. Only a graph parks it at its end."""

    def run(
        self,
        open_graph: Opener,
        on_ready: Callable[[], None],
        end_jobs: Callable[[], None],
    ) -> None:
        """Until it is interrupted, or a node fails. The sole jobs run in the caller's thread.

        `open_graph` gives None for an arm that cannot run one yet. `on_ready` is called each time
        that the page can be used, and `end_jobs` once, while the last graph still runs.
        """
        handover = None
        while True:
            with ExitStack() as stack:
                graph = self._open(open_graph, stack, again=handover is not None)
                stack.enter_context(self.attached(graph))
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
        graph = {"starting": self._starting, "trouble": self._trouble}
        return own | graph | {"arm": arm, "late": bool(arm and arm["late"])}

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
        else:  # A graph that is starting or parking has the same port as they.
            for job in self._jobs.values():
                job.stop()

    def change_twin(self, command: Lay | Inject) -> str:
        return self._controls().change_twin(command)

    def _controls(self) -> ArmControls:
        if (graph := self._graph) is None:
            raise BusyError(
                "The arm is not running yet.", "Set it up, or wait until it has started."
            )
        return graph.controls

    def _open(self, open_graph: Opener, stack: ExitStack, again: bool) -> Graph | None:
        """What has ended a sole job may keep the graph from starting. The page stays to say so."""
        opening, self._trouble = open_graph(), ""
        self._starting = opening is not None
        try:
            return None if opening is None else stack.enter_context(opening)
        except So101Error as error:
            if not again:
                raise
            self._trouble = f"{error} Then run the set-up again, which starts the arm."
            return None

    def _use(self, graph: Graph | None) -> None:
        setting = self._facts | {"arm": graph and graph.view.setting()}
        with self._lock:
            self._graph, self._setting, self._starting = graph, setting, False
            self.left_holding &= graph is None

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
            self.left_holding = True
            handover.result.set_result(handover.work(handover.clock, handover.progress))
        except Exception as error:
            handover.result.set_exception(error)
        finally:
            self._handover = None
