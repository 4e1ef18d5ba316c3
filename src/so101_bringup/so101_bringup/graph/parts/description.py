"""robot_state_publisher, which publishes the URDF for RViz and ros2_control."""

from so101_bringup.graph.installed import prefix_of
from so101_bringup.graph.options import GraphOptions, NodeSpec
from so101_bringup.graph.parts.ros2_control import hardware_block
from so101_core.config import load_config
from so101_core.urdf import urdf_text
from so101_ros.namespaces import STATIC_TF_TOPIC, TF_TOPIC

PACKAGE = "robot_state_publisher"
# The driver publishes the links as they were aligned, and a frame must have one publisher.
_ASIDE = {TF_TOPIC: f"{PACKAGE}/tf", STATIC_TF_TOPIC: f"{PACKAGE}/tf_static"}


def robot_description(options: GraphOptions) -> str:
    arm = load_config(options.config).arm
    urdf = urdf_text(arm.model, arm.camera_mount, arm.camera_pose)
    block = hardware_block(options) if options.parts.control == "ros2_control" else ""
    return urdf.replace("</robot>", f"{block}</robot>")


def nodes(options: GraphOptions) -> list[NodeSpec]:
    """None where it is not installed. The parts that depend on it require it."""
    parameters = {
        "robot_description": robot_description(options),
        "use_sim_time": options.sim_time,
    }
    return (
        [NodeSpec(PACKAGE, PACKAGE, PACKAGE, parameters=parameters, remappings=_ASIDE)]
        if prefix_of(PACKAGE)
        else []
    )
