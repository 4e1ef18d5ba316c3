"""One episode on a session with a twin: in this process, or in a graph."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from so101.jobs.pick_request import PickRequest
from so101.session.base import Session
from so101.session.twin import TwinSession
from so101_core.config import load_config
from so101_core.errors import BadInputError, CancelledError, Code, So101Error
from so101_eval.episode import Episode, Setup, keep_track, record
from so101_hardware.calibration.identify import Expectation
from so101_perception.things.words import parse_task
from so101_pick_place.report import Report
from so101_recorder.plan import TASK
from so101_sim.judge import REST_TIME, TIME_LIMIT, Verdict
from so101_sim.tabletop_judge import time_limit

_POLICY_TIME = 30.0  # s of the episode's 40; the way to the first pose and two looks count too
_ROLLING = 10.0  # s after the arm has finished, in which a ball comes to rest in a bowl


def run_episode(
    setup: Setup,
    seed: int,
    fits: Path | None = None,
    kind: Callable[..., TwinSession] = TwinSession,
) -> Episode:
    """In lockstep. `fits` is the folder with the rig's alignment."""
    began, config = time.perf_counter(), load_config(setup.config_path)
    with (
        closing(setup.twin(config, seed)) as twin,
        kind(twin, config, Expectation(fits=fits)) as session,
        session.held(),
    ):
        episode = play(session, setup, seed)
    episode["wall_s"] = round(time.perf_counter() - began, 2)
    return keep_track(setup, episode, twin.track)


def play(
    session: Session, setup: Setup, seed: int, on_phase: Callable[[str], None] = lambda _phase: None
) -> Episode:
    began, phases = time.perf_counter(), []

    def enter(phase: str) -> None:
        phases.append(phase)
        on_phase(phase)

    scenario = setup.scenario(load_config(setup.config_path), seed)
    tabletop = scenario.tabletop
    limit = TIME_LIMIT if tabletop is None else time_limit(tabletop)
    session.begin_episode()
    started = session.time.now()
    try:
        with in_time(session, limit):
            if setup.runs_policy:
                report = _run_policy(session, setup, TASK if tabletop is None else tabletop.request)
            elif tabletop is not None:
                report = session.pick_place(PickRequest(*parse_task(tabletop.request)), enter)
            else:
                request = PickRequest(open_loop=setup.controller == "open-loop")
                report = session.pick_place(request, enter)
    except CancelledError as error:
        report = Report(error.code, str(error), limit, tuple(phases))
    with session.job() as job:
        job.sleep(REST_TIME)
        # A ball may roll on for a while, and a stack must stand.
        end = min(job.now() + _ROLLING, started + limit)
        while (
            tabletop
            and tabletop.goals
            and job.now() < end
            and not (session.verdict() or {})["placed"]
        ):
            job.sleep(REST_TIME)
    verdict = session.verdict()
    assert verdict is not None
    return record(scenario, report, Verdict(**verdict), time.perf_counter() - began)


def in_time(session: Session, limit: float = TIME_LIMIT) -> AbstractContextManager[None]:
    """Ends a job that outlasts the episode."""
    deadline = session.time.now() + limit

    def watch() -> None:
        if session.time.now() >= deadline:
            raise CancelledError(f"The episode's {limit:.0f} s are over.")

    return session.watched(watch)


def _run_policy(session: Session, setup: Setup, task: str) -> Report:
    """The fixed camera's verdict stands as the report, for the twin's judge to check.

    A task that it cannot judge is reported as unseen.
    """
    request = replace(setup.rollout, task=setup.policy.task or task, seconds=_POLICY_TIME)
    started = session.time.now()
    figures: dict[str, Any] = {}
    try:
        message = session.run_policy(request, figures, lambda _text: None, by_twin=False)
        code = Code.SUCCESS if figures["verdict"] == "success" else Code.NO_CUBE
    except So101Error as error:
        if isinstance(error, BadInputError) or error.code == Code.INTERNAL_ERROR:
            raise
        code, message = error.code, str(error)
    return Report(code, message, session.time.now() - started, ("policy",), attempts=1)
