"""The cube with a tag on each face."""

from functools import cached_property

from so101_core.errors import So101Error
from so101_core.frames import Array
from so101_core.objects import ObjectModel
from so101_perception.scene.survey import no_cube
from so101_pick_place.objects.base import ObjectType, TableView


class TaggedCube(ObjectType):
    name = "cube"
    tagged = True

    @cached_property
    def model(self) -> ObjectModel:
        size = self.config.cube.size
        return ObjectModel(self.name, (size, size, size), upright=False)

    def detect(self, view: TableView) -> list[Array]:
        return [] if view.scene.cube is None else [view.scene.cube]

    def not_seen(self) -> So101Error:
        return no_cube()
