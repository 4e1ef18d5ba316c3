"""Asks the overhead camera until it has shown what is needed."""

from dataclasses import replace

from so101_core.config import Config
from so101_core.errors import NoCubeError, NoPlateError, NoTableError
from so101_core.frames import Array
from so101_core.ports import Clock, Scene, SceneSource, TagSource
from so101_perception.tags.camera_swap import check_not_swapped

LOOKS = 4  # pictures; noise or a passing shadow seldom spoils so many in a row
_RECENT = 0.5  # s; any picture since the arm last stood will do


def verify_cameras(wrist: TagSource, overhead: TagSource, clock: Clock, config: Config) -> None:
    """Raise if the wrist camera is silent, or the two have traded places."""
    recently = clock.now() - _RECENT
    view = wrist.next_tags(recently)
    if config.table.corner_tags and any(tag.id in config.table.tag_ids for tag in view.tags):
        check_not_swapped(view, overhead.next_tags(recently), config)


def survey(
    scenes: SceneSource, clock: Clock, need_plate: bool, looks: int = LOOKS, age: float = 0.0
) -> Scene:
    """The sum of up to this many pictures, none of them older now than `age`."""
    scene = Scene(clock.now() - age)
    for _ in range(looks):
        scene = merged(scene, scenes.next_scene(scene.stamp))
        if scene.cube is not None and (scene.plate is not None or not need_plate):
            break
    return scene


def merged(scene: Scene, later: Scene) -> Scene:
    """With what the later one shows in place of its own."""
    return replace(scene, **{name: pose for name, pose in vars(later).items() if pose is not None})


def require_table(scene: Scene) -> Array:
    """The overhead camera's pose."""
    if scene.camera is None:
        raise NoTableError(
            "The overhead camera does not see two of the table's corner tags where they should be.",
            "Uncover the tags, aim the camera at all four, and check the configuration's table "
            "keys. If a tag has been moved, run 'so101 align'. Without tags, run 'so101 setup'.",
        )
    return scene.camera


def no_cube() -> NoCubeError:
    return NoCubeError(
        "The overhead camera sees no cube lying on the table.",
        "Put it inside the square with a tag up, and check cube.tag_ids and cube.tag_size.",
    )


def require_cube(scene: Scene) -> Array:
    require_table(scene)
    if scene.cube is None:
        raise no_cube()
    return scene.cube


def require_plate(scene: Scene) -> Array:
    if scene.plate is None:
        raise NoPlateError(
            "The overhead camera sees no black plate, or too little contrast between it and the "
            "table.",
            "Put it inside the square, clear of other dark things, and check plate.size. On "
            "a dark table use the one from 'so101 tags print plate', which has a white border.",
        )
    return scene.plate
