"""The network in torch, and what fits it to a dataset."""
