"""A client as one more of the graph's nodes: on its time, with its arm and its cameras."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from so101.ros.client import ClientNode
from so101.session.clocks import WatchedClock
from so101_core.frames import Array
from so101_core.job import JobClock, wait_for, wait_for_camera
from so101_core.mirroring import flipped_lens
from so101_core.ports import Clock, Frame, FrameBuffer, SceneSource
from so101_hardware.driver.clocks import quick_threads
from so101_hardware.driver.driver import PERIOD, Driver
from so101_hardware.ros.state_publisher import States
from so101_ros.alignment import AlignmentFeed
from so101_ros.arm import ArmClient, RosArm
from so101_ros.convert_vision import frame_from
from so101_ros.feeds import CameraFeed, RosSceneSource, scene_feed
from so101_ros.pictures import RosFrameBuffer

if TYPE_CHECKING:
    from so101_act.ros.ports import PolicyClients
    from so101_pick_place.ros.ports import PickClients

_DISCOVERY = 5.0  # s; DDS may take 3 s to tell a new node of a publisher


@dataclass(frozen=True)
class _RawCamera:
    """The Camera port, without the alignment's unmirroring."""

    feed: CameraFeed
    clock: Clock

    def next_frame(self, after: float) -> Frame:
        image, lens = self.feed.wait(self.clock, self.feed.images, after)
        return frame_from(
            image, replace(flipped_lens(lens), mirrored=False) if lens.mirrored else lens
        )


class Peer:
    """Call it from a thread other than the node's own."""

    def __init__(self, node: ClientNode) -> None:
        self.node, self.clock = node, WatchedClock(node.time, node.check)
        self.arm: ArmClient = node.run(lambda: ArmClient(node))
        self.alignment: AlignmentFeed = node.run(lambda: AlignmentFeed(node))
        self._feeds: list[CameraFeed] = []

    @cached_property
    def pick_clients(self) -> "PickClients":
        from so101_pick_place.ros.moveit_planner import PLAN_SERVICE
        from so101_pick_place.ros.ports import PickClients

        node = self.node
        moveit = bool(node.count_services(node.resolve_service_name(PLAN_SERVICE)))
        clients: PickClients = node.run(lambda: PickClients(node, moveit))
        return clients

    @cached_property
    def policy_clients(self) -> "PolicyClients":
        from so101_act.ros.ports import PolicyClients

        clients: PolicyClients = self.node.run(lambda: PolicyClients(self.node, self.alignment))
        return clients

    def rest(self) -> None:
        """Stop listening to the cameras, until one is next asked."""
        for feed in self._feeds:
            feed.rest()
        if "pick_clients" in vars(self):
            self.pick_clients.rest()

    @contextmanager
    def working(self) -> Iterator[None]:
        """A twin waits for this thread, as it does for a node's job."""
        self.node.time.working(True)
        try:
            yield
        finally:
            self.node.time.working(False)

    def joints(self) -> Array:
        wait_for(self.clock, lambda: self.arm.angles or None, _DISCOVERY)
        return RosArm(self.arm, JobClock(self.clock), "").joints()

    def camera(self, name: str, clock: Clock) -> _RawCamera:
        self._feeds.append(self.node.run(lambda: CameraFeed(self.node, f"{name}_camera")))
        return _RawCamera(self._feeds[-1], clock)

    @contextmanager
    def frame_buffers(self, names: Sequence[str]) -> Iterator[Mapping[str, FrameBuffer]]:
        buffers = {name: RosFrameBuffer(self.node, name) for name in names}
        with ExitStack() as stack:
            for buffer in buffers.values():
                stack.enter_context(buffer.feed.listening())
            for buffer in buffers.values():
                wait_for_camera(self.clock, partial(buffer.feed.newer_than, 0.0), buffer.feed.topic)
            yield buffers

    @contextmanager
    def scenes(self, clock: Clock) -> Iterator[SceneSource]:
        with (feed := scene_feed(self.node)).listening():
            yield RosSceneSource(feed, clock)

    @contextmanager
    def ticking(self, driver: Driver) -> Iterator[Clock]:
        """A driver on the borrowed port. It ticks and publishes as the driver's node would."""
        node = self.node

        def tick() -> None:
            driver.tick(now := node.time.now())
            states.publish(now, node.get_name())

        def end() -> None:
            cancel()
            states.close()

        with quick_threads():
            states = node.run(lambda: States(node, driver))
            cancel = node.run(lambda: node.time.every(PERIOD, tick))
            try:
                yield self.clock
            finally:
                node.run(end)
