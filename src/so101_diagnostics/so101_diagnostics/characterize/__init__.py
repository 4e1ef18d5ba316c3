"""Measures one arm's servos, gears and masses from their replies."""
