"""The part of the act node that fills the runner's ports from the graph."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from std_msgs.msg import Header

from so101_act.rollout.runner import RolloutPorts
from so101_core.frames import CAMERAS, Array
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

    def steer_by_policy(self, ticks: Array, seconds: float) -> None:
        message = ServoGoals(header=Header(frame_id=self.token), seconds=seconds)
        message.goal[:] = ticks.clip(0, sts.TICKS - 1)
        self.goals.publish(message)


class PolicyClients:
    def __init__(self, node: So101Node, alignment: AlignmentFeed, compressed: bool) -> None:
        """Call from the node's callbacks."""
        self._node, self._alignment, self._arm = node, alignment, ArmClient(node)
        self._viewfinders = {name: RosFrameBuffer(node, name, compressed) for name in CAMERAS}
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
        cycles = hearing_cycles(self._node, self._arm, job, 1, lambda _cycle: None)
        with cycles as latest, self._arm.claimed(job) as arm:
            servos = _GraphServos(latest, self._goals, arm.token)
            yield RolloutPorts(job, arm, servos, self._alignment.wait(job), self._watching)

    @contextmanager
    def _watching(self, names: list[str]) -> Iterator[dict[str, FrameBuffer]]:
        with ExitStack() as stack:
            for name in names:
                stack.enter_context(self._viewfinders[name].feed.listening())
            yield {name: self._viewfinders[name] for name in names}
