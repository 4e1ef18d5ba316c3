"""The direct wiring of a dataset to a bench, and of the recorder to both."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from so101.bench import Bench
from so101.jobs.pick import pick_ports
from so101_core.job import JobClock
from so101_core.operator import OperatorRequest
from so101_core.ports import Camera, FrameBuffer
from so101_data.spec import Spec
from so101_data.writer import DatasetWriter
from so101_hardware.calibration.identify import identify
from so101_hardware.driver.direct_arm import DirectArm
from so101_hardware.driver.driver import Driver
from so101_recorder.plan import RecordingFormat, RecordingPlan, Tally
from so101_recorder.sampler import Sampler
from so101_recorder.scripted.recorder import Recorder, RecorderPorts

if TYPE_CHECKING:
    from so101_sim.judge import Verdict
    from so101_sim.people.recording_operator import RecordingOperator


@dataclass(frozen=True)
class Studio:
    writer: DatasetWriter
    spec: Spec
    viewfinders: Mapping[str, FrameBuffer]

    feeder: Executor | None
    """On a port the sampler is fed from here, so that a wait for the disk is not the driver's."""

    def sampler(self, driver: Driver) -> Sampler:
        sampler = Sampler(self.writer, self.spec, self.viewfinders, driver.cycle())

        def feed() -> None:
            if self.feeder is None:
                sampler.feed(driver.cycle())
            else:
                self.feeder.submit(sampler.feed, driver.cycle())

        driver.on_cycle = feed
        return sampler


@contextmanager
def studio(
    bench: Bench, wanted: RecordingFormat, cameras: Mapping[str, Camera]
) -> Iterator[Studio]:
    """Opens the dataset without touching the arm. `cameras` holds at least the wanted ones."""
    with bench.bus() as bus:
        spec = wanted.spec(identify(bus, bench.model, bench.expectation).identity, bench.config)
    with ExitStack() as stack:
        viewfinders: dict[str, FrameBuffer]
        if bench.attendant is None:
            viewfinders = {n: c for n in spec.cameras if isinstance(c := cameras[n], FrameBuffer)}
        else:
            from so101_sim.direct import twin_frame_buffers

            drawn = twin_frame_buffers(bench.attendant.twin, wanted.size, spec.cameras)
            viewfinders = stack.enter_context(drawn)
        writer = DatasetWriter(wanted.folder, spec, wait=bench.attendant is not None)
        stack.enter_context(writer)
        feeder = None if bench.attendant else stack.enter_context(ThreadPoolExecutor(1, "sampler"))
        yield Studio(writer, spec, viewfinders, feeder)


def record(
    bench: Bench,
    plan: RecordingPlan,
    tally: Tally,
    say: Callable[[str], None],
    ask: Callable[[str], None],
) -> list["Verdict"]:
    """On a twin, returns the judge's word on each episode that was kept. Nothing acts on that."""
    verdicts: list[Verdict] = []
    with ExitStack() as stack:
        # Cameras and folder open first, so that a fault in either leaves the arm untouched.
        cameras = {
            name: stack.enter_context(bench.camera(name))
            for name in plan.needed_cameras(bench.config)
        }
        opened = stack.enter_context(studio(bench, plan.format, cameras))
        earlier = opened.writer.earlier
        tally.count_earlier(earlier)
        if tally.episodes >= plan.episodes:
            return verdicts
        if bench.attendant is not None and earlier:
            bench.attendant.begin_again(len(earlier))
        driver, job = stack.enter_context(bench.driving())
        station = _station(bench, driver, job, cameras, say, ask)
        if bench.attendant is not None:
            station = _attended(station, bench.attendant, tally, verdicts)
        Recorder(bench.config, station, opened.sampler(driver), plan, earlier, tally).run()
    return verdicts


def _station(
    bench: Bench,
    driver: Driver,
    job: JobClock,
    cameras: Mapping[str, Camera],
    say: Callable[[str], None],
    ask: Callable[[str], None],
) -> RecorderPorts:
    fixed = cameras[name := bench.config.cameras.require("fixed")]
    ports = pick_ports(
        driver, job, bench.config, cameras[bench.config.cameras.require("wrist")], fixed
    )
    power = DirectArm(driver, job)
    overhead = driver.workcell.unmirrored(name, fixed)
    return RecorderPorts(ports, power, overhead, lambda request: ask(request.text), say)


def _attended(
    station: RecorderPorts, attendant: "RecordingOperator", tally: Tally, verdicts: list["Verdict"]
) -> RecorderPorts:
    def ask(request: OperatorRequest) -> None:
        station.ask(request)
        attendant.ask(request)

    def before() -> None:
        if tally.attempts:
            attendant.next_episode()
        attendant.twin.judge.begin()

    def after(kept: bool) -> None:
        if kept:
            verdicts.append(attendant.twin.verdict())

    return replace(station, ask=ask, before_attempt=before, after_attempt=after)
