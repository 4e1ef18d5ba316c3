"""What the commands do, each written once against a session."""
