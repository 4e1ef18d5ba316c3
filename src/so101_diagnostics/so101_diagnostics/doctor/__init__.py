"""The examination that finds why an arm does not work."""
