"""A policy drives, and the scripted expert takes over when it goes wrong."""
