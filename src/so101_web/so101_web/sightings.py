"""Reads the things on the table from the cameras' pictures, for the page's memory of it."""

import math

import numpy as np

from so101_core.config import Config
from so101_core.frames import Array, inverse
from so101_core.history import JointHistory
from so101_core.layout import CUBE_REACH
from so101_core.ports import Frame, Scene, TagFrame
from so101_core.workcell import Workcell
from so101_perception.objects.cube import CubeLocator
from so101_perception.things.colours import rgb_of
from so101_perception.things.watcher import TableWatcher
from so101_web.table_memory import Item, TableMemory

_SPARE = 0.02  # m beyond the reach, past which a thing is no concern of the arm's
_CUBE = 0.95, 0.33, 0.27  # RGB; the real one is white, and would not stand out
_PLATE = 0.13, 0.14, 0.17  # RGB


class Sightings:
    def __init__(self, memory: TableMemory) -> None:
        self._memory, self._watcher = memory, TableWatcher()
        self.untagged: list[Item] = []
        """As the fixed camera last saw them."""

    def by_fixed_camera(
        self,
        workcell: Workcell,
        frame: Frame,
        scene: Scene,
        history: JointHistory,
        at_work: bool,
    ) -> None:
        """While the arm works it hides much, and the time is better spent on that work."""
        config = workcell.config
        reading = None if at_work or scene.camera is None else history.latest()
        tool = None if reading is None else workcell.model.tool_pose(reading[1])
        for label, pose, made in (("cube", scene.cube, _cube), ("plate", scene.plate, _plate)):
            if pose is None:
                self._memory.miss(label, tool)
            else:
                self._memory.see(made(config, pose))
        if at_work or (seen := self._watcher.look(workcell, frame, scene, history)) is None:
            return
        sides = np.tile(frame.rgb.shape[1::-1], 2)
        self.untagged = [
            Item(
                thing.label,
                thing.solid.form,
                thing.solid.pose,
                thing.solid.size,
                rgb_of(thing.colouring.names[0]),
                box=(thing.box / sides).round(4).tolist(),
            )
            for thing in seen
            if math.dist(thing.solid.base[:2], workcell.model.pan_axis[:2]) < CUBE_REACH[1] + _SPARE
        ]
        self._memory.see_untagged(self.untagged)

    def by_wrist_camera(self, config: Config, tags: TagFrame, base_from_camera: Array) -> None:
        """For an arm that has no fixed camera."""
        height = config.table.height + config.cube.size / 2
        if (pose := CubeLocator(config.cube).lying_flat(tags, base_from_camera, height)) is None:
            self._memory.miss("cube", None)
        else:
            self._memory.see(_cube(config, pose))


def table_from_picture(
    matrix: Array, size: tuple[int, int], base_from_camera: Array, height: float
) -> Array | None:
    """The homography from shares of a rectified picture's sides to x and y on the table.

    Its third coordinate is negative above the horizon. None for a camera in the table's plane.
    """
    plane = inverse(base_from_camera)[:3] @ [[1, 0, 0], [0, 1, 0], [0, 0, height], [0, 0, 1]]
    try:
        return np.asarray(np.linalg.inv(matrix @ plane) @ np.diag([*size, 1]))
    except np.linalg.LinAlgError:
        return None


def _cube(config: Config, pose: Array) -> Item:
    edge = config.cube.size
    return Item("cube", "cube", pose, (edge, edge, edge), _CUBE, tagged=True)


def _plate(config: Config, pose: Array) -> Item:
    side = config.plate.size
    return Item("plate", "plate", pose, (side, side, config.plate.thickness), _PLATE, tagged=True)
