"""The twin's cameras."""
