"""Finds what the overhead camera misses: the arm may hide it, or the cube's tags be too small.

Only an aligned arm knows where its wrist camera looks.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from so101_core.frames import UP, Array, transform
from so101_core.ports import Scene, TagCamera
from so101_perception.objects.cube import CubeLocator
from so101_pick_place.phases.lookouts import look_at
from so101_pick_place.phases.sight import Sight
from so101_pick_place.run import Run

# Metres from the pan axis, and the pan. From _FAR, their views together cover the arm's reach.
_SPOTS = ((0.19, 0.0), (0.19, 0.95), (0.33, 0.55), (0.35, 0.0), (0.33, -0.55), (0.19, -0.95))
_FAR = 0.27  # m from the camera
_NEAR = 0.2
_PICTURES = 2


def searched(
    run: Run, wrist: TagCamera, scene: Scene, survey: Callable[[], Scene]
) -> Iterator[Scene]:
    """The scene, with what both cameras add to it from each further pose."""
    model = run.paths.model
    for reach, pan in _SPOTS:
        spot = model.pan_axis * (1, 1, 0) + reach * model.outward(pan)
        if look_at(run, spot + run.config.table.height * UP, _FAR, model.level_roll):
            found = {name: pose for name, pose in vars(survey()).items() if pose is not None}
            scene = replace(scene, **found)
            if scene.cube is None:
                scene = replace(scene, cube=_cube_below(run, wrist, run.config.table.height))
            yield scene


def miss_from_the_wrist(
    run: Run, wrist: TagCamera, spot: Array, plate: Array | None
) -> Array | None:
    """From the target to the cube that was set down on it, if that shows. The arm ends at home."""
    miss = None
    looking = look_at(run, spot, _NEAR, run.paths.model.level_roll)
    if looking and (cube := _cube_below(run, wrist, spot[2])) is not None:
        guess = None if plate is None else transform(spot, plate[:3, :3])
        centre = None if guess is None else Sight(run, wrist).plate_under(cube, guess)
        miss = cube[:3, 3] - (spot if centre is None else centre)
    run.go_home()
    return miss


def _cube_below(run: Run, wrist: TagCamera, surface: float) -> Array | None:
    config, locator = run.config, CubeLocator(run.config.cube)
    for _ in range(_PICTURES):
        tags = wrist.next_tags(run.clock.now() + config.pbvs.stamp_delay)
        camera = run.camera_pose(run.arm.joints())
        if (cube := locator.lying_flat(tags, camera, surface + config.cube.size / 2)) is not None:
            return cube
    return None
