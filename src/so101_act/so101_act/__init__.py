"""Trains and runs ACT policies. Only `training` needs torch."""
