"""Runs the set-up guide for the page, and keeps what it reports."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import cv2

from so101.session.base import Session
from so101.setup.choices import Choices
from so101.setup.progress import TITLES, Listener, SetupResult, Step
from so101.target import Target
from so101_core.errors import BadInputError, So101Error
from so101_core.job import JobClock
from so101_core.ports import Image
from so101_core.setups import known_ports
from so101_hardware.driver.stop_line import stop_arms
from so101_web.arm_owner import Work
from so101_web.commands import Answer, Task
from so101_web.reports import Account, Progress
from so101_web.setup.page_operator import PageOperator

_NOT_READY = "not_ready"
_MOST_PICTURES = 8  # cameras that are shown; the guide tries each one that is plugged in
_WIDTH = 640  # pixels; bounds the size of what is sent to each tab


class SetupJob(Listener):
    def __init__(self, target: Target, choices: Choices) -> None:
        self.target = target
        """With the port and the configuration that the guide has found, once the arm is ready."""
        self.result: SetupResult | None = None
        self._choices, self._watching = choices, ExitStack()
        self._steps = {name: Step(name) for name in TITLES}
        self._pictures: dict[str, Image] = {}
        self._jpegs: dict[str, tuple[Image, bytes]] = {}
        self._session: Session | None = None
        self._running: tuple[JobClock, Progress, PageOperator] | None = None

    def prepare(self, task: Task) -> Work:
        return self._guide

    def stop(self) -> None:
        if (session := self._session) is not None:
            session.stop()
        elif self.target.port is not None:  # The graph's driver may still be parking it.
            stop_arms(self.target.port)

    def answer(self, answer: Answer) -> None:
        if (running := self._running) is None:
            raise BadInputError("The set-up has ended.", "Start it again.")
        running[2].answer(answer)

    def state(self) -> dict[str, Any]:
        running = self._running
        return {
            "steps": [asdict(step) | {"title": step.title} for step in self._steps.values()],
            "question": running and running[2].question(),
            "cameras": list(self._pictures),
        }

    def pictures(self) -> Mapping[int, bytes]:
        """Encoded here, in a tab's thread, since the guide's may be moving the arm."""
        return dict(enumerate(self._jpeg(*pair) for pair in self._pictures.items()))

    def on_session(self, session: Session) -> None:
        assert self._running is not None
        self._session = session
        self._watching.enter_context(session.watched(self._running[0].check))

    def on_step(self, step: Step) -> None:
        self._steps[step.name] = step
        if step.state == "running" and self._running is not None:
            self._running[1].say(f"{step.title}. {step.detail}".strip())

    def on_picture(self, camera: str, rgb: Image) -> None:
        if camera in self._pictures or len(self._pictures) < _MOST_PICTURES:
            self._pictures = self._pictures | {camera: rgb}

    def _guide(self, job: JobClock, progress: Progress) -> Account:
        from so101.setup.guide import run_guide

        self._steps, self._pictures = {name: Step(name) for name in TITLES}, {}
        self._running = job, progress, (operator := PageOperator(job, progress))
        try:
            with self._watching:
                result = self.result = run_guide(self.target, self._choices, operator, self)
        except So101Error as error:
            for step in self._steps.values():
                if step.state == "running":
                    self.on_step(replace(step, state="failed", detail=error.cause))
            raise
        finally:
            self._running = self._session = None
        self._steps |= {step.name: step for step in result.steps}
        if not result.ready:
            job.check()
            return Account(_NOT_READY, result.message)
        if not self.target.sim:
            port = self.target.port or Path(known_ports()[-1])  # The guide has just added it.
            self.target = replace(self.target, port=port, config=result.config)
        return Account(message=result.message, details=list(result.next_commands))

    def _jpeg(self, camera: str, rgb: Image) -> bytes:
        if (known := self._jpegs.get(camera)) is None or known[0] is not rgb:
            scale = min(1.0, _WIDTH / rgb.shape[1])
            small = cv2.resize(rgb[..., ::-1], None, None, scale, scale, cv2.INTER_AREA)
            known = self._jpegs[camera] = rgb, cv2.imencode(".jpg", small)[1].tobytes()
        return known[1]
