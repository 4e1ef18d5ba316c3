"""The Operator port on the page. Any tab may answer."""

import itertools
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from so101_core.errors import BadInputError
from so101_core.job import JobClock
from so101_core.operator import OperatorRequest
from so101_web.commands import Answer
from so101_web.reports import Progress

_POLL = 0.05  # s; bounds how late a stop ends the wait
_numbers = itertools.count(1)


@dataclass
class _Question:
    text: str
    is_task: bool
    number: int = field(default_factory=lambda: next(_numbers))
    answer: bool | None = None
    answered: threading.Event = field(default_factory=threading.Event)


class PageOperator:
    def __init__(self, job: JobClock, progress: Progress) -> None:
        self._job, self._progress = job, progress
        self._question: _Question | None = None

    def do(self, request: OperatorRequest, meanwhile: Callable[[], None] | None = None) -> bool:
        return bool(self._ask(_Question(request.text, is_task=True), meanwhile))

    def says(self, request: OperatorRequest) -> bool | None:
        return self._ask(_Question(request.text, is_task=False), None)

    def question(self) -> dict[str, Any] | None:
        if (asked := self._question) is None:
            return None
        return {"text": asked.text, "is_task": asked.is_task, "number": asked.number}

    def answer(self, answer: Answer) -> None:
        """A second click, or another tab's, must not answer the next question too."""
        asked = self._question
        if asked is None or asked.number != answer.question or asked.answered.is_set():
            raise BadInputError("That question has been answered already.")
        asked.answer = answer.answer
        asked.answered.set()

    def _ask(self, question: _Question, meanwhile: Callable[[], None] | None) -> bool | None:
        step, self._question = self._progress.step, question
        self._progress.ask("The guide is waiting for you, under Set up.")
        try:
            while not question.answered.wait(0 if meanwhile else _POLL):
                self._job.check()
                if meanwhile is not None:
                    meanwhile()
            return question.answer
        finally:
            self._question = None
            self._progress.say(step)
