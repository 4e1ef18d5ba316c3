"""Fills the runner's ports from the graph: for the act node, or any other that runs a policy."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from std_msgs.msg import Header

from so101_act.loaded_policy import Size
from so101_act.rollout.runner import RolloutPorts
from so101_core.frames import Array
from so101_core.job import JobClock
from so101_core.ports import FrameBuffer, Scene
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.cycle import Cycle
from so101_hardware.ros.cycle_feed import hearing_cycles
from so101_hardware.ros.topics import GOALS
from so101_interfaces.msg import ServoGoals
from so101_perception.scene.survey import survey
from so101_ros.alignment import AlignmentFeed
from so101_ros.arm import ArmClient
from so101_ros.feeds import RosSceneSource, scene_feed
from so101_ros.pictures import RosFrameBuffer
from so101_ros.runtime import So101Node


@dataclass(frozen=True)
class _GraphServos:
    cycle: Callable[[], Cycle]
    goals: Any
    token: str

    def steer_by_policy(self, ticks: Array, seconds: float, poses: bool = False) -> None:
        message = ServoGoals(header=Header(frame_id=self.token), seconds=seconds, poses=poses)
        message.goal[:] = ticks.clip(0, sts.TICKS - 1)
        self.goals.publish(message)


class PolicyClients:
    def __init__(self, node: So101Node, alignment: AlignmentFeed, compressed: bool = False) -> None:
        """Call from the node's callbacks."""
        self._node, self._alignment, self._arm = node, alignment, ArmClient(node)
        self._compressed = compressed
        # A goal that a bad link has lost must not be sent again later.
        once = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
        self._goals = node.create_publisher(ServoGoals, GOALS, once)
        self._scenes = scene_feed(node)

    def look(self, job: JobClock) -> Scene:
        """For the judge, and never for the policy."""
        with self._scenes.listening():
            return survey(RosSceneSource(self._scenes, job), job, need_plate=True)

    @contextmanager
    def ports(self, job: JobClock) -> Iterator[RolloutPorts]:
        """Claims the arm. Use it from a thread other than the one that spins the node."""
        cycles = hearing_cycles(self._node, self._arm, job, 1, lambda _cycle: None)
        with cycles as latest, self._arm.claimed(job) as arm:
            servos = _GraphServos(latest, self._goals, arm.token)
            workcell = self._alignment.wait_for_workcell(job)
            yield RolloutPorts(job, arm, servos, workcell, self._watching)

    @contextmanager
    def _watching(self, sizes: Mapping[str, Size]) -> Iterator[Mapping[str, FrameBuffer]]:
        buffers = {name: RosFrameBuffer(self._node, name, self._compressed) for name in sizes}
        with ExitStack() as stack:
            for buffer in buffers.values():
                stack.enter_context(buffer.feed.listening())
            yield buffers
