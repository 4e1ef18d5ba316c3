"""The types of object that are looked for on the table. A new one is added to OBJECT_TYPES."""

from so101_core.config import Config
from so101_core.errors import BadInputError
from so101_core.objects import DetectedObject
from so101_pick_place.objects.base import ObjectType, TableView
from so101_pick_place.objects.cube import TaggedCube

OBJECT_TYPES: list[type[ObjectType]] = [TaggedCube]


def object_type(config: Config, name: str) -> ObjectType:
    for kind in OBJECT_TYPES:
        if kind.name == name.strip().lower():
            return kind(config)
    raise BadInputError(
        f"{name[:60]!r} is no known object.",
        f"Give one of: {', '.join(kind.name for kind in OBJECT_TYPES)}; or a point.",
    )


def find_objects(config: Config, view: TableView) -> list[DetectedObject]:
    kinds = [kind(config) for kind in OBJECT_TYPES]
    return [DetectedObject(k.name, pose, k.model.size) for k in kinds for pose in k.detect(view)]
