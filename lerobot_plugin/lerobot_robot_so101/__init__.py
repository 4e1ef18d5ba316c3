"""Importing it gives LeRobot `--robot.type=so101_guarded`."""

from lerobot_robot_so101.robot import SO101Guarded, SO101GuardedConfig

__all__ = ["SO101Guarded", "SO101GuardedConfig"]
