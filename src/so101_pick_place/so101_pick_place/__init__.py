"""Plans the grasp and the release, and runs the phases of a pick and place."""
