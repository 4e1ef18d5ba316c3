"""Free moves planned by MoveIt, around the obstacles in its planning scene."""
