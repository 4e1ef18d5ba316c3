"""A twin's session with its driver laid open, for trials that act between any two ticks."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from so101.jobs.pick_request import PickRequest
from so101.session.twin import TwinSession
from so101_core.config import Config
from so101_core.job import JobClock
from so101_eval.play import in_time
from so101_hardware.calibration.identify import Expectation
from so101_hardware.driver.direct_arm import DirectArm
from so101_pick_place.report import Report
from so101_sim.twin import Twin


class DrivenTwin:
    def __init__(
        self, twin: Twin, config: Config, fits: Path | None = None, aligning: bool = False
    ) -> None:
        self.twin, self._open = twin, ExitStack()
        self.session = TwinSession(twin, config, Expectation(fits=fits, aligned=not aligning))
        self.model = self.session.config.arm.nominal
        self._open.enter_context(self.session.held())
        self.driver, self.clock = self.session.driver
        self.job = JobClock(self.clock)
        self.arm = DirectArm(self.driver, self.job)

    def close(self) -> None:
        self._open.close()

    def pick_place(
        self,
        open_loop: bool = False,
        target: tuple[float, float] | None = None,
        on_phase: Callable[[str], None] = lambda _phase: None,
    ) -> Report:
        request = PickRequest(destination=target and (*target, 0.0), open_loop=open_loop)
        with self.session.watched(self.job.check), in_time(self.session):
            return self.session.pick_place(request, on_phase)
