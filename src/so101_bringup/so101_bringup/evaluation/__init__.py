"""Runs episodes on the twin, and reports how they went."""
