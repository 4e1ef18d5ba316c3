"""Records: ros2 launch so101_bringup record.launch.py sim:=true out:=cube episodes:=5"""

from launch import LaunchDescription

from so101_bringup.launching import describe_recording


def generate_launch_description() -> LaunchDescription:
    return describe_recording()
