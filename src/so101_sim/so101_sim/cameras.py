"""The twin's cameras: when they expose, when their frames arrive, and what is in them."""

import copy
import importlib
import math
import os
from dataclasses import dataclass, replace
from types import ModuleType

import mujoco
import numpy as np

from so101_core.config import CameraConfig, Config
from so101_core.errors import So101Error
from so101_core.frames import UP, Array, inverse, transform
from so101_core.ports import Frame, Image
from so101_sim.arm_mjcf import OPTICAL_FROM_MUJOCO
from so101_sim.optics import Optics
from so101_sim.scenario import Scenario

CAMERAS = ("wrist", "overhead")


@dataclass(frozen=True, eq=False)
class Stage:
    """What stands still in the pictures."""

    model: mujoco.MjModel
    scenario: Scenario


@dataclass(frozen=True)
class Exposure:
    """All that is needed to render a frame later, in any thread."""

    camera: str
    index: int
    stamp: float
    poses: tuple[Array, Array, Array]
    """qpos at its start, middle and end."""
    covered: bool
    obstacle: Array | None = None
    """Its position and quaternion."""
    stage: Stage | None = None
    """None for the renderer's own."""


class Shutter:
    def __init__(self, name: str, config: Config, scenario: Scenario) -> None:
        self.name = name
        self.flaws = getattr(scenario.rig, f"{name}_camera")
        self.period: float = 1 / getattr(config.cameras, name).rate
        self.plugged_in = True
        self.covered = False

    def newest(self, now: float) -> int:
        """The index of the last frame to have arrived. Frame n is exposed at n periods."""
        return math.floor((now - self.flaws.frame_delay_s) / self.period + 1e-9)

    def stamp(self, index: int) -> float:
        return float(index * self.period + self.flaws.stamp_delay_s)


class Renderer:
    """Use it in one thread at a time."""

    def __init__(
        self,
        model: mujoco.MjModel,
        config: Config,
        scenario: Scenario,
        size: tuple[int, int] | None = None,
    ) -> None:
        """Pictures that are to be scaled down to `size` are drawn at no more than twice that."""
        self._config, self._size = config, size
        self._gl: mujoco.GLContext | None = None
        self._context: mujoco.MjrContext | None = None
        self._load(Stage(model, scenario))

    def _load(self, stage: Stage) -> None:
        self.close()
        self.stage, config, scenario = stage, self._config, stage.scenario
        model = stage.model if self._size is None else copy.copy(stage.model)
        self._model, self._data = model, mujoco.MjData(model)
        self._seed = scenario.seed
        self._surface = config.table.height + config.cube.size
        self.optics = {
            name: _optics(config.cameras.named(name), name, scenario, self._size)
            for name in CAMERAS
        }
        for name, optics in self.optics.items():
            model.camera(name).fovy = optics.pinhole_view_deg
        sizes = np.array([optics.pinhole_size for optics in self.optics.values()])
        model.vis.global_.offwidth, model.vis.global_.offheight = sizes.max(axis=0).tolist()
        self._scene = mujoco.MjvScene(model, maxgeom=model.ngeom + 100)
        for effect in ("SHADOW", "REFLECTION", "SKYBOX", "HAZE"):
            self._scene.flags[getattr(mujoco.mjtRndFlag, f"mjRND_{effect}")] = False

    def render(self, exposure: Exposure) -> Frame:
        if exposure.stage not in (None, self.stage):
            self._load(exposure.stage or self.stage)
        optics = self.optics[exposure.camera]
        if exposure.obstacle is not None:
            self._data.mocap_pos[0], self._data.mocap_quat[0] = np.split(exposure.obstacle, [3])
        start, end, middle = (self._pose(exposure.camera, exposure.poses[i]) for i in (0, 2, 1))
        # The blur is that of the plane of the cube's top, as the camera moves over it.
        moved = inverse(end) @ start
        normal, height = UP @ middle[:3, :3], max(middle[2, 3] - self._surface, 0.02)
        plane = moved[:3, :3] - np.outer(moved[:3, 3], normal) / height
        motion = optics.pinhole @ plane @ np.linalg.inv(optics.pinhole)
        rng = np.random.default_rng([4, self._seed, CAMERAS.index(exposure.camera), exposure.index])
        picture = self._draw(exposure.camera, *optics.pinhole_size)
        if exposure.covered:
            picture //= 64
        return Frame(exposure.stamp, optics.develop(picture, motion, rng), optics.lens)

    def open(self) -> None:
        if self._gl is None:
            try:
                self._gl = _backend().GLContext(16, 16)
            except (AttributeError, ImportError, RuntimeError) as error:
                raise So101Error(
                    "The twin's cameras need headless OpenGL. On Debian and Ubuntu: "
                    "sudo apt-get install libosmesa6"
                ) from error
            self._gl.make_current()
            self._context = mujoco.MjrContext(self._model, mujoco.mjtFontScale.mjFONTSCALE_50)
            mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        self._gl.make_current()

    def close(self) -> None:
        if self._gl is not None and self._context is not None:
            self._gl.make_current()
            self._context.free()
            self._gl.free()
        self._gl = self._context = None

    def _pose(self, camera: str, qpos: Array) -> Array:
        self._data.qpos[:] = qpos
        mujoco.mj_kinematics(self._model, self._data)
        mujoco.mj_camlight(self._model, self._data)
        view = self._data.camera(camera)
        return transform(view.xpos, view.xmat.reshape(3, 3)) @ OPTICAL_FROM_MUJOCO

    def _draw(self, name: str, width: int, height: int) -> Image:
        self.open()
        camera = mujoco.MjvCamera()
        camera.type, camera.fixedcamid = (
            mujoco.mjtCamera.mjCAMERA_FIXED,
            self._model.camera(name).id,
        )
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(
            self._model, self._data, mujoco.MjvOption(), None, camera, everything, self._scene
        )
        viewport, picture = (
            mujoco.MjrRect(0, 0, width, height),
            np.empty((height, width, 3), np.uint8),
        )
        mujoco.mjr_render(viewport, self._scene, self._context)
        mujoco.mjr_readPixels(picture, None, viewport, self._context)
        return picture


def _optics(
    camera: CameraConfig, name: str, scenario: Scenario, size: tuple[int, int] | None
) -> Optics:
    """With fewer pixels, each has the noise and blur that averaging the full ones would leave."""
    conditions = scenario.conditions
    share = 1.0 if size is None else 2 * max(size[0] / camera.width, size[1] / camera.height)
    if share < 1:
        width, height = (2 * round(share * side / 2) for side in (camera.width, camera.height))
        camera = camera.model_copy(update={"width": width, "height": height})
        noise, blur = conditions.noise_sigma * share, conditions.blur_sigma_px * share
        conditions = replace(conditions, noise_sigma=noise, blur_sigma_px=blur)
    return Optics(camera, getattr(scenario.rig, f"{name}_camera"), conditions)


def _backend() -> ModuleType:
    """Imported before this package, MuJoCo has chosen GLFW, which aborts without a display."""
    chosen = os.environ.get("MUJOCO_GL", "").strip().lower()
    if chosen == "disable":
        raise ImportError("MUJOCO_GL is 'disable'")
    return importlib.import_module("mujoco.osmesa" if chosen == "osmesa" else "mujoco")
