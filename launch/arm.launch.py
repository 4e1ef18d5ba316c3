"""The graph on a real arm: ros2 launch so101_bringup arm.launch.py port:=/dev/ttyACM0"""

from launch import LaunchDescription

from so101_bringup.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe(twin=False)
