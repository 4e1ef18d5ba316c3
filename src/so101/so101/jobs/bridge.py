"""Serves a session to LeRobot's plugin, which has started this process."""

import math
import time
from collections.abc import Callable, Mapping
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from so101.jobs.remote_control import RemoteControl, remote_control
from so101.session.base import Session
from so101_act.loaded_policy import Size
from so101_core import messages
from so101_core.errors import BadInputError, So101Error
from so101_core.frames import Array
from so101_core.joints import GRIPPER
from so101_core.limits import LimitLog
from so101_data.layout import JOINT_NAMES
from so101_data.units import Units
from so101_hardware.driver.steering import CLOSING_SPEED

_POLL = 0.02  # wall s; bounds how late a stop is noticed while LeRobot is silent
_PAUSE = 1.0  # wall s without an action, after which the next may be anywhere
_LEAP = 10.0  # degrees or percent; a first goal that is nearer needs no easing
_REPORT_PERIOD = 5.0  # s between two remarks on the guard


def serve(
    session: Session,
    link: Connection,
    sizes: Mapping[str, Size],
    units: Units,
    fps: int,
    say: Callable[[str], None],
) -> LimitLog:
    """Until LeRobot disconnects or goes. The arm then holds, unless it is told to park."""
    limits, description = LimitLog(), {"joints": JOINT_NAMES, "views": list(sizes)}
    try:
        while (request := messages.receive(link)[0]).get("do") == "describe":
            messages.send(link, description)
        if request.get("do") == "connect":
            with session.held():
                with remote_control(session, sizes, units, fps) as control:
                    request = _Loop(control, link, fps, limits, say).run(description)
                if request.get("park"):
                    session.park()
        messages.send(link, {})
    except ConnectionError:
        pass
    except So101Error as error:
        messages.send(link, {"error": str(error)})
        raise
    return limits


class _Loop:
    def __init__(
        self,
        control: RemoteControl,
        link: Connection,
        fps: int,
        limits: LimitLog,
        say: Callable[[str], None],
    ) -> None:
        self._control, self._link, self._limits, self._say = control, link, limits, say
        self._clock, self._frame = control.ports.clock, 1 / fps
        self._acted = self._heard = self._said = -math.inf
        self._gap, self._caught_up = np.zeros(len(JOINT_NAMES)), time.monotonic()

    def run(self, description: Mapping[str, Any]) -> dict[str, Any]:
        """Returns the request that has ended it."""
        self._control.observe()
        messages.send(self._link, {})
        while True:
            while not self._link.poll(_POLL):
                self._clock.sleep(0)  # A stop or a fault raises here.
            request, _ = messages.receive(self._link)
            if request.get("do") == "observe":
                seen = self._control.observe()
                messages.send(self._link, _named(seen.state), seen.pictures)
            elif request.get("do") == "act":
                messages.send(self._link, _named(self._act(request["joints"])))
                self._pass_time()
            elif request.get("do") == "describe":
                messages.send(self._link, description)
            else:
                return request

    def _act(self, named: dict[str, float]) -> Array:
        """A joint that is not named keeps its goal. A far first goal is approached slowly."""
        control, now = self._control, self._clock.now()
        if unknown := named.keys() - set(JOINT_NAMES):
            raise BadInputError(f"The arm has no joint {min(unknown)!r:.60}.", "Name an SO-101's.")
        present = control.goals()
        wanted = np.array(
            [named.get(n, goal) for n, goal in zip(JOINT_NAMES, present, strict=True)]
        )
        if time.monotonic() - self._heard > _PAUSE:  # A twin's time stands still meanwhile.
            self._gap = (present - wanted) * (np.abs(present - wanted)[:GRIPPER].max() > _LEAP)
        step = math.degrees(CLOSING_SPEED) * min(now - self._acted, self._frame)
        self._gap -= self._gap.clip(-step, step)
        self._acted, self._heard = now, time.monotonic()
        sent, limit = control.steer(wanted + self._gap), control.ports.servos.cycle().limit
        self._limits.add(limit, self._frame)
        if limit.holds and now - self._said > _REPORT_PERIOD:
            self._said = now
            self._say(f"so101: The arm is {limit.phrase}.")
        return np.append(present[:GRIPPER], sent[GRIPPER]) if limit.holds else sent

    def _pass_time(self) -> None:
        """A twin's time follows the wall's, but by no more than a frame for each action."""
        now = time.monotonic()
        step = min(now - self._caught_up, self._frame) if self._control.ports.lockstep else 0.0
        self._caught_up = max(self._caught_up + step, now - self._frame)
        self._clock.sleep(step)


def _named(values: Array) -> dict[str, Any]:
    return {"joints": dict(zip(JOINT_NAMES, values.tolist(), strict=True))}
