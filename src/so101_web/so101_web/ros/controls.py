"""What the page's buttons do in the graph, as one more of its clients."""

from collections.abc import Callable
from functools import partial

import numpy as np
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter

from so101.jobs.pick_request import PickRequest
from so101.ros.session import GraphSession
from so101_act.rollout.request import RolloutRequest
from so101_core.errors import BadInputError
from so101_core.job import JobClock
from so101_core.joints import JOINTS
from so101_diagnostics.doctor.diagnosis import no_finding
from so101_interfaces.srv import LayThing
from so101_ros import convert
from so101_ros.calls import call_service
from so101_ros.claims import DRIVER
from so101_web.commands import Inject, Lay, Start
from so101_web.dispatcher import Account, JogTargets
from so101_web.jog import Jog

_TWIN_TIME = 20.0  # s for the twin to answer, also when it runs far slower than real time
_MOST_LAG = 0.05  # rad; a joint that lags more is blocked, and does not merely sag


class GraphControls:
    def __init__(self, session: GraphSession, policy: RolloutRequest) -> None:
        self._session, self._policy = session, policy
        self._node = node = session.client
        self._faults = node.create_client(SetParameters, "twin/set_parameters")
        self._lay = node.create_client(LayThing, "twin/lay")

    def perform(self, task: Start, job: JobClock, say: Callable[[str], None]) -> Account:
        tasks: dict[str, Callable[[Callable[[str], None]], Account]] = {
            "pick": partial(self._pick, task),
            "home": self._home,
            "policy": self._run,
            "doctor": self._doctor,
        }
        with self._session.watched(job.check):
            return tasks[task.do](say)

    def jog(self, job: JobClock, targets: JogTargets) -> Account:
        with self._session.watched(job.check), self._session.claim() as claim:
            # From the measured pose, each jog would let the arm sink by its sag.
            states = self._session.peer.arm.servos
            lags = {servo.name: servo.tracking_error for servo in (states.servos if states else ())}
            lag = np.clip([lags.get(name, 0.0) for name in JOINTS], -_MOST_LAG, _MOST_LAG)
            arm, limits = claim.arm, (claim.workcell.model, claim.workcell.config.arm.speed)
            return Account(message=Jog(arm, claim.clock, *limits, arm.joints() + lag).run(targets))

    def stop(self) -> None:
        self._node.trigger(DRIVER, "stop")

    def change_twin(self, command: Lay | Inject) -> str:
        if not self._session.simulated:
            raise BadInputError("Only the twin can be changed from here. Use your hands.")
        clock = self._node.wall
        if isinstance(command, Lay):
            request = LayThing.Request(
                thing=command.thing, x=command.position[0], y=command.position[1]
            )
            outcome = call_service(clock, "twin", self._lay, request, _TWIN_TIME).outcome
            convert.raise_unless_success(outcome)
            return str(outcome.message)
        fault = Parameter("faults", value=command.fault).to_parameter_msg()
        request = SetParameters.Request(parameters=[fault])
        result = call_service(clock, "twin", self._faults, request, _TWIN_TIME).results[0]
        if not result.successful:
            raise BadInputError(result.reason)
        return "The twin has the fault. Ask the doctor." if command.fault else "The twin is mended."

    def _pick(self, task: Start, _say: Callable[[str], None]) -> Account:
        report = self._session.pick_place(
            PickRequest(task.what.strip() or None, task.where.strip() or None)
        )
        return Account(report.code.label, report.message, list(map(str, report.setbacks)))

    def _home(self, _say: Callable[[str], None]) -> Account:
        self._session.home()
        return Account(message="The arm is home.")

    def _run(self, say: Callable[[str], None]) -> Account:
        return Account(message=self._session.run_policy(self._policy, {}, say))

    def _doctor(self, say: Callable[[str], None]) -> Account:
        result = self._session.diagnose(say, ask=False)
        texts = [
            f"{found.code}{f' ({found.joint})' if found.joint else ''}: {found.evidence} "
            f"{found.next_step}"
            for found in result.findings
        ]
        unchecked = [f"Not checked: {text}" for text in result.unchecked]
        if not texts:
            return Account(message=no_finding(result.unchecked), details=unchecked)
        return Account(result.findings[0].code, texts[0], texts[1:] + unchecked)
