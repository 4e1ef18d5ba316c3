"""The control loop, through which every command reaches the servos."""
