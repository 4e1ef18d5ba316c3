"""Writes, reads and checks LeRobot datasets."""
