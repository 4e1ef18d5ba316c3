"""A thing that no camera knows, at a point that the user gives."""

from functools import cached_property

from so101_core.config import Config
from so101_core.frames import Array
from so101_core.objects import ObjectModel
from so101_pick_place.objects.base import ObjectType, TableView

_WIDTH = 0.03  # m; with the jaws' clearance on both sides, the default opening takes up to 50 mm
_TALLEST = 0.03  # m; one whose middle is higher may just as well stand on something
_MOST_OVERHANG = 0.07  # m; a taller thing would not have fitted under the hand


class UnseenObject(ObjectType):
    name = "thing"
    detectable = False

    def __init__(
        self,
        config: Config,
        above_table: float = _TALLEST / 2 + _MOST_OVERHANG,
        name: str = "thing",
    ) -> None:
        """`above_table` is the height at which its middle was, in metres."""
        super().__init__(config)
        self._above_table, self._name = above_table, name

    @cached_property
    def model(self) -> ObjectModel:
        height = min(2 * self._above_table, _TALLEST)
        overhang = min(self._above_table - height / 2, _MOST_OVERHANG)
        return ObjectModel(self._name, (_WIDTH, _WIDTH, height), overhang=overhang)

    def detect(self, view: TableView) -> list[Array]:
        return []
