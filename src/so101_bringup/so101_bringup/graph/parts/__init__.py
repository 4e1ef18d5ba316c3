"""Upstream's nodes that may join the graph."""
