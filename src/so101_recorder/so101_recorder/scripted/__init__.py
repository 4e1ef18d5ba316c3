"""Unattended recording of scripted picks."""
