"""Episodes on the twin, their scores and their reports."""
