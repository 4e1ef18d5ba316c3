"""The datasets and runs that the page lists, shows and adds to."""
