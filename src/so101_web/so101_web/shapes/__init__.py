"""The arm's shape, as the page draws it."""
