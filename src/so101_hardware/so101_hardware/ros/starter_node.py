"""The controller_starter node: starts ros2_control's controllers once real state has arrived.

Until then the hardware plugin reads zeros, and a controller would send the arm there.
"""

import subprocess
from typing import Any

from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState

from so101_core.errors import NodeLostError
from so101_core.joints import JOINTS
from so101_hardware.ros.topics import DRIVER_STATES, PLUGIN_NAME
from so101_ros.runtime import So101Node, run_node

_CONTROLLERS = ("joint_state_broadcaster", "arm_controller")
_STATES_FIRST = 30  # readings; the plugin may miss the first ones after it has subscribed
_PATIENCE = "60"  # s; bounds each of the spawner's waits for a controller_manager that starts late


class StarterNode(So101Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("controller_starter", **options)
        self._command = [
            self.setting("spawner", ""),
            *_CONTROLLERS,
            *("--param-file", self.setting("settings", "")),
            *("--controller-manager-timeout", _PATIENCE, "--switch-timeout", _PATIENCE),
            *("--service-call-timeout", _PATIENCE),
            "--controller-ros-args=-r /clock:=clock",
            *("--ros-args", "-r", f"__ns:={self.get_namespace()}", "--disable-external-lib-logs"),
        ]
        self._delivered = 0
        self._spawner: subprocess.Popen[bytes] | None = None
        self.create_subscription(JointState, DRIVER_STATES, self._on_state, qos_profile_sensor_data)

    def finish(self) -> None:
        if self._spawner is not None:
            self._spawner.kill()
            self._spawner.wait()

    def _on_state(self, state: JointState) -> None:
        if self._spawner is None:
            listeners = self.get_subscriptions_info_by_topic(self.resolve_topic_name(DRIVER_STATES))
            plugin_listens = any(listener.node_name == PLUGIN_NAME for listener in listeners)
            self._delivered += plugin_listens and len(state.name) == len(JOINTS)
            if self._delivered >= _STATES_FIRST and not self.ending.is_set():
                self._spawner = subprocess.Popen(self._command)
        elif (status := self._spawner.poll()) is not None:
            if status:
                raise NodeLostError(
                    "ros2_control's controllers did not start.", "Its log says why."
                )
            self.ending.set()


def main() -> None:
    run_node(StarterNode)


if __name__ == "__main__":
    main()
