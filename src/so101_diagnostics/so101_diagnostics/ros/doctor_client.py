"""The doctor, asked through the diagnostics node of a running graph."""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

from so101_core.operator import Operator
from so101_core.ports import Clock
from so101_diagnostics.doctor.diagnosis import Diagnosis
from so101_diagnostics.doctor.examination import Finding
from so101_diagnostics.ros.questions import ANSWER_SERVICE, DIAGNOSE_ACTION
from so101_interfaces.action import Diagnose
from so101_interfaces.srv import Answer
from so101_ros.calls import Action, Service
from so101_ros.convert import raise_unless_success
from so101_ros.operator_messages import answer_msg, request_from
from so101_ros.runtime import So101Node

_SERVER = "diagnostics"


def diagnose_in_graph(
    node: So101Node,
    clock: Clock,
    operator: Operator | None = None,
    on_step: Callable[[str], None] = lambda _step: None,
) -> Diagnosis:
    """From a thread other than the executor's, in which `operator` and `on_step` are called too.

    If either of them raises, or a sleep of `clock` does, the goal is cancelled.
    """
    action = node.run(lambda: Action(node, Diagnose, DIAGNOSE_ACTION, _SERVER))
    answers = node.run(lambda: Service(node, Answer, ANSWER_SERVICE, _SERVER))
    news: deque[Any] = deque()
    step, answered = "", 0

    def attend() -> None:
        nonlocal step, answered
        while news:
            feedback = news.popleft().feedback
            if feedback.step != step:
                on_step(step := feedback.step)
            if operator is not None and feedback.question > answered:
                answered, request = feedback.question, request_from(feedback.request)
                answer = operator.do(request) if feedback.is_task else operator.says(request)
                # If it is refused, the goal has ended meanwhile, and its result says why.
                message = Answer.Request(question=answered, answer=answer_msg(answer))
                answers.call(clock, message)

    try:
        goal = Diagnose.Goal(interactive=operator is not None)
        result = action.call(clock, goal, math.inf, attend, news.append)
    finally:
        node.run(answers.close)
        action.close()
    raise_unless_success(result.outcome)
    attend()
    findings = [Finding(f.code, f.joint or None, f.evidence, f.next_step) for f in result.findings]
    return Diagnosis(findings, list(result.unchecked))
