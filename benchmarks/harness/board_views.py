"""The calibration board, held by hand before one of the twin's cameras."""

import itertools
import math
import xml.etree.ElementTree as ET
from collections.abc import Iterator

import cv2
import mujoco
import numpy as np

from so101_core.config import Config, load_config
from so101_core.frames import Array, from_rpy, inverse, quaternion, transform
from so101_core.ports import Frame
from so101_perception.intrinsics import board
from so101_sim.rendering.cameras import Exposure, Renderer
from so101_sim.world.arm_mjcf import OPTICAL_FROM_MUJOCO, add
from so101_sim.world.camera_mounts import camera_mounts
from so101_sim.world.scenario import Scenario
from so101_sim.world.scene_mjcf import INK, WHITE

_MARGIN_CELLS, _TEXELS = 5, 16
_MOST_TILT = math.radians(35)
_DRIFT, _WOBBLE = 0.005, math.radians(2)
"""Of a hand that holds still: sigma in m/s and rad/s, on each axis."""
_FRAMES_A_POSE, _TIME_A_POSE = 2, 2.0
_AIMS = list(itertools.product((-0.38, 0, 0.38), (-0.33, 0, 0.33)))


class BoardCamera:
    """The Camera port. Its owner holds the board in each ninth of the picture in turn.

    The pictures come from the twin's renderer and optics, with the scenario's flaws.
    """

    def __init__(self, config: Config, scenario: Scenario, name: str) -> None:
        self._name, self._camera = name, config.cameras.named(name)
        self._exposure = camera_mounts(config, scenario.rig)[name].flaws.exposure_s
        # The renderer blurs for a plane at this height. The camera moves, and the board lies there.
        height = config.table.height + config.cube.size
        self._world_from_board = from_rpy((0, 0, height), (math.pi, 0, 0))
        self._renderer = Renderer(_model(height, scenario), config, scenario)
        self.true_focal = float(self._renderer.optics[name].pinhole[0, 0])
        self._frames = self._film(
            np.random.default_rng([6, scenario.seed, config.cameras.names.index(name)])
        )

    def next_frame(self, after: float) -> Frame:
        return next(frame for frame in self._frames if frame.stamp > after)

    def close(self) -> None:
        self._renderer.close()

    def _film(self, rng: np.random.Generator) -> Iterator[Frame]:
        for number, aim in enumerate(itertools.cycle(_AIMS)):
            held, motion = self._hold(aim, rng), rng.normal(0, [[_DRIFT], [_WOBBLE]], (2, 3))
            for index in range(_FRAMES_A_POSE):
                time = index / 30
                times = time + np.array([-0.5, 0, 0.5]) * self._exposure
                start, middle, end = (self._qpos(held @ from_rpy(*(motion * t))) for t in times)
                stamp, serial = number * _TIME_A_POSE + time, number * _FRAMES_A_POSE + index
                exposure = Exposure(self._name, serial, stamp, (start, middle, end), False)
                yield self._renderer.render(exposure)

    def _hold(self, aim: tuple[float, float], rng: np.random.Generator) -> Array:
        """camera_from_board, with the board's z away from the camera."""
        size = np.array([self._camera.width, self._camera.height])
        ray = np.append((aim + rng.uniform(-0.08, 0.08, 2)) * size / self.true_focal, 1)
        depth = board.COLUMNS * board.SQUARE * self.true_focal / size[1] / rng.uniform(0.55, 0.9)
        tilt = rng.uniform(-_MOST_TILT, _MOST_TILT, 2)
        spin = from_rpy((0, 0, 0), (0, 0, rng.choice([0, math.pi / 2]) + rng.normal(0, 0.25)))
        return from_rpy(ray * depth, (tilt[0], tilt[1], 0)) @ spin

    def _qpos(self, camera_from_board: Array) -> Array:
        pose = self._world_from_board @ inverse(camera_from_board)
        return np.hstack([pose[:3, 3], np.roll(quaternion(pose), 1)])


def _model(height: float, scenario: Scenario) -> mujoco.MjModel:
    cells = np.pad(board.board_image(), _MARGIN_CELLS, constant_values=True)
    print_ = np.where(cells, WHITE, INK).astype(np.uint8).repeat(_TEXELS, 0).repeat(_TEXELS, 1)
    root = ET.Element("mujoco")
    add(root, "statistic", extent=1)
    visual, assets, world = (add(root, part) for part in ("visual", "asset", "worldbody"))
    add(visual, "map", znear=0.008, zfar=4)
    add(visual, "quality", offsamples=0, shadowsize=0)
    add(visual, "headlight", active=0)
    add(assets, "texture", name="board", type="2d", file="board.png")
    add(assets, "material", name="board", texture="board", specular=0)
    half = (*(np.array(cells.shape[::-1]) * board.CELL / 2), 2e-5)
    add(world, "geom", transform((0, 0, height)), type="box", size=half, material="board")
    table = (*scenario.conditions.table_rgb, 1)
    add(world, "geom", transform((0, 0, height - 0.1)), type="plane", size=(3, 3, 1), rgba=table)
    light = {"diffuse": [0.55] * 3, "ambient": [0.4] * 3, "specular": "0 0 0"}
    add(world, "light", None, type="directional", dir=(-0.3, 0.2, -1), castshadow="false", **light)
    hand = add(world, "body")
    add(hand, "freejoint")
    add(hand, "inertial", pos=(0, 0, 0), mass=1, diaginertia=(1, 1, 1))
    for name in load_config().cameras.names:
        add(hand, "camera", OPTICAL_FROM_MUJOCO, name=name)
    files = {"board.png": cv2.imencode(".png", print_)[1].tobytes()}
    return mujoco.MjModel.from_xml_string(ET.tostring(root, encoding="unicode"), files)
