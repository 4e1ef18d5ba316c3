"""Finds what the overhead camera misses: the arm may hide it, or the cube's tags be too small.

Only an aligned arm knows where its wrist camera looks.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from so101_core.errors import NoCubeError, NoPlateError, So101Error
from so101_core.frames import UP, Array
from so101_core.ports import Scene, TagCamera
from so101_perception.objects.cube import CubeLocator
from so101_perception.scene.survey import merged
from so101_perception.tags.detector import TagDetector
from so101_pick_place.destinations import Spot
from so101_pick_place.motion import PickMotion
from so101_pick_place.phases.lookouts import ASIDE, look_at, turn_aside
from so101_pick_place.phases.overview import over_the_table
from so101_pick_place.phases.plate_lookout import PlateLookout
from so101_pick_place.phases.sight import Sight
from so101_pick_place.state import Held

# Metres from the pan axis, and the pan. From _FAR, their views together cover the arm's reach.
_SPOTS = ((0.19, 0.0), (0.19, 0.95), (0.33, 0.55), (0.35, 0.0), (0.33, -0.55), (0.19, -0.95))
_FAR = 0.27  # m from the camera; the most at which the cube's tags are read
_NEAR = 0.2  # m from the camera, at which the whole plate is in the picture
_DECIMATION = 1.5  # From afar, the cube's tags are half as large as the visual servo has them.
_PICTURES = 2  # the first may be blurred by the arm's sway


def searched(
    motion: PickMotion, wrist: TagCamera, scene: Scene, survey: Callable[[], Scene]
) -> Iterator[Scene]:
    """The scene, with what both cameras add to it from each further pose."""
    model = motion.paths.model
    for reach, pan in _SPOTS:
        spot = model.pan_axis * (1, 1, 0) + reach * model.outward(pan)
        if look_at(motion, spot + motion.config.table.height * UP, _FAR, model.level_roll):
            scene = merged(scene, survey())
            if scene.cube is None:
                scene = replace(scene, cube=_cube_below(motion, wrist, motion.config.table.height))
            yield scene


def uncovered(motion: PickMotion, scene: Scene, survey: Callable[[], Scene]) -> Iterator[Scene]:
    """The same for an arm that has no wrist camera."""
    for pan in ASIDE:
        turn_aside(motion, pan)
        yield (scene := merged(scene, survey()))


def looked_over(
    motion: PickMotion, wrist: TagCamera, for_cube: bool, for_plate: bool, held: Held | None
) -> Iterator[Scene]:
    """The same for an arm that has no fixed camera."""
    config, carried = motion.config, None if held is None else held.points
    scene, plates = Scene(motion.clock.now()), PlateLookout(motion, carried)
    detector, lying = (
        TagDetector(config.tags.family, _DECIMATION),
        config.table.height + config.cube.size / 2,
    )
    for _ in over_the_table(motion, carried):
        if for_cube and scene.cube is None:
            tags = detector.detect(wrist.next_frame(motion.clock.now() + config.pbvs.stamp_delay))
            motion.clock.spent("sighting")
            camera = motion.camera_pose(motion.arm.joints())
            scene = replace(scene, cube=CubeLocator(config.cube).laid_flat(tags, camera, lying))
        if for_plate and scene.plate is None:
            scene = replace(scene, plate=plates.find())
        yield scene


def not_found_from_the_wrist(cube: bool) -> So101Error:
    """The cube, or else the plate."""
    cause = "The wrist camera has looked over the table, and found no"
    if cube:
        return NoCubeError(f"{cause} cube.", "Put it 11 to 40 cm from the base, with a tag up.")
    return NoPlateError(f"{cause} black plate.", "Put it 14 to 36 cm from the base.")


def miss_from_the_wrist(
    motion: PickMotion, sight: Sight, wrist: TagCamera, spot: Spot
) -> Array | None:
    """From the spot to the underside of the cube, if that shows. The arm ends at home."""
    miss, cube = None, None
    if look_at(motion, spot.point, _NEAR, motion.paths.model.level_roll):
        cube = _cube_below(motion, wrist, None if spot.raised else spot.point[2])
    if cube is not None:
        centre = None if spot.plate is None else sight.plate_under(motion, cube, spot.plate)
        underside = cube[:3, 3] - motion.config.cube.size / 2 * UP
        miss = underside - (spot.point if centre is None else centre)
    motion.go_home()
    return miss


def _cube_below(motion: PickMotion, wrist: TagCamera, surface: float | None) -> Array | None:
    """Without the height of the surface beneath it, the size of its tags tells that too."""
    config, locator = motion.config, CubeLocator(motion.config.cube)
    for _ in range(_PICTURES):
        tags = wrist.next_tags(motion.clock.now() + config.pbvs.stamp_delay)
        camera = motion.camera_pose(motion.arm.joints())
        if surface is not None:
            cube = locator.laid_flat(tags, camera, surface + config.cube.size / 2)
        else:
            seen = locator.in_camera(tags, camera[2, :3])
            cube = None if seen is None else camera @ seen
        if cube is not None:
            return cube
    return None
