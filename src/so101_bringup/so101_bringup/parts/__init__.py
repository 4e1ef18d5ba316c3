"""The nodes of each optional part of the graph. Each module has `nodes(options)`."""
