"""Things without tags: found by their outlines, and measured from several views."""
