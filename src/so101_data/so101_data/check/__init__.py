"""Is it the data or the arm? What would make a policy fail, found before training."""
