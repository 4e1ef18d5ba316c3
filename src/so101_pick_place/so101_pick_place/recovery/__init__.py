"""What can go wrong in a pick, and what is done about it."""
