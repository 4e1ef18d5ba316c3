"""Where the driver meets policies, and ros2_control's hardware plugin."""

GOALS = "servo_goals"

PLUGIN_NAME = "servo_bus"
DRIVER_STATES = "servo_driver/joint_states"
DRIVER_COMMANDS = "servo_driver/joint_commands"
