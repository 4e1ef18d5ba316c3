"""AprilTags, and the poses of things that carry them."""
