"""Reads a terminal without waiting. `posix` and `windows` offer the same functions."""
