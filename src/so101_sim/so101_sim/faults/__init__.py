"""Faults and disturbances to inject."""
