"""Detectors of the things on the table."""
