"""The health of a running arm."""
