"""Where a session's cycles and pictures go into a dataset, and the scripted recorder on it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from so101.session.base import Session
from so101_core.ports import FrameBuffer
from so101_data.spec import Spec
from so101_data.writer import DatasetWriter
from so101_hardware.calibration.identify import identify
from so101_hardware.driver.direct_arm import DirectArm
from so101_hardware.driver.driver import Driver
from so101_recorder.plan import RecordingFormat, RecordingPlan, Tally
from so101_recorder.sampler import Sampler


@dataclass(frozen=True)
class DatasetSink:
    writer: DatasetWriter
    spec: Spec
    frame_buffers: Mapping[str, FrameBuffer]
    submit: Callable[..., Any]
    """Runs a call that feeds the writer; see `Session.writing`."""

    def sampler(self, driver: Driver) -> Sampler:
        sampler, before = (
            Sampler(self.writer, self.spec, self.frame_buffers, driver.cycle()),
            driver.on_cycle,
        )

        def feed() -> None:
            before()
            self.submit(sampler.feed, driver.cycle())

        driver.on_cycle = feed
        return sampler


@contextmanager
def dataset_sink(session: Session, wanted: RecordingFormat) -> Iterator[DatasetSink]:
    """Opens the cameras and the dataset. A fault in either leaves the arm untouched."""
    config = session.config
    session.require_cameras(wanted.camera_names(config))
    with session.bus() as bus:
        spec = wanted.spec(identify(bus, config.arm.nominal, session.expectation).identity, config)
    with (
        session.frame_buffers(dict(spec.cameras)) as frame_buffers,
        session.writing(wanted.folder, spec) as (writer, submit),
    ):
        yield DatasetSink(writer, spec, frame_buffers, submit)


def record(
    session: Session,
    plan: RecordingPlan,
    tally: Tally,
    figures: dict[str, Any],
    say: Callable[[str], None],
    ask: Callable[[str], None],
) -> None:
    from so101.jobs.pick import pick_cameras, pick_ports
    from so101_pick_place.requests import check_destination, check_source
    from so101_recorder.scripted.recorder import RecorderPorts
    from so101_recorder.scripted.thing_recorder import is_untagged, recorder_for

    cameras = pick_cameras(session, ("wrist", "fixed"))
    if is_untagged(plan):  # What it lacks is said before the arm is taken.
        check_source(workcell := session.workcell(), plan.what)
        check_destination(workcell, plan.where or "plate")
    with dataset_sink(session, plan.format) as sink, ExitStack() as stack:
        earlier = sink.writer.earlier
        tally.count_earlier(earlier)
        if tally.episodes >= plan.episodes:
            return
        attend = session.attend_recording(len(earlier), tally, figures)
        driver, job = stack.enter_context(session.driving())
        picking = pick_ports(session, driver, job, cameras)
        ports = RecorderPorts(
            picking, DirectArm(driver, job), lambda request: ask(request.text), say
        )
        recorder_for(attend(ports), sink.sampler(driver), plan, earlier, tally).run()
