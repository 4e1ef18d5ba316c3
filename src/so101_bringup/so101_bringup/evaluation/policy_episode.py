"""A policy as an episode's controller."""

import math
from collections.abc import Callable

from so101_act.request import Request
from so101_bringup.evaluation.episode import Setup
from so101_bringup.report import Report
from so101_core.config import Config
from so101_core.errors import BadInputError, Code, MisplacedError, So101Error
from so101_core.ports import Clock, Overview
from so101_perception.survey import require_cube, require_plate, survey

_SECONDS = 30.0
"""Of the episode's 40, since the way to the first pose and the last look count too."""


def policy_request(setup: Setup) -> Request:
    return Request(setup.checkpoint, seconds=_SECONDS)


def report_of(run: Callable[[], str], overview: Overview, clock: Clock, config: Config) -> Report:
    """A policy does not know how it did, so the overhead camera is asked once it has ended."""
    started = clock.now()
    try:
        code, message = Code.SUCCESS, run()
        scene = survey(overview, clock, need_plate=True)
        miss = math.dist(require_cube(scene)[:2, 3], require_plate(scene)[:2, 3])
        if miss > config.pick.tolerance:
            raise MisplacedError(f"{message} The cube is {1e3 * miss:.0f} mm from its place.")
    except So101Error as error:
        if isinstance(error, BadInputError) or error.code == Code.INTERNAL_ERROR:
            raise
        code, message = error.code, str(error)
    return Report(code, message, clock.now() - started, ("policy",), attempts=1)
