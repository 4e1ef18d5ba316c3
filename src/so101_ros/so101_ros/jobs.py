"""An action server for one long job at a time, run in a thread of its own."""

import threading
import time
import traceback
from collections.abc import Callable
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from std_msgs.msg import Empty

from so101_core.errors import STOPPED, BusyError, CancelledError, So101Error, StoppedError
from so101_core.job import JobClock
from so101_core.processor import load_scipy
from so101_ros.claims import STOPPED_TOPIC
from so101_ros.convert import outcome_msg
from so101_ros.runtime import So101Node

JobWork = Callable[[Any, JobClock, Any], str]
"""Takes the goal's handle, the job's clock and the result to fill. Returns a sentence or raises."""

_WINDING_UP = 3.0  # s; bounds how long a node that is told to end waits for its job
_SENDING_TIME = 0.2  # s; the executor sends the result after the job has ended


class JobServer:
    """For actions whose result has an `outcome`. No goal is rejected, so each gets a reason.

    Its node is idle between goals; see `Activity`.
    """

    def __init__(
        self, node: So101Node, action: Any, name: str, work: JobWork, **unknown: Any
    ) -> None:
        """See `serve`."""
        self._node = node
        self._running: tuple[Any, JobClock] | None = None
        self._idle = threading.Event()
        self._idle.set()
        node.activity.idle_by_default()
        node.create_subscription(Empty, STOPPED_TOPIC, self._stop, 1)
        self.serve(action, name, work, **unknown)

    def serve(self, action: Any, name: str, work: JobWork, **unknown: Any) -> None:
        """One more action. `unknown` gives result fields their values until the work sets them."""

        async def execute(handle: Any) -> Any:
            return await self._execute(handle, work, action.Result(**unknown))

        ActionServer(
            self._node,
            action,
            name,
            execute,
            cancel_callback=self._cancel,
            callback_group=ReentrantCallbackGroup(),
        )

    def finish(self) -> None:
        """Tell a running goal's client that the node is ending."""
        if (running := self._running) is not None:
            running[1].interrupt(StoppedError(f"The {self._node.get_name()} node was shut down."))
            self._idle.wait(_WINDING_UP)
            time.sleep(_SENDING_TIME)

    def _stop(self, _message: Empty) -> None:
        """A job that has not claimed the arm yet would otherwise move it after the stop."""
        if self._running is not None:
            self._running[1].interrupt(StoppedError(STOPPED, "Send the goal again."))

    def _cancel(self, handle: Any) -> CancelResponse:
        if self._running is not None and self._running[0] is handle:
            self._running[1].interrupt(_cancelled())
        return CancelResponse.ACCEPT

    async def _execute(self, handle: Any, work: JobWork, result: Any) -> Any:
        sentence = ""
        error: So101Error | None
        if handle.is_cancel_requested:
            error = _cancelled()
        elif self._running is not None:
            name = self._node.get_name()
            error = BusyError(f"The arm is in use by {name}.", "Wait for it, or cancel its goal.")
        else:
            job, done = JobClock(self._node.time), Future(executor=self._node.executor)
            self._running = handle, job
            self._idle.clear()
            self._node.activity.begin()
            threading.Thread(
                target=self._run, args=(work, handle, job, result, done), daemon=True
            ).start()
            sentence, error = await done
            self._running = None
            self._node.activity.end()
            self._idle.set()
        result.outcome = outcome_msg(error, sentence)
        if error is None:
            handle.succeed()
        else:
            self._node.get_logger().warning(f"{error.code.label}: {error}")
            (handle.canceled if handle.is_cancel_requested else handle.abort)()
        return result

    def _run(self, work: JobWork, handle: Any, job: JobClock, result: Any, done: Future) -> None:
        ending: tuple[str, So101Error | None]
        try:
            self._node.time.catch_up()
            self._node.time.working(True)
            load_scipy()  # now, and not in the middle of a move
            ending = work(handle, job, result), None
        except So101Error as error:
            ending = "", error
        except Exception as error:
            self._node.get_logger().error(traceback.format_exc())
            ending = (
                "",
                So101Error(f"A fault in so101 ended the goal ({error!r}).", "Please report it."),
            )
        self._node.time.working(False)
        if (executor := self._node.executor) is not None:
            executor.create_task(done.set_result, ending)


def _cancelled() -> CancelledError:
    return CancelledError("The goal was cancelled. The arm holds its pose.")
