"""Lens calibration and correction."""
