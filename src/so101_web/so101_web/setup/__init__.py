"""The set-up guide on the page."""
