"""What our nodes share: conversions, the ports over ROS, and start and end."""

SUPERVISOR = "SO101_SUPERVISOR"
"""The variable with the supervisor's process id. A node whose supervisor is gone ends."""
