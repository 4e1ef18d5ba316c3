"""`learn` from the page."""
