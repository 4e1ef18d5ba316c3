"""Only the policy's node, for a graph elsewhere: ros2 launch so101_bringup act.launch.py"""

from launch import LaunchDescription

from so101_bringup.launching import describe_policy


def generate_launch_description() -> LaunchDescription:
    return describe_policy()
