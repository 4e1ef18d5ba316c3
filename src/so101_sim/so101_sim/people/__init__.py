"""Simulated operators."""
