"""What a whole pick and place is asked to do."""

from dataclasses import dataclass

Point = tuple[float, float, float]


@dataclass(frozen=True)
class PickRequest:
    source: Point | None = None
    """The middle of the thing. None is the cube."""
    destination: Point | None = None
    """On the surface that it is set down on; a z of 0 is the table. None is the plate."""
    open_loop: bool = False
    """Descend without the wrist camera."""
