"""Frames, kinematics, trajectories, configuration, errors and ports. Units are SI."""
