"""System identification, by experiments on the arm."""
