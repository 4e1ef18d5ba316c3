"""robot_state_publisher, which turns joint_states into the arm's frames."""

from so101_bringup.graph.installed import install_hint, prefix_of
from so101_bringup.graph.options import GraphOptions, NodeSpec
from so101_bringup.graph.parts.ros2_control import hardware_block
from so101_core.config import load_config
from so101_core.urdf import urdf_text

PACKAGE = "robot_state_publisher"
_RATE = 60.0  # its default of 20 Hz is slower than the wrist camera


def robot_description(options: GraphOptions) -> str:
    arm = load_config(options.config).arm
    urdf = urdf_text(arm.model, arm.camera_mount, arm.camera_pose)
    block = hardware_block(options) if options.parts.control == "ros2_control" else ""
    return urdf.replace("</robot>", f"{block}</robot>")


def nodes(options: GraphOptions) -> list[NodeSpec]:
    """None where it is not installed: see `notice`. The parts that depend on it require it."""
    parameters = {
        "robot_description": robot_description(options),
        "publish_frequency": _RATE,
        "use_sim_time": options.sim_time,
    }
    return (
        [NodeSpec(PACKAGE, PACKAGE, PACKAGE, parameters=parameters)] if prefix_of(PACKAGE) else []
    )


def notice() -> str | None:
    if prefix_of(PACKAGE):
        return None
    return (
        f"{PACKAGE} is not installed, so the arm's links are not on TF. Our nodes do not need "
        f"them. {install_hint(PACKAGE)}"
    )
