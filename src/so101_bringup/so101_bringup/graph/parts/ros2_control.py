"""controller_manager and its two controllers above our driver, through JointStateTopicSystem."""

from dataclasses import replace

from so101_bringup.graph.installed import executable_of, require
from so101_bringup.graph.options import GraphOptions, NodeSpec
from so101_core.joints import ARM_JOINTS, JOINTS
from so101_core.resources import resource
from so101_hardware.ros.topics import DRIVER_COMMANDS, DRIVER_STATES, PLUGIN_NAME

_PACKAGES = (
    "controller_manager",
    "joint_state_broadcaster",
    "joint_trajectory_controller",
    "joint_state_topic_hardware_interface",
    "robot_state_publisher",
)


def nodes(options: GraphOptions) -> list[NodeSpec]:
    require("control:=ros2_control", *_PACKAGES)
    settings = resource("config/ros2_control.yaml")
    spawner = str(executable_of("controller_manager", "spawner"))
    manager = NodeSpec(
        "controller_manager",
        "controller_manager",
        "ros2_control_node",
        parameters={"use_sim_time": options.sim_time},
        parameter_files=(settings,),
        renamed=False,
    )
    starter = options.our_node(
        "controller_starter",
        "so101_hardware",
        "ros.starter_node",
        spawner=spawner,
        settings=str(settings),
    )
    return [manager, replace(starter, may_end=True)]


def beneath(spec: NodeSpec) -> NodeSpec:
    """Our nodes keep to the driver's own readings.

    The broadcaster stamps a reading anew in each cycle, so a dead driver would look like a still
    arm, and the visual servo would pair pictures with joints of another moment.
    """
    return replace(spec, remappings={"joint_states": DRIVER_STATES})


def hardware_block(options: GraphOptions) -> str:
    """For the URDF. The gripper's state is broadcast, and its commands stay with our driver."""
    states = '<state_interface name="position"/><state_interface name="velocity"/>'
    command = '<command_interface name="position"/>'
    joints = "\n    ".join(
        f'<joint name="{name}">{command if name in ARM_JOINTS else ""}{states}</joint>'
        for name in JOINTS
    )
    return f"""  <ros2_control name="{PLUGIN_NAME}" type="system">
    <hardware>
      <plugin>joint_state_topic_hardware_interface/JointStateTopicSystem</plugin>
      <param name="joint_commands_topic">{options.absolute(DRIVER_COMMANDS)}</param>
      <param name="joint_states_topic">{options.absolute(DRIVER_STATES)}</param>
      <param name="trigger_joint_command_threshold">-1</param>
    </hardware>
    {joints}
  </ros2_control>
"""
