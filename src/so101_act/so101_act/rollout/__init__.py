"""Running a policy on the arm."""
