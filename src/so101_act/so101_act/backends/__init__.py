"""One module for each kind of policy. `registry.load_policy` chooses among them."""
