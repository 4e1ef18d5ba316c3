"""System identification, by replaying a dataset on the twin."""
