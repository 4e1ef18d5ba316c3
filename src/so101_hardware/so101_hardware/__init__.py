"""The servo bus, and the driver that moves the arm through it."""
