"""The serial bus and the servos' registers."""
