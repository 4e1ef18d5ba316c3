"""One arm in this process, on a serial port or a twin, for the verbs that work without ROS."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from so101_bringup.terminal import terminal_owner
from so101_core.config import Config
from so101_core.errors import CancelledError, StoppedError
from so101_core.job import JobClock, WallClock
from so101_core.kinematics import ArmModel, load_model
from so101_core.owner import Owner
from so101_core.ports import Camera, Clock, Work
from so101_hardware import stop_line
from so101_hardware.bus import ServoBus
from so101_hardware.calibration_store import CalibrationStore
from so101_hardware.direct import DrivingClock
from so101_hardware.driver import PERIOD, Driver
from so101_hardware.identify import Expectation, expectation_from
from so101_hardware.link import Link, SerialLink

if TYPE_CHECKING:
    from so101_sim.attendant import Attendant

_SETTLING = 0.3


@dataclass
class _CurrentClock:
    clock: Clock

    def now(self) -> float:
        return self.clock.now()

    def sleep(self, seconds: float) -> None:
        self.clock.sleep(seconds)

    def spent(self, work: Work) -> None:
        self.clock.spent(work)


@dataclass
class Bench:
    name: str
    config: Config
    connect: Callable[[], Link]
    time: Clock
    """Nothing interrupts this clock."""
    expectation: Expectation
    store: CalibrationStore
    owner: Owner | None
    open_camera: Callable[[str, Clock, bool], AbstractContextManager[Camera]]
    """Takes the camera's name, the clock to wait on, and whether its lens must be known."""
    costs: dict[Work, float] = field(default_factory=dict)
    attendant: "Attendant | None" = None
    """On a twin, who plays the owner of a recording."""

    def __post_init__(self) -> None:
        self._current = _CurrentClock(self.time)

    @property
    def model(self) -> ArmModel:
        return load_model(self.config.arm.model)

    def camera(self, name: str, calibrated: bool = True) -> AbstractContextManager[Camera]:
        """It waits on the clock of the job that runs at the time."""
        return self.open_camera(name, self._current, calibrated)

    def judged(self) -> dict[str, object]:
        """For a verb's result: on a twin, what its judge says. Nothing acts on that."""
        if self.attendant is None:
            return {}
        verdict = self.attendant.twin.verdict()
        return {"judge": {"placed": verdict.placed, "error_mm": verdict.error_mm}}

    @contextmanager
    def job(self, clock: Clock | None = None) -> Iterator[JobClock]:
        """A clock that `so101 stop` interrupts."""
        job = self._current.clock = JobClock(clock or self.time)
        try:
            stop = partial(job.interrupt, StoppedError("The arm was stopped, and holds its pose."))
            with stop_line.listening(self.name, stop):
                yield job
        finally:
            self._current.clock = self.time

    @contextmanager
    def bus(self) -> Iterator[ServoBus]:
        with closing(ServoBus(self.connect())) as bus:
            yield bus

    @contextmanager
    def driving(self) -> Iterator[tuple[Driver, JobClock]]:
        """Afterwards the arm holds its pose, unless it has parked."""
        with self.bus() as bus:
            driver = Driver(bus, self.model, self.config, self.time.now(), self.expectation)
            clock = DrivingClock(self.time, driver, self.costs)
            with closing(driver), self.job(clock) as job:
                try:
                    job.sleep(_SETTLING)  # an overload alarm clears once the servo backs off
                    yield driver, job
                except KeyboardInterrupt:
                    reason = CancelledError("Interrupted. The arm holds its pose.")
                    driver.stop(reason)
                    raise reason from None
                finally:
                    while driver.parking:  # to rest, if a servo has grown hot
                        job.sleep(PERIOD)


def real_bench(port: Path, config: Config, calibration: Path | None) -> Bench:
    def open_camera(name: str, clock: Clock, calibrated: bool) -> AbstractContextManager[Camera]:
        from so101_perception import capture

        return capture.open_camera(config, name, calibrated=calibrated, clock=clock)

    connect = partial(SerialLink, str(port), config.arm.baud_rate)
    expectation = expectation_from(calibration)
    files = expectation, expectation.store or CalibrationStore()
    return Bench(str(port), config, connect, WallClock(), *files, terminal_owner(), open_camera)


@contextmanager
def twin_bench(
    config: Config,
    profile: str,
    seed: int,
    faults: Sequence[str],
    calibration: Path | None = None,
    rig_seed: int | None = None,
) -> Iterator[Bench]:
    """A stand-in plays the owner, and calibrations stay out of the user's history."""
    from so101_bringup.graph_options import twin_fits
    from so101_sim.attendant import Attendant
    from so101_sim.direct import COMPUTE_COSTS, EagerCamera, TwinClock
    from so101_sim.faults import Faults
    from so101_sim.profiles import profile_named
    from so101_sim.scenario import draw_scenario
    from so101_sim.stand_in import StandIn
    from so101_sim.twin import Twin
    from so101_sim.wire import MemoryLink

    named = expectation_from(calibration).calibration if calibration else None
    twin = Twin(config, draw_scenario(config, profile_named(profile), seed, rig_seed))
    with closing(twin), tempfile.TemporaryDirectory(prefix="so101-") as folder:
        injected, store = Faults(twin), CalibrationStore(Path(folder))
        injected.set(faults)
        yield Bench(
            "the twin",
            config,
            partial(MemoryLink, twin.bus, twin.advance),
            TwinClock(twin),
            Expectation(named, store, twin_fits(profile, seed, rig_seed)),
            store,
            StandIn(twin, injected, load_model(config.arm.model)),
            lambda name, clock, _calibrated: closing(EagerCamera(twin, name, clock)),
            COMPUTE_COSTS,
            Attendant(twin, profile_named(profile)),
        )
