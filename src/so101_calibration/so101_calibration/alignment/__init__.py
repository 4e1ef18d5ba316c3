"""Kinematic and hand-eye calibration, by looking at the tags."""
