"""Following a leader arm."""
