"""The session on a running graph."""
