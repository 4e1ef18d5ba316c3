"""Trains the keypoint ACT, on picks whose geometry our recorder has noted."""
