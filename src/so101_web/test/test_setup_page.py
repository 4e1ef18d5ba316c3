"""The set-up on the page, which needs no graph."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("playwright", reason="needs Playwright")

from fake_graph import eventually
from page_driving import (
    CHROMIUM,
    agree_to_all,
    chromium,
    command_page,
    look_at_each_width,
    opened,
    press,
    says,
)
from playwright.sync_api import expect

from so101.setup import guide
from so101.setup.choices import Choices
from so101.setup.progress import SetupResult, Step
from so101.target import Target
from so101_core.errors import BadInputError, StoppedError
from so101_core.job import JobClock, WallClock
from so101_core.operator import OperatorRequest
from so101_web.commands import Answer, Start
from so101_web.reports import Progress
from so101_web.setup.job import SetupJob

needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")


def short_guide(_target, _choices, operator, listener):
    listener.on_step(Step("cameras", "running", "Looking."))
    listener.on_picture("wrist", np.zeros((48, 64, 3), np.uint8))
    laid = operator.do(
        OperatorRequest("lay_sheet", "Lay the sheet."), lambda: WallClock().sleep(0.005)
    )
    sure = operator.says(OperatorRequest("sure", "Is it flat?"))
    return SetupResult(laid, f"Flat: {sure}.", (Step("cameras", "done"),), Path("made.yaml"))


@contextmanager
def guided(monkeypatch):
    monkeypatch.setattr(guide, "run_guide", short_guide)
    job, clock = SetupJob(Target(Path("arm")), Choices()), JobClock(WallClock())
    with ThreadPoolExecutor(1) as pool:
        try:
            yield job, clock, pool.submit(job.prepare(Start(do="setup")), clock, Progress())
        finally:
            clock.interrupt(StoppedError())


def question_of(job, text):
    return eventually(
        lambda: (asked := job.state()["question"]) and asked["text"] == text and asked
    )


def test_each_question_takes_one_answer_and_the_configuration_is_then_used(monkeypatch):
    with guided(monkeypatch) as (job, _, running):
        first = Answer(
            do="answer", question=question_of(job, "Lay the sheet.")["number"], answer=True
        )
        assert job.pictures()[0].startswith(b"\xff\xd8")
        job.answer(first)
        second = question_of(job, "Is it flat?")
        with pytest.raises(BadInputError, match="answered already"):
            job.answer(first)
        job.answer(Answer(do="answer", question=second["number"], answer=None))
        assert running.result(20).message == "Flat: None."
        assert job.target.config == Path("made.yaml")


def test_a_stop_ends_the_wait_for_an_answer(monkeypatch):
    with guided(monkeypatch) as (job, clock, running):
        question_of(job, "Lay the sheet.")
        clock.interrupt(StoppedError("Stopped."))
        assert isinstance(running.exception(20), StoppedError)
        state = job.state()
        assert (state["question"], job.target.config) == (None, None)
        assert [step["state"] for step in state["steps"] if step["name"] == "cameras"] == ["failed"]


@needs_chromium
@pytest.mark.slow
def test_a_twin_is_set_up_through_the_page_after_a_stop(tmp_path):
    options = "--page", "--sim", "--cameras", "wrist", "--out", tmp_path
    with (
        command_page("setup", *options) as address,
        chromium() as browser,
        opened(browser, address) as page,
    ):
        assert page.request.get(address + "sheet.pdf").body().startswith(b"%PDF")
        with opened(browser, address + "sheet.html", 390) as tablet:
            tablet.locator("#advice").click()
            expect(tablet.locator("#advice")).to_be_hidden()
            assert tablet.locator("img").evaluate("image => image.naturalWidth") > 1000

        press(page, "Start set-up")
        expect(page.locator("#question")).to_contain_text("about to move")
        look_at_each_width(page, "setup-asks")
        press(page, "Done")
        expect(page.locator("#setup-pictures")).to_be_visible()
        press(page, "Stop")
        says(page, "The arm was stopped")

        assert agree_to_all(page) == "Done"
        says(page, "The arm is ready")
        expect(page.locator("#steps .ok")).to_have_count(6)
        expect(page.locator("#result-setup")).to_contain_text("so101 live --sim")
