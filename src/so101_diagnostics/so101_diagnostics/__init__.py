"""The doctor, which finds why an arm does not work, and the health of one that does."""
