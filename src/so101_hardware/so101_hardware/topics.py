"""Where the driver and ros2_control's hardware plugin meet."""

PLUGIN_NAME = "servo_bus"
DRIVER_STATES = "servo_driver/joint_states"
DRIVER_COMMANDS = "servo_driver/joint_commands"
