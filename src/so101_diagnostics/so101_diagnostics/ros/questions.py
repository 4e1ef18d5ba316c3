"""The part of the diagnostics node that puts the doctor's questions to the goal's client."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from so101_core.errors import BadInputError, CancelledError, NodeLostError, So101Error
from so101_core.job import POLL_PERIOD
from so101_core.operator import OperatorRequest
from so101_core.ports import Clock
from so101_interfaces.action import Diagnose
from so101_interfaces.srv import Answer
from so101_ros.convert import outcome_msg
from so101_ros.operator_messages import answer_from, request_msg
from so101_ros.runtime import So101Node

DIAGNOSE_ACTION = "diagnose"
ANSWER_SERVICE = "diagnose/answer"
PATIENCE = 600.0  # s for one answer; bounds how long a client that has hung keeps the arm claimed

_REPEAT_PERIOD = 0.5  # s; feedback is lost if it is sent before the client has been matched
_ABSENCE = 5.0  # s without a subscriber to the feedback; DDS may take 3 s to tell of a new one


class Questions:
    """One at a time: the job's thread opens it, and the service answers it."""

    def __init__(self, node: So101Node) -> None:
        self._node, self._count, self._open = node, 0, 0
        self.answers: list[bool | None] = []
        """The answer to the open question, once it has come."""
        node.create_service(Answer, ANSWER_SERVICE, self._receive)

    def open(self) -> int:
        self._count += 1
        self.answers, self._open = [], self._count
        return self._open

    def close(self) -> None:
        self._open = 0

    def has_listener(self) -> bool:
        topic = self._node.resolve_topic_name(f"{DIAGNOSE_ACTION}/_action/feedback")
        return bool(self._node.count_subscribers(topic))

    def _receive(self, request: Any, response: Any) -> Any:
        try:
            if not self._open or request.question != self._open:
                raise BadInputError(
                    f"Question {request.question} waits for no answer.",
                    "Give the number from the goal's latest feedback.",
                )
            self.answers.append(answer_from(request.answer))
            self.close()
            response.outcome = outcome_msg(None, "The doctor goes on.")
        except So101Error as error:
            response.outcome = outcome_msg(error)
        return response


@dataclass
class GoalOperator:
    """The Operator port, played by the client of one Diagnose goal."""

    questions: Questions
    handle: Any
    clock: Clock
    step: str = ""

    def enter(self, step: str) -> None:
        self.step = step
        self.handle.publish_feedback(Diagnose.Feedback(step=step))

    def do(self, request: OperatorRequest, meanwhile: Callable[[], None] | None = None) -> bool:
        return bool(self._ask(request, True, meanwhile))

    def says(self, request: OperatorRequest) -> bool | None:
        return self._ask(request, False, None)

    def _ask(
        self, request: OperatorRequest, is_task: bool, meanwhile: Callable[[], None] | None
    ) -> bool | None:
        questions, clock = self.questions, self.clock
        feedback = Diagnose.Feedback(
            step=self.step, question=questions.open(), request=request_msg(request), is_task=is_task
        )
        asked = repeat_at = heard = clock.now()
        try:
            while not questions.answers:
                if (now := clock.now()) >= repeat_at:
                    repeat_at = now + _REPEAT_PERIOD
                    heard = now if questions.has_listener() else heard
                    self.handle.publish_feedback(feedback)
                if now - heard > _ABSENCE:
                    raise NodeLostError("The doctor's client has left.", "Run the doctor again.")
                if now - asked > PATIENCE:
                    raise CancelledError(
                        f"The doctor has had no answer for {PATIENCE:.0f} s.",
                        f"Run it again, and answer by {ANSWER_SERVICE}.",
                    )
                if meanwhile is not None:
                    meanwhile()
                clock.sleep(POLL_PERIOD)
            return questions.answers[0]
        finally:
            questions.close()
