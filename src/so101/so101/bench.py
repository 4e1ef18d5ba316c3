"""One arm in this process, on a serial port or a twin, for the verbs that work without ROS."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from so101.terminal import note, terminal_operator
from so101_core.config import Config, load_config
from so101_core.errors import CancelledError, StoppedError
from so101_core.job import JobClock, WallClock
from so101_core.kinematics import ArmModel
from so101_core.operator import Operator
from so101_core.ports import Camera, Clock, Work
from so101_core.scratch import scratch_folder
from so101_hardware.bus.link import Link, SerialLink
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.follower_check import FollowerCheck
from so101_hardware.calibration.identify import Expectation, expectation_from
from so101_hardware.calibration.store import CalibrationStore
from so101_hardware.driver import stop_line
from so101_hardware.driver.clocks import DrivingClock, TickingClock, ticking
from so101_hardware.driver.direct_arm import stiff_afterwards
from so101_hardware.driver.driver import PERIOD, Driver

if TYPE_CHECKING:
    from so101_sim.people.recording_operator import RecordingOperator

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
    owner: Operator | None
    open_camera: Callable[[str, Clock, bool], AbstractContextManager[Camera]]
    """Takes the camera's name, the clock to wait on, and whether its lens must be known."""
    costs: dict[Work, float] = field(default_factory=dict)
    attendant: "RecordingOperator | None" = None
    """On a twin, who plays the owner of a recording."""

    def __post_init__(self) -> None:
        self._current = _CurrentClock(self.time)
        self._ticker: TickingClock | None = None

    @property
    def model(self) -> ArmModel:
        return self.config.arm.nominal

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
            with (
                closing(driver),
                self._ticking(driver) as clock,
                self.job(clock) as job,
                stiff_afterwards(driver, clock),
            ):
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

    def timing(self) -> dict[str, float]:
        """For a verb's result: on a port, how steadily the driver ran."""
        ticker = self._ticker
        return {} if ticker is None else {"longest_gap_ms": round(ticker.longest_gap * 1e3, 1)}

    @contextmanager
    def _ticking(self, driver: Driver) -> Iterator[Clock]:
        if self.attendant is not None:
            yield DrivingClock(self.time, driver, self.costs)
        else:
            with ticking(driver) as self._ticker:
                yield self._ticker


def real_bench(
    port: Path, config: Config, calibration: Path | None, follower: bool = False
) -> Bench:
    def open_camera(name: str, clock: Clock, calibrated: bool) -> AbstractContextManager[Camera]:
        from so101_perception.capture import real_camera

        return real_camera.open_camera(config, name, calibrated=calibrated, clock=clock)

    connect = partial(SerialLink, str(port), config.arm.baud_rate)
    owner = terminal_operator()
    expectation = replace(
        expectation_from(calibration),
        whole_config=config != load_config(),
        vet=FollowerCheck(lambda text: note(f"so101: warning: {text}"), owner, follower),
    )
    files = expectation, expectation.store or CalibrationStore()
    return Bench(str(port), config, connect, WallClock(), *files, owner, open_camera)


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
    from so101_sim.direct import COMPUTE_COSTS, EagerCamera, TwinClock
    from so101_sim.faults.injection import Faults
    from so101_sim.folders import twin_fits
    from so101_sim.people.operator import SimulatedOperator
    from so101_sim.people.recording_operator import RecordingOperator
    from so101_sim.servos.wire import MemoryLink
    from so101_sim.twin import Twin
    from so101_sim.world.profiles import profile_named
    from so101_sim.world.scenario import draw_scenario

    named = expectation_from(calibration).calibration if calibration else None
    twin = Twin(config, draw_scenario(config, profile_named(profile), seed, rig_seed))
    with closing(twin), scratch_folder() as folder:
        injected, store = Faults(twin), CalibrationStore(folder)
        injected.set(faults)
        yield Bench(
            "the twin",
            twin.config,
            partial(MemoryLink, twin.bus, twin.advance),
            TwinClock(twin),
            Expectation(named, store, twin_fits(profile, seed, rig_seed)),
            store,
            SimulatedOperator(twin, injected, twin.arm),
            lambda name, clock, _calibrated: closing(EagerCamera(twin, name, clock)),
            COMPUTE_COSTS,
            RecordingOperator(twin, profile_named(profile)),
        )
