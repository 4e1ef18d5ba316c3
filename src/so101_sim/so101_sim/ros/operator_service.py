"""The part of the twin node that lends its simulated operator to the graph's clients."""

import threading
import time
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from so101_core.errors import BusyError, So101Error, StoppedError
from so101_core.operator import Operator
from so101_interfaces.srv import AskOperator
from so101_ros.convert import outcome_msg
from so101_ros.operator_messages import answer_msg, request_from
from so101_ros.runtime import So101Node
from so101_sim.ros.operator_client import OPERATOR_SERVICE
from so101_sim.twin import Twin

_STEP = 0.02  # simulated s between two steps of a task, as when the operator has the twin alone
_POLL = 0.005  # wall s; half of the twin's tick


class OperatorService:
    def __init__(
        self, node: So101Node, twin: Twin, operator: Operator, world: threading.Lock
    ) -> None:
        """`world` is held by whoever changes the twin."""
        self._node, self._twin, self._operator, self._world = node, twin, operator, world
        self._busy = False
        group = ReentrantCallbackGroup()
        node.create_service(AskOperator, OPERATOR_SERVICE, self._serve, callback_group=group)

    async def _serve(self, request: Any, response: Any) -> Any:
        if self._busy:
            error = BusyError("The twin's operator is at another task.", "Wait for that to end.")
            response.outcome = outcome_msg(error)
            return response
        self._busy, done = True, Future(executor=self._node.executor)
        threading.Thread(target=self._work, args=(request, response, done), daemon=True).start()
        await done
        self._busy = False
        return response

    def _work(self, request: Any, response: Any, done: Future) -> None:
        try:
            asked, operator = request_from(request.request), self._operator
            with self._world:
                answer = operator.do(asked, self._step) if request.is_task else operator.says(asked)
            response.outcome, response.answer = outcome_msg(None), answer_msg(answer)
        except So101Error as error:
            response.outcome = outcome_msg(error)
        except Exception as error:
            self._node.fail(error)
        if (executor := self._node.executor) is not None:
            executor.create_task(done.set_result, None)

    def _step(self) -> None:
        """Lets the twin run on for a moment."""
        end = self._twin.time + _STEP
        self._world.release()
        try:
            while self._twin.time < end:
                if self._node.ending.is_set():
                    raise StoppedError("The twin is shutting down.")
                time.sleep(_POLL)
        finally:
            self._world.acquire()
