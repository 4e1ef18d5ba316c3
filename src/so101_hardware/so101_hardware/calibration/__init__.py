"""LeRobot's calibration of the servos: making it, keeping it and checking it."""
