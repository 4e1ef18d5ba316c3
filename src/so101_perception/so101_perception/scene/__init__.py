"""What the fixed camera shows of the table."""
