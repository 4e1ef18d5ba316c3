"""The Operator port, played by the simulated operator of the twin in a graph."""

from collections.abc import Callable

from so101_core.operator import OperatorRequest
from so101_core.ports import Clock
from so101_interfaces.srv import AskOperator
from so101_ros.calls import Service
from so101_ros.convert import raise_unless_success
from so101_ros.operator_messages import answer_from, request_msg
from so101_ros.runtime import So101Node

OPERATOR_SERVICE = "twin/operator"
_LONGEST_TASK = 600.0  # s; bounds the wait for a twin that runs far slower than real time


class TwinOperator:
    def __init__(self, node: So101Node, clock: Clock) -> None:
        """Call its methods from a thread other than the executor's."""
        self._clock, self._service = clock, Service(node, AskOperator, OPERATOR_SERVICE, "twin")

    def do(self, request: OperatorRequest, meanwhile: Callable[[], None] | None = None) -> bool:
        return bool(self._ask(request, True, meanwhile))

    def says(self, request: OperatorRequest) -> bool | None:
        return self._ask(request, False, None)

    def _ask(
        self, request: OperatorRequest, is_task: bool, meanwhile: Callable[[], None] | None
    ) -> bool | None:
        message = AskOperator.Request(request=request_msg(request), is_task=is_task)
        reply = self._service.call(self._clock, message, _LONGEST_TASK, meanwhile)
        raise_unless_success(reply.outcome)
        return answer_from(reply.answer)
