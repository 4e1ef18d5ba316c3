"""A soft arm for as long as a session's own driver runs."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from so101.session.base import Session
from so101_core.errors import BadInputError
from so101_core.moves import way_home
from so101_core.operator import OperatorRequest
from so101_hardware.driver import softness
from so101_hardware.driver.direct_arm import DirectArm
from so101_hardware.driver.driver import PERIOD
from so101_hardware.driver.power import is_torque_off

_SETTLING = 0.8  # s for the arm to come to rest, since a moving one cannot be made soft


def soften(
    session: Session, mode: str, seconds: float | None, say: Callable[[str], None]
) -> dict[str, Any]:
    if mode == "stiff":
        raise BadInputError("--off is for a running graph.", "Leave out --port and --sim.")
    if session.operator is None and seconds is None:
        raise BadInputError("There is no terminal to end it from.", "Give --seconds N.")
    with session.bus() as bus:
        torque_off = is_torque_off(bus)
    with session.driving() as (driver, job):
        arm = DirectArm(driver, job)
        if torque_off:
            arm.follow(way_home(driver.workcell.paths, arm.joints()))
        job.sleep(_SETTLING)
        path = [arm.joints()[:5]]
        driver.soften(
            (softness.guiding if mode == "guide" else softness.spring)(session.config.arm)
        )
        farthest = 0.0

        def watch() -> None:
            nonlocal farthest
            job.sleep(2 * PERIOD)
            path[1:] = [arm.joints()[:5]]
            farthest = max(farthest, float(np.abs(path[1] - path[0]).max()))

        with suppress(KeyboardInterrupt):
            if seconds is None and session.operator is not None:
                session.operator.do(
                    OperatorRequest("push_arm", "The arm is soft. Move it by hand."), watch
                )
            else:
                say(f"The arm is soft for {seconds:g} s.")
                end = job.now() + (seconds or 0)
                while job.now() < end:
                    watch()
    moved = float(np.abs(path[-1] - path[0]).max())
    return {
        "joints": path[-1].round(4).tolist(),
        "farthest_rad": round(farthest, 4),
        "moved_rad": round(moved, 4),
        "message": f"A joint gave up to {math.degrees(farthest):.0f} deg. The arm is stiff again, "
        f"and holds {math.degrees(moved):.0f} deg from where it began.",
    }
