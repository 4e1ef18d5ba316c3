"""Fits the arm, its base and its wrist camera to the table, by looking at the tags."""
