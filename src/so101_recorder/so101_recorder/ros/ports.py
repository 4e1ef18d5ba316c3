"""The part of the recorder node that fills the recorder's ports from the graph."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial

from so101_core.job import POLL_PERIOD, JobClock, wait_for_camera
from so101_core.operator import OperatorRequest
from so101_core.ports import Clock
from so101_data.writer import DatasetWriter
from so101_hardware.driver.cycle import Cycle
from so101_hardware.driver.parking import WAKING_TIME
from so101_hardware.ros.cycle_feed import hearing_cycles
from so101_interfaces.srv import ClaimArm
from so101_pick_place.ros.ports import PickClients
from so101_recorder.plan import RecordingPlan, Tally
from so101_recorder.sampler import Sampler
from so101_recorder.scripted.recorder import RecorderPorts
from so101_recorder.scripted.thing_recorder import recorder_for
from so101_ros.alignment import AlignmentFeed
from so101_ros.arm import ArmClient
from so101_ros.claims import Claims
from so101_ros.feeds import require_published
from so101_ros.pictures import RosFrameBuffer
from so101_ros.runtime import So101Node

_QUEUED_CYCLES = 100  # a second of them, so that a pause of the node loses no frame
_FRESH = 0.3  # s; a picture this recent shows that its camera is delivering


@dataclass(frozen=True)
class _GraphParking:
    claims: Claims
    token: str
    job: JobClock
    time: Clock

    def park(self) -> None:
        """A hot servo, which may be why the arm parks, does not end the wait."""
        parked = False
        while not parked:
            parked = self.claims.ask(ClaimArm.Request.PARK, self.token)
            self.time.sleep(10 * POLL_PERIOD)
            self.job.forgive_fault()
            self.job.check()

    def wake(self) -> None:
        self.claims.ask(ClaimArm.Request.WAKE, self.token)
        self.job.sleep(WAKING_TIME)


class RecorderClients:
    def __init__(self, node: So101Node, moveit: bool, alignment: AlignmentFeed) -> None:
        """Call from the node's callbacks."""
        self._node, self._alignment = node, alignment
        self._arm, self._clients = ArmClient(node), PickClients(node, moveit)
        self._sampler: Sampler | None = None

    def record(
        self,
        job: JobClock,
        plan: RecordingPlan,
        tally: Tally,
        ask: Callable[[OperatorRequest], None],
        say: Callable[[str], None],
    ) -> None:
        clients = self._clients
        clients.require_cameras(("wrist", "fixed"))
        for name in plan.format.camera_names(self._node.config):
            require_published(self._node, name)
        with ExitStack() as stack:
            cycles = hearing_cycles(self._node, self._arm, job, _QUEUED_CYCLES, self._feed)
            first = stack.enter_context(cycles)()
            stack.callback(setattr, self, "_sampler", None)
            spec = plan.format.spec(first.calibration.identity, self._node.config)
            writer = stack.enter_context(DatasetWriter(plan.format.folder, spec))
            tally.count_earlier(writer.earlier)
            if tally.episodes >= plan.episodes:
                return
            frame_buffers = {name: RosFrameBuffer(self._node, name) for name in spec.cameras}
            sampler = self._sampler = Sampler(writer, spec, frame_buffers, first)
            stack.callback(clients.rest)
            arm = stack.enter_context(self._arm.claimed(job))
            ports = RecorderPorts(
                clients.ports(job, arm, self._alignment.wait_for_workcell(job)),
                _GraphParking(self._arm.claims, arm.token, job, self._node.time),
                ask,
                say,
                on_phase=lambda _phase: clients.rest(),
                capturing=partial(self._capturing, job, frame_buffers.values()),
            )
            recorder_for(ports, sampler, plan, writer.earlier, tally).run()

    def _feed(self, cycle: Cycle) -> None:
        if (sampler := self._sampler) is not None:
            sampler.feed(cycle)

    @contextmanager
    def _capturing(self, job: JobClock, frame_buffers: Iterable[RosFrameBuffer]) -> Iterator[None]:
        with ExitStack() as stack:
            feeds = [buffer.feed for buffer in frame_buffers]
            for feed in feeds:
                stack.enter_context(feed.listening())
            for feed in feeds:
                wait_for_camera(job, partial(feed.newer_than, job.now() - _FRESH), feed.topic)
            yield
