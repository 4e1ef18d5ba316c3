"""One run of a policy: the checks, the way to its first pose, and how it ended."""

import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from so101_act.loaded_policy import LoadedPolicy
from so101_act.policy import Observation, Policy
from so101_act.rollout import gentle
from so101_act.rollout.cameras import match_cameras
from so101_act.rollout.control import RolloutLoop
from so101_act.rollout.inference import ChargedInference, Inference, ThreadedInference, predict
from so101_act.rollout.observations import DAMAGED, ObservationDecoder, Sensors, Servos
from so101_act.rollout.preflight import Agreement, agree, state_of
from so101_act.rollout.recording import RolloutRecording, Watching
from so101_act.rollout.request import RolloutRequest
from so101_act.rollout.termination import TerminationMonitor
from so101_act.rollout.trace import RESULTS, Trace
from so101_core.errors import StaleCameraError
from so101_core.frames import Array
from so101_core.holding import require_empty_jaws
from so101_core.job import CAMERA_TIMEOUT, POLL_PERIOD, wait_for
from so101_core.joints import GRIPPER
from so101_core.ports import Arm, Clock
from so101_core.workcell import Workcell
from so101_data.notes import Outcome
from so101_data.units import to_ticks
from so101_hardware.calibration.joint_map import JointMap
from so101_hardware.driver.steering import ease_to
from so101_recorder.teleoperation.following import APPROACH_PACE

_SETTLING = 0.3  # s for the arm to come to rest, so that the policy first sees it still
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class RolloutPorts:
    clock: Clock
    arm: Arm
    servos: Servos
    workcell: Workcell
    watching: Watching
    """Opens the cameras with these names, of which there may be none.

    Each size is what the pictures will be scaled to, so a twin need render no more.
    """
    lockstep: bool = False
    """Whether the clock stands still during computation, so that an inference must be charged."""
    link_delay: float = 0.0
    """In lockstep, the seconds by which each chunk comes late, as over a slow network."""


class Runner:
    def __init__(
        self,
        loaded: LoadedPolicy,
        request: RolloutRequest,
        ports: RolloutPorts,
        say: Callable[[str], None],
        watch: Callable[[Array], None] | None = None,
    ) -> None:
        """`watch` gets each goal in radians before the servos do. What it raises ends the run."""
        self._watch = watch
        self._loaded, self._request, self._ports, self._say = loaded, request, ports, say
        self.trace = Trace(request.task)
        tasks = loaded.metadata.tasks
        self._task = request.task or (tasks[0] if len(tasks) == 1 else "")
        self._recording: RolloutRecording | None = None
        self.outcome: Outcome = "failure"
        """For the recording. The caller sets it once a run that has not raised is judged."""
        ports.workcell.require_same_rig()

    @property
    def gentle(self) -> bool:
        """Whether that was asked for, or the shipped policy has met another arm than its own."""
        return self._request.gentle

    def run(self) -> str:
        """Returns a sentence, or raises. The arm is left holding its pose."""
        loaded, ports, cycle = self._loaded, self._ports, self._ports.servos.cycle()
        if loaded.on_another_arm and loaded.metadata.calibration != cycle.calibration.identity:
            self._say(loaded.on_another_arm)
            self._request = replace(self._request, gentle=True)
        request = self._request
        cameras = match_cameras(loaded, request, ports.workcell.config)
        agreement = agree(loaded, cycle, request, cameras)
        if request.out is not None:
            RESULTS.require_room(request.out)
            request.out.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=request.out).close()
        self._say(
            f"The servos answer, and the policy loads: {agreement.units}, {agreement.fps:g} Hz."
        )
        for warning in agreement.warnings:
            self._say(warning)
        with ports.watching(dict(cameras.values())) as frame_buffers:
            sensors = Sensors(ports.clock, ports.servos, frame_buffers, agreement)
            with closing(self._inference(sensors)) as inference:
                if request.dataset or (request.out and cameras):
                    self._recording = RolloutRecording(
                        request, agreement, cycle, ports.watching, ports.lockstep
                    )
                if loaded.metadata.start is not None and not request.gentle:
                    self._go_to_start(agreement, loaded.metadata.start)
                return self._steer(sensors, inference)

    def save(self) -> None:
        """Call once the arm has been given back, since plotting takes a while."""
        if self._recording is not None:
            self._recording.finish(self.outcome, self._say)
        if self._request.out is not None and self.trace.ticks:
            self.trace.save(self._request.out)

    def _inference(self, sensors: Sensors) -> Inference:
        loaded, ports, cameras = self._loaded, self._ports, sensors.agreement.cameras
        decoder = ObservationDecoder({key: size for key, (_, size) in cameras.items()}, self._task)

        def look() -> Observation | None:
            with suppress(StaleCameraError):
                return decoder.decode(sensors.read())
            return None

        if (sample := wait_for(ports.clock, look, 2 * CAMERA_TIMEOUT)) is None:
            sensors.read()
            raise StaleCameraError(*DAMAGED)
        if cameras:
            self._say(f"Pictures come from: {', '.join(name for name, _ in cameras.values())}.")
        policy = self._aside(partial(self._tried_policy, sample))
        if not ports.lockstep:
            return ThreadedInference(policy, decoder)
        return ChargedInference(
            policy,
            decoder,
            ports.clock,
            loaded.cost,
            self._say,
            delay=ports.link_delay,
            lazy=loaded.cameras is None or loaded.skips_pictures,
        )

    def _tried_policy(self, sample: Observation) -> Policy:
        """So a policy that cannot predict at all is found out before anything moves."""
        sample = replace(sample, earlier=(sample,) * self._loaded.history)
        policy = self._loaded.make(sample, self._say)
        predict(policy, sample)
        if (reset := getattr(policy, "reset", None)) is not None:
            reset()
        return policy

    def _aside(self, work: Callable[[], _Value]) -> _Value:
        """Long work, during which the job can still be stopped."""
        if self._ports.lockstep:
            return work()
        thread = ThreadPoolExecutor(1)
        future = thread.submit(work)
        thread.shutdown(wait=False)
        while not future.done():
            self._ports.clock.sleep(POLL_PERIOD)
        return future.result()

    def _go_to_start(self, agreement: Agreement, pose: list[float]) -> None:
        ports, servos, paths = self._ports, self._ports.servos, self._ports.workcell.paths
        require_empty_jaws(ports.arm, ports.clock, ports.workcell.configured)
        self._say("The arm goes slowly to the policy's start pose.")
        ticks = to_ticks(pose, servos.cycle().calibration, agreement.units)
        start = self._angles(ticks)
        clear = paths.nearest_clear(start)
        ports.arm.follow(paths.free_move(ports.arm.joints(), clear, APPROACH_PACE))
        ports.arm.grip(float(start[GRIPPER]))
        ports.clock.sleep(_SETTLING)
        if (clear != start[:GRIPPER]).any():
            ease_to(ticks, servos.steer_by_policy, servos.cycle, ports.clock)

    def _steer(self, sensors: Sensors, inference: Inference) -> str:
        loaded, request, ports = self._loaded, self._request, self._ports
        self._say("The policy has the arm.")
        cycle = ports.servos.cycle()
        control = RolloutLoop(
            sensors, inference, loaded, request.ensemble, self.trace, self._say, request.gentle
        )
        if self._recording is not None:
            self._recording.start(self._task, cycle)
        if request.gentle:
            load = ports.workcell.model.gravity_torque(ports.arm.joints())
            limiter = gentle.GentleLimiter(cycle, sensors.agreement, load)
            seconds = min(request.seconds, gentle.SECONDS)
            control.run(seconds, lambda *_: False, limiter.limit, self._record)
            return limiter.verdict(self.trace)
        monitor = TerminationMonitor(loaded, state_of(cycle, sensors.agreement.units))

        def watched(action: Array) -> Array:
            if self._watch is not None:
                calibration, units = ports.servos.cycle().calibration, sensors.agreement.units
                self._watch(self._angles(to_ticks(action, calibration, units)))
            return action

        finished = control.run(request.seconds, monitor.finished, watched, self._record)
        monitor.require_grasp()
        ending = "is back where it began" if finished else f"has had its {request.seconds:g} s"
        return f"The policy {ending}, and the arm holds. {self.trace.limits}".strip()

    def _record(self) -> None:
        if self._recording is not None:
            self._recording.feed(self._ports.servos.cycle())

    def _angles(self, ticks: Array) -> Array:
        workcell, calibration = self._ports.workcell, self._ports.servos.cycle().calibration
        nominal = workcell.configured.arm.nominal
        angles = JointMap(calibration, nominal).angles(ticks)
        corrected = angles + workcell.alignment.joint_correction(nominal, angles)
        return corrected.clip(workcell.model.lower, workcell.model.upper)
