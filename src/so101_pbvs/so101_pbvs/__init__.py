"""Position-based visual servoing: the descent onto the cube by the wrist camera."""
