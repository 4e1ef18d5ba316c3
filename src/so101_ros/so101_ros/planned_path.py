"""Shows where a planned move will take the tool."""

import math

import numpy as np
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path

from so101_core.frames import BASE_FRAME
from so101_core.trajectory import Trajectory
from so101_ros import convert
from so101_ros.runtime import So101Node

PATH_TOPIC = "planned_path"
_STEP = 0.05  # s between poses; bounds how coarse the line is
_MOST_STEPS = 60  # bounds the work that a long move adds before it starts


class PlannedPath:
    """Costs nothing while nobody subscribes."""

    def __init__(self, node: So101Node) -> None:
        self._clock, self._model = node.time, node.config.arm.nominal
        self._paths = node.create_publisher(Path, PATH_TOPIC, 5)

    def show(self, trajectory: Trajectory) -> None:
        """Each pose is stamped with when the tool is due there. May be called from any thread."""
        if not self._paths.get_subscription_count():
            return
        now, first, last = self._clock.now(), float(trajectory.times[0]), trajectory.duration
        steps = min(math.ceil((last - first) / _STEP), _MOST_STEPS)
        poses = [
            PoseStamped(
                header=convert.header(now + time, BASE_FRAME),
                pose=convert.pose_msg(self._model.tool_pose(trajectory.at(time))),
            )
            for time in np.linspace(first, last, steps + 1).tolist()
        ]
        self._paths.publish(Path(header=convert.header(now, BASE_FRAME), poses=poses))
