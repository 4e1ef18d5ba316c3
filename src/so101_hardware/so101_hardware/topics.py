"""Where the driver and ros2_control's hardware plugin meet."""

DRIVER_STATES = "servo_driver/joint_states"
DRIVER_COMMANDS = "servo_driver/joint_commands"
