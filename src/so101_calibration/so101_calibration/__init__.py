"""Kinematic and hand-eye calibration (`align`), and system identification (`characterize`)."""
