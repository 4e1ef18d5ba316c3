"""Calibrates the arm and its cameras, lenses included, on a table without corner tags."""
