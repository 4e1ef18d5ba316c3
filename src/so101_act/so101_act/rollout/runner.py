"""One run of a policy: the checks, the way to its first pose, and its verdict."""

import tempfile
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from so101_act import shipped
from so101_act.checkpoint import Checkpoint
from so101_act.policy import Observation, Policy
from so101_act.rollout import gentle
from so101_act.rollout.control import DAMAGED, ControlLoop, Senses, Servos
from so101_act.rollout.ensembler import USUAL_COEFFICIENT
from so101_act.rollout.inference import Inference, Reader, ThreadedInference
from so101_act.rollout.preflight import Terms, agree, state_of
from so101_act.rollout.request import RolloutRequest
from so101_act.rollout.termination import TerminationMonitor
from so101_act.rollout.trace import RESULTS, Trace
from so101_act.runtime.tuning import tuned
from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.errors import StaleCameraError
from so101_core.frames import Array
from so101_core.holding import require_empty_jaws
from so101_core.job import CAMERA_TIMEOUT, POLL_PERIOD, wait_for
from so101_core.joints import GRIPPER
from so101_core.paths import PathPlanner
from so101_core.ports import Arm, Clock, FrameBuffer
from so101_data.units import to_ticks
from so101_hardware.calibration.joint_map import JointMap
from so101_hardware.driver.steering import ease_to
from so101_recorder.teleoperation.following import APPROACH_PACE

_SETTLING = 0.3  # s
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class RolloutPorts:
    clock: Clock
    arm: Arm
    servos: Servos
    alignment: Alignment
    watching: Callable[[list[str]], AbstractContextManager[Mapping[str, FrameBuffer]]]
    """Opens the cameras with these names."""
    in_lockstep: Callable[[Policy, Reader], Inference] | None = None
    """For a clock that stands still while anyone thinks."""


class Runner:
    def __init__(
        self,
        checkpoint: Checkpoint,
        request: RolloutRequest,
        config: Config,
        ports: RolloutPorts,
        say: Callable[[str], None],
    ) -> None:
        self._checkpoint, self._request, self._ports, self._say = checkpoint, request, ports, say
        self._config, self.trace = config, Trace(request.task)
        ports.alignment.require_same_rig(config)
        self._paths = PathPlanner(ports.alignment.model(config), ports.alignment.config(config))

    @property
    def gentle(self) -> bool:
        """Whether that was asked for, or the shipped policy has met another arm than its own."""
        return self._request.gentle

    def run(self) -> str:
        """Returns a sentence, or raises. The arm is left holding its pose."""
        ports, cycle = self._ports, self._ports.servos.cycle()
        foreign = self._checkpoint.card.calibration != cycle.calibration.identity
        if self._request.checkpoint is None and foreign:
            self._say(shipped.ELSEWHERE)
            self._request = replace(self._request, gentle=True)
        request = self._request
        terms = agree(self._checkpoint, cycle, request)
        if request.out is not None:
            RESULTS.require_room(request.out)
            request.out.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=request.out).close()
        self._say(f"The servos answer, and the checkpoint loads: {terms.units}, {terms.fps:g} Hz.")
        for warning in terms.warnings:
            self._say(warning)
        if request.task:
            self._say(f"The task {request.task!r} is logged. ACT does not read it.")
        with ports.watching(list(terms.cameras.values())) as viewfinders:
            senses = Senses(ports.clock, ports.servos, viewfinders, terms)
            with closing(self._inference(senses)) as inference:
                return self._steer(senses, inference)

    def save(self) -> None:
        """Call once the arm has been given back, since plotting takes a while."""
        if self._request.out is not None and self.trace.ticks:
            self.trace.save(self._request.out)

    def _inference(self, senses: Senses) -> Inference:
        ports, shape = self._ports, self._checkpoint.architecture
        reader = Reader(shape.cameras, self._request.task)

        def look() -> Observation | None:
            with suppress(StaleCameraError):
                return reader.observation(senses.glance())
            return None

        if (sample := wait_for(ports.clock, look, 2 * CAMERA_TIMEOUT)) is None:
            senses.glance()
            raise StaleCameraError(DAMAGED)
        self._say(f"Pictures come from: {', '.join(senses.terms.cameras.values())}.")
        choice = self._aside(partial(tuned, self._checkpoint, sample, self._request.precision))
        self._say(str(choice))
        return (ports.in_lockstep or ThreadedInference)(choice.policy, reader)

    def _aside(self, work: Callable[[], _Value]) -> _Value:
        """Long work, during which the driver must go on ticking."""
        if self._ports.in_lockstep is not None:
            return work()
        with ThreadPoolExecutor(1) as thread:
            future = thread.submit(work)
            while not future.done():
                self._ports.clock.sleep(POLL_PERIOD)
        return future.result()

    def _steer(self, senses: Senses, inference: Inference) -> str:
        request, ports, terms = self._request, self._ports, senses.terms
        card, shape = self._checkpoint.card, self._checkpoint.architecture
        if card.start is not None and not request.gentle:
            require_empty_jaws(ports.arm, ports.clock, self._config)
            self._say("The arm goes slowly to where the demonstrations began.")
            start = self._angles(terms, card.start)
            clear = self._paths.nearest_clear(start)
            ports.arm.follow(self._paths.free_move(ports.arm.joints(), clear, APPROACH_PACE))
            ports.arm.grip(float(start[GRIPPER]))
            ports.clock.sleep(_SETTLING)
            if (clear != start[:GRIPPER]).any():
                servos = ports.servos
                ticks = to_ticks(card.start, servos.cycle().calibration, terms.units)
                ease_to(ticks, servos.steer_by_policy, servos.cycle, ports.clock)
        self._say("The policy has the arm.")
        stored, cycle = shape.temporal_ensemble_coeff, ports.servos.cycle()
        coefficient = USUAL_COEFFICIENT if stored is None else stored
        play = min(shape.n_action_steps, shape.chunk_size - 1)
        control = ControlLoop(
            senses, inference, coefficient if request.ensemble else None, play, self.trace
        )
        if request.gentle:
            load = self._paths.model.gravity_torque(ports.arm.joints())
            leash = gentle.Gentle(cycle, terms, load)
            control.run(min(request.seconds, gentle.SECONDS), lambda *_: False, leash.limit)
            return leash.verdict(self.trace)
        conduct = TerminationMonitor(card, 0.0, state_of(cycle, terms.units))
        finished = control.run(request.seconds, conduct.finished)
        conduct.require_grasp()
        ending = "is back where it began" if finished else f"has had its {request.seconds:g} s"
        return f"The policy {ending}, and the arm holds. {self.trace.limits}".strip()

    def _angles(self, terms: Terms, values: Array | list[float]) -> Array:
        calibration, model = (
            self._ports.servos.cycle().calibration,
            self._config.arm.nominal,
        )
        angles = JointMap(calibration, model).angles(to_ticks(values, calibration, terms.units))
        corrected = angles + self._ports.alignment.joint_correction(model, angles)
        return corrected.clip(self._paths.model.lower, self._paths.model.upper)
