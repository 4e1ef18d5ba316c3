"""The whole graph on the twin: ros2 launch so101_bringup sim.launch.py seed:=3"""

from launch import LaunchDescription

from so101_bringup.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe(twin=True)
