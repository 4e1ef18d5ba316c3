"""The session on a serial port. Its driver ticks on a thread of its own."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path

from so101.session.base import Session
from so101.target import Target
from so101.terminal import note, terminal_operator
from so101_core.config import Config, load_config
from so101_core.job import WallClock
from so101_core.operator import Operator
from so101_core.ports import Camera, Clock, FrameBuffer
from so101_hardware.bus.link import Link, SerialLink
from so101_hardware.calibration.follower_check import FollowerCheck
from so101_hardware.calibration.identify import Expectation, expectation_from
from so101_hardware.driver.clocks import TickingClock, ticking
from so101_hardware.driver.driver import Driver


class PortSession(Session):
    def __init__(self, port: Path, target: Target) -> None:
        super().__init__()
        self.name, self.config = str(port), load_config(target.config)
        self.time, self.operator = WallClock(), terminal_operator()
        self.expectation = of_real_arm(
            expectation_from(target.calibration), self.config, self.operator, target.follower
        )
        self._follower = target.follower
        self._ticker: TickingClock | None = None

    def attend(self, operator: Operator) -> None:
        super().attend(operator)
        self.reconfigure(self.config)

    def reconfigure(self, config: Config) -> None:
        super().reconfigure(config)
        self.expectation = of_real_arm(self.expectation, config, self.operator, self._follower)

    def link(self) -> Link:
        return SerialLink(self.name, self.config.arm.baud_rate)

    @contextmanager
    def _ticking(self, driver: Driver) -> Iterator[Clock]:
        with ticking(driver) as self._ticker:
            yield self._ticker

    def _open_camera(
        self, name: str, clock: Clock, calibrated: bool
    ) -> AbstractContextManager[Camera]:
        from so101_perception.capture.real_camera import open_camera

        return open_camera(self.config, name, calibrated=calibrated, clock=clock)

    @contextmanager
    def frame_buffers(
        self, sizes: Mapping[str, tuple[int, int]]
    ) -> Iterator[Mapping[str, FrameBuffer]]:
        cameras = {name: self.camera(name, calibrated=False) for name in sizes}
        yield {name: camera for name, camera in cameras.items() if isinstance(camera, FrameBuffer)}

    def require_cameras(self, names: Sequence[str]) -> None:
        for name in names:
            self.camera(name, calibrated=False).next_frame(-math.inf)

    def timing(self) -> dict[str, float]:
        ticker = self._ticker
        return {} if ticker is None else {"longest_gap_ms": round(ticker.longest_gap * 1e3, 1)}


def of_real_arm(
    expectation: Expectation, config: Config, operator: Operator | None, follower: bool
) -> Expectation:
    """It may be a leader, and the configuration may be only the defaults."""
    vet = FollowerCheck(lambda text: note(f"so101: warning: {text}"), operator, follower)
    return replace(expectation, whole_config=config != load_config(), vet=vet)
