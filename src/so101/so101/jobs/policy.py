"""A policy that runs in this process, and its verdict."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

from so101.jobs.judging import judged, twin_judgement
from so101.jobs.readiness import Needs, naming_all_missing
from so101.session.base import Session
from so101_act.backends.registry import load_policy
from so101_act.rollout.cameras import match_cameras
from so101_act.rollout.judging import CameraJudge, Judgement, beyond_judging, tasks_of
from so101_act.rollout.request import RolloutRequest
from so101_act.rollout.runner import RolloutPorts, Runner
from so101_act.rollout.trace import Trace
from so101_core.errors import BadInputError
from so101_core.ports import Scene
from so101_perception.scene.survey import survey


def run_policy(
    session: Session,
    request: RolloutRequest,
    figures: dict[str, Any],
    say: Callable[[str], None],
    by_twin: bool,
) -> str:
    loaded = load_policy(request)
    cameras = match_cameras(loaded, request, session.config)
    names = [name for name, _ in cameras.values()]
    with naming_all_missing(session, Needs(pictures=names)):
        session.require_cameras(names)
    with ExitStack() as afterwards, session.rolling_out() as ports:
        runner, tasks = Runner(loaded, request, ports, say), tasks_of(request, loaded)
        afterwards.callback(runner.save)
        judge = judge_for(session, ports, tasks, by_twin)
        try:
            ending = runner.run()
        except BadInputError as refusal:
            holds = "The arm holds; 'so101 park' lets go."
            raise BadInputError(refusal.cause, f"{refusal.remedy} {holds}".strip()) from None
        finally:
            figures |= runner.trace.figures()
            if by_twin and not runner.gentle:
                figures |= judged(session)
        excused = beyond_judging(tasks, runner.gentle)
        judgement = excused or judge(runner.trace)
        runner.outcome = judgement.verdict
        figures |= {"verdict": judgement.verdict, "cube_to_plate": excused is None}
        return judgement.conclude(ending)


def judge_for(
    session: Session, ports: RolloutPorts, tasks: Sequence[str], by_twin: bool
) -> Callable[[Trace], Judgement]:
    """Call before the run, and what it returns after."""

    def look() -> Scene:
        with session.scenes(ports.workcell, ports.clock) as scenes:
            return survey(scenes, ports.clock, need_plate=True)

    if by_twin and session.simulated:
        return lambda _trace: twin_judgement(session.verdict() or {})
    config = session.config
    return CameraJudge(look, config.pick.tolerance, tasks, config.cameras.fixed_name).judge
