"""Frames from cameras, sockets and video files."""
