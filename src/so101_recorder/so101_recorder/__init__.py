"""Scripted recording, teleoperation and replay."""
