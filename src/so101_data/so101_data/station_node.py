"""The part of the recorder node that fills the recorder's ports from the graph."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from so101_core.errors import BusLostError
from so101_core.history import ShotHistory
from so101_core.job import POLL_PERIOD, JobClock, wait_for, wait_for_camera
from so101_core.owner import Request
from so101_core.ports import Clock, Shot
from so101_data.plan import CAMERAS, Plan, Tally
from so101_data.recorder import Recorder, Station
from so101_data.sampler import Sampler
from so101_data.writer import DatasetWriter
from so101_hardware.cycle import Cycle
from so101_hardware.cycle_message import CYCLE_TOPIC, cycle_from
from so101_hardware.parking import WAKING_TIME
from so101_interfaces.msg import ServoCycle
from so101_interfaces.srv import ClaimArm
from so101_pick_place.ports_node import PickClients
from so101_ros import convert
from so101_ros.alignment import AlignmentFeed
from so101_ros.claims import Claims
from so101_ros.feed import ImageFeed
from so101_ros.feeds import RosCamera
from so101_ros.pixels import installed_bridge, rgb_from
from so101_ros.runtime import So101Node

_DISCOVERY_TIME = 10.0
_QUEUED_CYCLES = 100


@dataclass(frozen=True)
class _Power:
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


class _Viewfinder(ShotHistory):
    def __init__(self, node: So101Node, camera: str) -> None:
        super().__init__()
        self._clock, self.feed = node.time, ImageFeed(node, f"{camera}_camera", self._receive)

    def _receive(self, image: Any) -> None:
        stamp, decode = convert.seconds(image.header.stamp), partial(rgb_from, image)
        self.add(
            self._clock.now(), Shot(stamp, lambda: decode(installed_bridge()), len(image.data))
        )


class GraphStation:
    def __init__(self, node: So101Node, moveit: bool, alignment: AlignmentFeed) -> None:
        """Call from the node's callbacks."""
        self._node, self._alignment = node, alignment
        self._clients = PickClients(node, moveit)
        self._viewfinders = {name: _Viewfinder(node, name) for name in CAMERAS}
        self._sampler: Sampler | None = None
        self._cycle: Cycle | None = None

    def record(
        self,
        job: JobClock,
        plan: Plan,
        tally: Tally,
        ask: Callable[[Request], None],
        say: Callable[[str], None],
    ) -> None:
        clients = self._clients
        with ExitStack() as stack:
            first = stack.enter_context(self._cycles(job))
            spec = plan.format.spec(first.calibration.identity)
            writer = stack.enter_context(DatasetWriter(plan.format.folder, spec))
            tally.count_earlier(writer.earlier)
            if tally.episodes >= plan.episodes:
                return
            viewfinders = {name: self._viewfinders[name] for name in spec.cameras}
            sampler = self._sampler = Sampler(writer, spec, viewfinders, first)
            stack.callback(clients.rest)
            arm = stack.enter_context(clients.arm.claimed(job))
            station = Station(
                clients.ports(job, arm, self._alignment.latest),
                _Power(clients.arm.claims, arm.token, job, self._node.time),
                RosCamera(clients.overhead, job),
                ask,
                say,
                on_phase=lambda _phase: clients.rest(),
                filming=partial(self._filming, job, viewfinders.values()),
            )
            Recorder(self._node.config, station, sampler, plan, writer.earlier, tally).run()

    @contextmanager
    def _cycles(self, job: JobClock) -> Iterator[Cycle]:
        """Feeds them to the sampler, once there is one. Yields the first."""
        node, self._cycle = self._node, None
        subscription = node.run(
            lambda: node.create_subscription(ServoCycle, CYCLE_TOPIC, self._feed, _QUEUED_CYCLES)
        )
        try:
            joints = self._clients.arm.history
            first = wait_for(job, lambda: self._cycle if joints.latest() else None, _DISCOVERY_TIME)
            if first is None:
                raise BusLostError(
                    f"Nothing comes on {CYCLE_TOPIC}. Check the arm's power and cables, and that "
                    "the servo_driver node runs."
                )
            yield first
        finally:
            self._sampler = None
            node.run(lambda: node.destroy_subscription(subscription))

    def _feed(self, message: ServoCycle) -> None:
        self._cycle = cycle_from(message)
        if (sampler := self._sampler) is not None:
            sampler.feed(self._cycle)

    @contextmanager
    def _filming(self, job: JobClock, viewfinders: Iterable[_Viewfinder]) -> Iterator[None]:
        with ExitStack() as stack:
            feeds = [viewfinder.feed for viewfinder in viewfinders]
            for feed in feeds:
                stack.enter_context(feed.listening())
            for feed in feeds:
                wait_for_camera(job, partial(feed.newer_than, job.now() - 0.3), feed.topic)
            yield
