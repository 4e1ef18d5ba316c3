"""What the page's buttons do in the graph, as one more of its clients."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter

from so101.jobs.pick_request import PickRequest, Point
from so101.ros.session import GraphSession
from so101_act.rollout.request import RolloutRequest
from so101_core.errors import BadInputError, So101Error
from so101_core.job import JobClock, wait_for
from so101_core.joints import JOINTS
from so101_diagnostics.doctor.diagnosis import no_finding
from so101_interfaces.srv import LayThing
from so101_perception.things.words import describe
from so101_recorder.plan import RecordingFormat, RecordingPlan, Tally, task_for
from so101_ros import convert
from so101_ros.calls import Service
from so101_web.commands import Inject, Lay, Pick, Record, RunPolicy, Task
from so101_web.dispatcher import JogTargets
from so101_web.jog import Jog
from so101_web.library.folders import Folders
from so101_web.reports import Account, Progress

_TWIN_TIME = 20.0  # s for the twin to answer, also when it runs far slower than real time
_MOST_LAG = 0.05  # rad; a joint that lags more is blocked, and does not merely sag
_HANDING_BACK = 1.0  # s in which a node whose goal was cancelled gives the arm back


class GraphControls:
    def __init__(self, session: GraphSession, folders: Folders, policy: RolloutRequest) -> None:
        self._session, self._folders, self._policy = session, folders, policy
        self._node = node = session.client
        self._faults = Service(node, SetParameters, "twin/set_parameters", "twin")
        self._lay = Service(node, LayThing, "twin/lay", "twin")

    def perform(self, task: Task, job: JobClock, progress: Progress) -> Account:
        self._await_free_arm(job)
        with self._session.watched(job.check):
            if isinstance(task, Pick):
                return self._pick(task)
            if isinstance(task, Record):
                return self._record(task, progress)
            if isinstance(task, RunPolicy):
                return self._run(task, progress)
            if task.do == "doctor":
                return self._doctor(progress)
            self._session.home()
            return Account(message="The arm is home.")

    def jog(self, job: JobClock, targets: JogTargets) -> Account:
        self._await_free_arm(job)
        with self._session.watched(job.check), self._session.claim() as claim:
            # From the measured pose, each jog would let the arm sink by its sag.
            states = self._session.peer.arm.servos
            lags = {servo.name: servo.tracking_error for servo in (states.servos if states else ())}
            lag = np.clip([lags.get(name, 0.0) for name in JOINTS], -_MOST_LAG, _MOST_LAG)
            arm, limits = claim.arm, (claim.workcell.model, claim.workcell.config.arm.speed)
            return Account(message=Jog(arm, claim.clock, *limits, arm.joints() + lag).run(targets))

    def stop(self) -> None:
        self._node.stop()

    def change_twin(self, command: Lay | Inject) -> str:
        if not self._session.simulated:
            raise BadInputError("Only the twin can be changed from here. Use your hands.")
        clock = self._node.wall
        if isinstance(command, Lay):
            request = LayThing.Request(
                thing=command.thing, x=command.position[0], y=command.position[1]
            )
            outcome = self._lay.call(clock, request, _TWIN_TIME).outcome
            convert.raise_unless_success(outcome)
            return str(outcome.message)
        fault = Parameter("faults", value=command.fault).to_parameter_msg()
        request = SetParameters.Request(parameters=[fault])
        result = self._faults.call(clock, request, _TWIN_TIME).results[0]
        if not result.successful:
            raise BadInputError(result.reason)
        return "The twin has the fault. Ask the doctor." if command.fault else "The twin is mended."

    def _await_free_arm(self, job: JobClock) -> None:
        """The page's last job may still hold the claim. If another's does, the driver refuses."""
        peer = self._session.peer

        def free() -> bool | None:
            job.check()
            return not (peer.arm.servos and peer.arm.servos.mover) or None

        wait_for(peer.clock, free, _HANDING_BACK)

    def _pick(self, task: Pick) -> Account:
        what: str | Point | None = task.what.strip() or None
        config = self._session.config
        if isinstance(what, str) and not config.cameras.tag_readers and (at := describe(what).near):
            what = at[0], at[1], 0.0  # No camera can look for it, so it is taken from just there.
        report = self._session.pick_place(PickRequest(what, task.where.strip() or None))
        figures = {"Time": f"{report.duration_s:.1f} s", "Attempts": str(report.attempts)}
        return Account(
            report.code.label,
            report.message,
            [str(setback) for setback in report.setbacks],
            figures=figures if report.attempts else {},
        )

    def _record(self, task: Record, progress: Progress) -> Account:
        what, where, tally = task.what.strip(), task.where.strip(), Tally()
        wanted = RecordingFormat(self._folders.dataset_path(task.name), task_for(what, where))
        plan = RecordingPlan(wanted, task.episodes, what=what, where=where)
        plan = plan if task.move_plate else replace(plan, rest_every=0)

        def say(text: str) -> None:
            progress.say(text)
            progress.done = tally.episodes

        progress.total = task.episodes
        try:
            self._session.record(plan, tally, {}, say, progress.ask)
            noun = "episode" if tally.episodes == 1 else "episodes"
            held = f"{tally.episodes} good {noun}"
            account = Account(message=f"The dataset {wanted.folder.name} holds {held}.")
        except So101Error as error:
            account = Account.of(error)
        if tally.attempts:
            account.figures = {"Attempts": str(tally.attempts), "Kept": str(tally.kept)}
            account.details = [f"Not kept, for {why}: {n}." for why, n in tally.failures.items()]
        return account

    def _run(self, task: RunPolicy, progress: Progress) -> Account:
        request = self._policy
        if task.name:
            from so101_web.library.runs import policy_of

            if (checkpoint := policy_of(self._folders.run(task.name))) is None:
                raise BadInputError(f"{task.name} has no policy yet.", "Let it finish a round.")
            request = RolloutRequest(checkpoint)
        figures: dict[str, Any] = {}
        try:
            sentence = self._session.run_policy(request, figures, progress.say, by_twin=False)
            account = Account(message=sentence)
        except So101Error as error:
            account = Account.of(error)
        if figures.get("ticks"):
            account.verdict = figures["verdict"]
            account.figures = {
                "Steps": f"{figures['ticks']}",
                "Late steps": f"{figures['missed_ticks']}",
                "Inference": f"{figures['median_inference_ms']:.0f} ms",
            }
        return account

    def _doctor(self, progress: Progress) -> Account:
        result = self._session.diagnose(progress.say, ask=False)
        unchecked = [f"Not checked: {text}" for text in result.unchecked]
        if not result.findings:
            return Account(message=no_finding(result.unchecked), details=unchecked)
        names = (f"{f.code} ({f.joint})" if f.joint else f.code for f in result.findings)
        return Account(
            result.findings[0].code,
            f"The doctor found: {', '.join(names)}.",
            unchecked,
            findings=[asdict(found) for found in result.findings],
        )
