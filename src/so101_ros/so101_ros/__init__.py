"""What our nodes share: conversions, the ports over ROS, and start and end."""
