"""The arm for a caller that runs its own loop, in LeRobot's names and units.

The Gymnasium environment and LeRobot's plugin are two. Their goals pass the guard as a policy's do.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from so101.session.base import Session
from so101_act.loaded_policy import Size
from so101_act.policy import Observation
from so101_act.rollout.cameras import CameraInput
from so101_act.rollout.observations import DAMAGED, ObservationDecoder, Sensors
from so101_act.rollout.preflight import Agreement
from so101_act.rollout.runner import RolloutPorts
from so101_core.errors import BadInputError, BusLostError, StaleCameraError
from so101_core.frames import Array
from so101_core.job import CAMERA_TIMEOUT, POLL_PERIOD
from so101_core.joints import JOINTS
from so101_data.units import Units, from_ticks, to_ticks
from so101_hardware.driver.driver import steering_period

_PATIENCE = 2 * CAMERA_TIMEOUT  # s; a camera that has just been opened takes a while


class RemoteControl:
    def __init__(self, ports: RolloutPorts, sensors: Sensors) -> None:
        self.ports, self._sensors, self.units = ports, sensors, sensors.agreement.units
        self.period = steering_period(sensors.agreement.fps)
        sizes = {name: camera.size for name, camera in sensors.agreement.cameras.items()}
        self._decoder = ObservationDecoder(sizes, "")

    def observe(self) -> Observation:
        """The joints, and each camera's newest picture. It waits out a brief gap in either."""
        clock = self.ports.clock
        end = clock.now() + _PATIENCE
        while True:
            try:
                if (observation := self._decoder.decode(self._sensors.read())) is None:
                    raise StaleCameraError(*DAMAGED)
                return observation
            except (BusLostError, StaleCameraError):
                if clock.now() > end:
                    raise
            clock.sleep(POLL_PERIOD)

    def goals(self) -> Array:
        """As last written to the servos."""
        cycle = self.ports.servos.cycle()
        return from_ticks(cycle.goals, cycle.calibration, self.units)

    def steer(self, goals: Array) -> Array:
        """For the next `period`. Returns the goals as far as the joints' ranges allow."""
        if np.shape(goals) != (len(JOINTS),) or not np.isfinite(goals).all():
            raise BadInputError(
                f"The action is {np.asarray(goals).tolist()!r:.120}.",
                f"Give six finite numbers: {', '.join(JOINTS)}.",
            )
        calibration = self.ports.servos.cycle().calibration
        ticks = to_ticks(goals, calibration, self.units).clip(*calibration.ends)
        self.ports.servos.steer_by_policy(ticks, self.period)
        return from_ticks(ticks, calibration, self.units)


@contextmanager
def remote_control(
    session: Session, sizes: Mapping[str, Size], units: Units, fps: int
) -> Iterator[RemoteControl]:
    """The cameras open before the arm is taken. Afterwards it holds its pose."""
    session.require_cameras(list(sizes))
    cameras = {name: CameraInput(name, size) for name, size in sizes.items()}
    with session.rolling_out() as ports, ports.watching(sizes) as buffers:
        agreement = Agreement(units, fps, cameras, [])
        yield RemoteControl(ports, Sensors(ports.clock, ports.servos, buffers, agreement))
