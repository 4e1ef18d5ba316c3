"""What every session offers, and how it is done with a driver in this process.

A port and a twin supply the bus, the time and the cameras. A graph also hands the jobs that its
nodes can do to them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from so101.session.clocks import CurrentClock, WatchedClock
from so101_core.alignment import stored_alignment
from so101_core.config import Config, Role
from so101_core.errors import STOPPED, BadInputError, CancelledError, So101Error, StoppedError
from so101_core.frames import Array
from so101_core.job import JobClock
from so101_core.moves import way_home
from so101_core.operator import Operator
from so101_core.ports import Arm, Camera, Clock, FrameBuffer, SceneSource
from so101_core.workcell import Workcell
from so101_hardware.bus.link import Link, SerialLink
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.identify import Expectation
from so101_hardware.calibration.joint_map import SERVO_IDS, JointMap, read_calibration
from so101_hardware.driver import stop_line
from so101_hardware.driver.direct_arm import DirectArm, stiff_afterwards
from so101_hardware.driver.driver import PERIOD, Driver

if TYPE_CHECKING:
    from so101.jobs.pick_request import PickRequest
    from so101_act.rollout.request import RolloutRequest
    from so101_act.rollout.runner import RolloutPorts
    from so101_data.spec import Spec
    from so101_data.writer import DatasetWriter
    from so101_diagnostics.doctor.diagnosis import Diagnosis
    from so101_perception.capture.candidates import CameraCandidate
    from so101_pick_place.ports import PickPorts
    from so101_pick_place.report import Report
    from so101_recorder.plan import RecordingPlan, Tally
    from so101_recorder.scripted.recorder import RecorderPorts

SETTLING = 0.3  # s after the torque comes on; an overload alarm clears once the servo backs off

Say = Callable[[str], None]
_Session = TypeVar("_Session", bound="Session")


@dataclass(frozen=True)
class Claim:
    """The arm, for one job."""

    arm: Arm
    clock: JobClock
    workcell: Workcell


class Session(ABC):
    """Closing it leaves the arm as it is: holding its pose, or parked."""

    name: str
    config: Config
    """As the user wrote it. `workcell` has it with the alignment applied."""
    time: Clock
    """Nothing interrupts this clock, and it keeps no driver ticking."""
    operator: Operator | None
    expectation: Expectation
    simulated = False
    hears_stop = True
    """Whether its jobs listen for `so101 stop` themselves."""

    def __init__(self) -> None:
        self.has_driven = False
        """Whether it has had the torque on."""
        self._resources = ExitStack()
        self._cameras: dict[str, tuple[Camera, bool, ExitStack]] = {}
        self._driver: tuple[Driver, Clock] | None = None
        self._job: JobClock | None = None
        self._watches: list[Callable[[], object]] = []
        self._listening = False
        self._unheard_stop = False

    def __enter__(self: _Session) -> _Session:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    # What each kind of target supplies.

    @abstractmethod
    def link(self) -> Link:
        """A new connection to the servos."""

    @abstractmethod
    def _ticking(self, driver: Driver) -> AbstractContextManager[Clock]:
        """Keeps the driver at its rate while anyone waits on the clock."""

    @abstractmethod
    def _open_camera(
        self, name: str, clock: Clock, calibrated: bool
    ) -> AbstractContextManager[Camera]: ...

    @abstractmethod
    def frame_buffers(
        self, sizes: Mapping[str, tuple[int, int]]
    ) -> AbstractContextManager[Mapping[str, FrameBuffer]]:
        """These cameras' recent frames. Each size is what its pictures will be scaled to."""

    def leader_link(self, port: Path | None) -> Link:
        if port is None:
            raise BadInputError("Give both arms, as --port PATH --leader PATH; or --sim.")
        return SerialLink(str(port), self.config.arm.baud_rate)

    def attend(self, operator: Operator) -> None:
        """Someone else than the terminal's user is to be asked."""
        self.operator = operator

    def reconfigure(self, config: Config) -> None:
        """Between two jobs. The cameras are closed, and open anew when they are next asked for."""
        self.config = config
        while self._cameras:
            self._cameras.popitem()[1][2].close()

    def camera_candidates(self, devices: Sequence[str]) -> Sequence["CameraCandidate"]:
        """These cameras, or all that are plugged in, whatever the configuration says."""
        from so101_perception.capture.candidates import plugged_in

        return plugged_in(devices)

    def begin_episode(self) -> None:  # noqa: B027
        """Tells a twin's judge."""

    def verdict(self) -> dict[str, Any] | None:
        """The judge's, on a twin. It is for reports, and never for a controller."""
        return None

    def timing(self) -> dict[str, float]:
        """For a command's result: how steadily the driver ran, where that can vary."""
        return {}

    # Jobs, and how they are interrupted.

    @contextmanager
    def job(self, clock: Clock | None = None) -> Iterator[JobClock]:
        """A clock that `stop` and `so101 stop` interrupt."""
        clock = clock or (self._driver[1] if self._driver else self.time)
        job, outer = JobClock(WatchedClock(clock, self._watch)), self._job
        with self._listen(self.hears_stop):
            self._job = job
            try:
                yield job
            finally:
                self._job = outer

    @contextmanager
    def watched(self, watch: Callable[[], object]) -> Iterator[None]:
        """Jobs in this block call `watch` as time passes, and end with what it raises."""
        self._watches.append(watch)
        try:
            yield
        finally:
            self._watches.remove(watch)

    def stop(self) -> None:
        """From any thread: end the job that runs. The arm holds its pose."""
        if (job := self._job) is not None:
            job.interrupt(_stopped())

    def require_not_stopped(self) -> None:
        """Raises, once, if `so101 stop` was run between two jobs."""
        if self._unheard_stop:
            self._unheard_stop = False
            raise _stopped()

    def _watch(self) -> None:
        for watch in self._watches:
            watch()

    @contextmanager
    def _listen(self, wanted: bool) -> Iterator[None]:
        def heard() -> None:
            self._unheard_stop = self._job is None
            self.stop()

        if self._listening or not wanted:
            yield
            return
        self._listening = True
        try:
            with stop_line.listening(self.name, heard):
                yield
        finally:
            self._listening = False

    # The cameras.

    def camera(self, name: str, calibrated: bool = True) -> Camera:
        """Pictures as the camera delivers them. It stays open until the session ends.

        Unless it is to be `calibrated`, its lens may be a guess.
        """
        self.config.cameras.named(name)
        if name in self._cameras:
            camera, has_lens, opened = self._cameras[name]
            if has_lens or not calibrated:
                return camera
            del self._cameras[name]
            opened.close()
        opened = self._resources.enter_context(ExitStack())
        clock = CurrentClock(lambda: self._job or self.time)
        camera = opened.enter_context(self._open_camera(name, clock, calibrated))
        self._cameras[name] = camera, calibrated, opened
        return camera

    def require_cameras(self, names: Sequence[str]) -> None:
        """Raises unless each is there. Call it before taking the arm."""
        for name in names:
            self.config.cameras.named(name)

    def scenes(self, workcell: Workcell, clock: Clock) -> AbstractContextManager[SceneSource]:
        """What the fixed camera sees on the table."""
        from so101.jobs.pick import scene_source

        return nullcontext(scene_source(self, workcell, clock))

    # The arm.

    @contextmanager
    def bus(self) -> Iterator[ServoBus]:
        with closing(ServoBus(self.link())) as bus:
            yield bus

    def workcell(self) -> Workcell:
        """It leaves the arm untouched."""
        if self._driver is not None:
            return self._driver[0].workcell
        with self.bus() as bus:
            identity = self.expectation.in_use(read_calibration(bus)).identity
        return Workcell(self.config, stored_alignment(self.expectation.fits, identity))

    @contextmanager
    def held(self) -> Iterator[None]:
        """For a series of jobs: one driver runs throughout, and hears `so101 stop` in between."""
        with self._listen(self.hears_stop), self._own_driver(self.expectation):
            yield

    @property
    def driver(self) -> tuple[Driver, Clock]:
        """The one that runs in this process now, and the clock that keeps it ticking."""
        assert self._driver is not None
        return self._driver

    @contextmanager
    def driving(
        self, *, aligned: bool = True, with_dynamics: bool = True
    ) -> Iterator[tuple[Driver, JobClock]]:
        """A job with the driver itself. Afterwards the arm holds its pose, unless it has parked.

        The arguments leave out what is to be measured anew, unless a driver is held already.
        """
        with ExitStack() as stack:
            if fresh := self._driver is None:
                expectation = replace(
                    self.expectation, aligned=aligned, with_dynamics=with_dynamics
                )
                stack.enter_context(self._own_driver(expectation))
            driver, clock = self.driver
            job = stack.enter_context(self.job())
            stack.enter_context(stiff_afterwards(driver, clock))
            driver.arm.untold_collision()  # It is not this job's.
            try:
                if fresh:
                    job.sleep(SETTLING)
                yield driver, job
            except BaseException as error:
                driver.halt(
                    error if isinstance(error, So101Error) else CancelledError("Interrupted.")
                )
                if isinstance(error, KeyboardInterrupt):
                    driver.stop(CancelledError("Interrupted. The arm holds its pose."))
                raise
            finally:
                while driver.parking:  # to rest, if a servo has grown hot
                    job.sleep(PERIOD)

    @contextmanager
    def _own_driver(self, expectation: Expectation) -> Iterator[None]:
        with self.bus() as bus:
            driver = Driver(bus, self.config.arm.nominal, self.config, self.time.now(), expectation)
            self.has_driven = True
            with closing(driver), self._ticking(driver) as clock:
                self._driver = driver, clock
                try:
                    yield
                finally:
                    self._driver = None

    @contextmanager
    def claim(self) -> Iterator[Claim]:
        """A job with the Arm port. A parked arm wakes where it lies."""
        with self.driving() as (driver, job):
            arm = DirectArm(driver, job)
            if driver.parked:
                arm.wake()
            yield Claim(arm, job, driver.workcell)

    def joints(self) -> Array:
        """The six measured angles, also beside a job. It leaves the arm untouched."""
        if self._driver is None:
            return self._joints_off_the_bus()
        driver, _ = self._driver
        if driver.fault is not None:
            raise driver.fault
        return driver.joints()

    def _joints_off_the_bus(self) -> Array:
        workcell = self.workcell()
        with self.bus() as bus:
            joint_map = JointMap(read_calibration(bus), self.config.arm.nominal)
            ticks = [reading.position for reading in bus.readings(SERVO_IDS).values()]
        return np.asarray(
            joint_map.angles(np.array(ticks)) + np.append(workcell.alignment.zeros, 0)
        )

    def home(self) -> None:
        with self.claim() as claim:
            claim.arm.follow(way_home(claim.workcell.paths, claim.arm.joints()))

    def park(self) -> None:
        with self.driving() as (driver, job):
            DirectArm(driver, job).park()

    # The ports of the larger jobs. They are imported late, to keep a plain move quick to start.

    def picking(
        self, roles: Collection[Role], open_loop: bool = False
    ) -> AbstractContextManager["PickPorts"]:
        """A job with a pick's ports. The cameras with these roles open before the arm is taken."""
        from so101.jobs.pick import own_pick_ports

        return own_pick_ports(self, roles, open_loop)

    @contextmanager
    def rolling_out(self) -> Iterator["RolloutPorts"]:
        """A job with a policy's ports."""
        from so101_act.rollout.runner import RolloutPorts

        with self.driving() as (driver, job):
            yield RolloutPorts(
                job, DirectArm(driver, job), driver, driver.workcell, self.frame_buffers
            )

    @contextmanager
    def writing(
        self, folder: Path, spec: "Spec"
    ) -> Iterator[tuple["DatasetWriter", Callable[..., Any]]]:
        """A dataset, and what runs each call that feeds it, so that no disk holds the driver up."""
        from so101_data.writer import DatasetWriter

        with DatasetWriter(folder, spec) as writer, ThreadPoolExecutor(1, "sampler") as feeder:
            yield writer, feeder.submit

    def attend_recording(
        self, earlier: int, tally: "Tally", figures: dict[str, Any]
    ) -> Callable[["RecorderPorts"], "RecorderPorts"]:
        """Adds a simulated operator to a recording that has so many `earlier` episodes."""
        return lambda ports: ports

    # The jobs that a graph hands to its nodes.

    def pick_place(self, request: "PickRequest", on_phase: Say = lambda _phase: None) -> "Report":
        from so101.jobs.pick import pick_place

        return pick_place(self, request, on_phase)

    def record(
        self, plan: "RecordingPlan", tally: "Tally", figures: dict[str, Any], say: Say, ask: Say
    ) -> None:
        from so101.jobs.recording import record

        record(self, plan, tally, figures, say, ask)

    def run_policy(
        self, request: "RolloutRequest", figures: dict[str, Any], say: Say, by_twin: bool = True
    ) -> str:
        """`figures` is filled however it ends. Without `by_twin`, only the fixed camera judges."""
        from so101.jobs.policy import run_policy

        return run_policy(self, request, figures, say, by_twin)

    def diagnose(self, on_step: Say, ask: bool = True) -> "Diagnosis":
        """Without `ask`, the checks that need a person are left out."""
        from so101.jobs.doctor import diagnose

        return diagnose(self, self.operator if ask else None, on_step)

    def soften(self, mode: str, seconds: float | None, say: Say) -> dict[str, Any]:
        """`mode` is spring, guide, or stiff to end either."""
        from so101.jobs.soft import soften

        return soften(self, mode, seconds, say)


def _stopped() -> StoppedError:
    return StoppedError(STOPPED)
