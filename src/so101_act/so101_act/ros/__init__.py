"""The ROS 2 side of this package. It only translates."""
