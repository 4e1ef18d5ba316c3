"""The phases of a pick and place."""
