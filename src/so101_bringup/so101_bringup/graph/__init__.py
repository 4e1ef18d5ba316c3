"""The node list, and the supervisor that starts it without `ros2 launch`."""
