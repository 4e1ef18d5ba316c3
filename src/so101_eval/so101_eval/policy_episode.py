"""A policy as an episode's controller."""

from collections.abc import Callable

from so101_act.rollout.request import RolloutRequest
from so101_core.errors import BadInputError, Code, So101Error
from so101_core.ports import Clock
from so101_eval.episode import Setup
from so101_pick_place.report import Report
from so101_recorder.plan import TASK

_SECONDS = 30.0
"""Of the episode's 40, since the way to the first pose and the two looks count too."""


def policy_request(setup: Setup) -> RolloutRequest:
    return RolloutRequest(setup.checkpoint, TASK, _SECONDS)


def report_of(run: Callable[[], tuple[str, str]], clock: Clock) -> Report:
    """`run` returns its sentence and the overhead camera's verdict, which stands as the report."""
    started = clock.now()
    try:
        message, verdict = run()
        code = Code.SUCCESS if verdict == "success" else Code.NO_CUBE
    except So101Error as error:
        if isinstance(error, BadInputError) or error.code == Code.INTERNAL_ERROR:
            raise
        code, message = error.code, str(error)
    return Report(code, message, clock.now() - started, ("policy",), attempts=1)
