"""How to take hold, and how to let go."""
