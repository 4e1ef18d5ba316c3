"""The kinds of thing that can be picked."""
