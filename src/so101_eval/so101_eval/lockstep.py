"""The direct wiring on the twin: one process, repeatable by seed."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from so101.jobs.pick import overview_of, pick_place
from so101_act.rollout.judging import CameraJudge
from so101_act.rollout.request import RolloutRequest
from so101_core.config import Config, load_config
from so101_core.errors import CancelledError
from so101_core.job import JobClock
from so101_eval.episode import Setup, keep_track, record
from so101_eval.policy_episode import policy_request, report_of
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.identify import Expectation
from so101_hardware.driver.clocks import DrivingClock
from so101_hardware.driver.direct_arm import DirectArm
from so101_hardware.driver.driver import Driver
from so101_perception.scene.survey import survey
from so101_pick_place.report import Report
from so101_sim.direct import COMPUTE_COSTS, TwinCamera, TwinClock
from so101_sim.judge import REST_TIME, TIME_LIMIT
from so101_sim.servos.wire import MemoryLink
from so101_sim.twin import Twin
from so101_sim.world.rig import as_told

if TYPE_CHECKING:
    from so101_act.rollout.runner import RolloutPorts


class _LimitedClock(DrivingClock):
    """Ends a job that outlasts the episode."""

    job: JobClock | None = None
    deadline = float("inf")

    def sleep(self, seconds: float) -> None:
        super().sleep(seconds)
        if self.job is not None and self.now() >= self.deadline:
            self.job.interrupt(CancelledError(f"The episode's {TIME_LIMIT:.0f} s are over."))


class Lockstep:
    """The real driver, perception and controllers, wired to a twin's bus and pixels."""

    def __init__(
        self, twin: Twin, config: Config, fits: Path | None = None, aligning: bool = False
    ) -> None:
        self._config = config = as_told(config, twin.scenario.rig)
        self.twin, self.model = twin, config.arm.nominal
        bus = ServoBus(MemoryLink(twin.bus, twin.advance))
        self.driver = Driver(
            bus, self.model, config, twin.time, Expectation(fits=fits, aligned=not aligning)
        )
        self.clock = _LimitedClock(TwinClock(twin), self.driver, COMPUTE_COSTS)
        self.job = JobClock(self.clock)
        self.arm = DirectArm(self.driver, self.job)

    def pick_place(
        self,
        open_loop: bool = False,
        target: tuple[float, float] | None = None,
        on_phase: Callable[[str], None] = lambda _phase: None,
    ) -> Report:
        self.clock.job, self.clock.deadline = self.job, self.clock.now() + TIME_LIMIT
        wrist = None if open_loop else TwinCamera(self.twin, "wrist", self.job)
        overhead = TwinCamera(self.twin, "overhead", self.job)
        return pick_place(self.driver, self.job, self._config, wrist, overhead, target, on_phase)

    def run_policy(
        self,
        request: RolloutRequest,
        hamper: "Callable[[RolloutPorts], RolloutPorts]" = lambda ports: ports,
    ) -> Report:
        from so101.jobs.policy import twin_ports
        from so101_act.backends.registry import load_policy
        from so101_act.rollout.runner import Runner

        job, loaded = self.job, load_policy(request)
        self.clock.job, self.clock.deadline = job, self.clock.now() + TIME_LIMIT
        ports = hamper(twin_ports(self.twin, self.driver, job))
        runner = Runner(loaded, request, ports, lambda _text: None)
        overview = overview_of(
            self.driver, job, self._config, TwinCamera(self.twin, "overhead", job)
        )
        look = partial(survey, overview, job, need_plate=True)

        def run() -> tuple[str, str]:
            camera = CameraJudge(look, self._config.pick.tolerance, [request.task])
            ending = runner.run()
            judged = camera.judge(runner.trace)
            return judged.conclude(ending), judged.verdict

        return report_of(run, job)


def run_episode(
    setup: Setup,
    seed: int,
    fits: Path | None = None,
    control: Callable[[Lockstep], Report] | None = None,
) -> dict[str, Any]:
    """`fits` is the folder with the rig's alignment. `control` stands in for the setup's own."""
    began = time.perf_counter()
    config = load_config(setup.config_path)
    twin = setup.twin(config, seed)
    try:
        wiring = Lockstep(twin, config, fits)
        if control is not None:
            report = control(wiring)
        elif setup.controller == "act":
            report = wiring.run_policy(policy_request(setup))
        else:
            report = wiring.pick_place(open_loop=setup.controller == "open-loop")
        wiring.clock.sleep(REST_TIME)
        episode = record(twin.scenario, report, twin.verdict(), time.perf_counter() - began)
        return keep_track(setup, episode, twin.track)
    finally:
        twin.close()
