"""What a whole pick and place is asked to do."""

from dataclasses import dataclass

Point = tuple[float, float, float]


@dataclass(frozen=True)
class PickRequest:
    source: Point | str | None = None
    """The middle of the thing, or words for it. None is the cube."""
    destination: Point | str | None = None
    """Words, or a point on the surface that takes it; a z of 0 is the table. None is the plate."""
    open_loop: bool = False
    """Descend without the wrist camera."""

    @classmethod
    def of(
        cls,
        source: Point | None = None,
        target: Point | None = None,
        what: str | None = None,
        where: str | None = None,
        task: str | None = None,
        open_loop: bool = False,
    ) -> "PickRequest":
        """Raises BadInputError if the thing or its destination is given twice."""
        from so101_pick_place.requests import ends_of

        return cls(*ends_of(source, target, what, where, task), open_loop)
