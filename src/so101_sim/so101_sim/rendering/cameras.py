"""The twin's cameras: when they expose, when their frames arrive, and what is in them."""

import copy
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import mujoco
import numpy as np

from so101_core.config import CameraConfig, Config
from so101_core.frames import UP, Array, inverse, transform
from so101_core.mirroring import flipped
from so101_core.ports import Frame, Lens
from so101_perception.intrinsics.lenses import configured_lens
from so101_sim.rendering.offscreen import OffscreenRenderer
from so101_sim.rendering.optics import Optics
from so101_sim.rendering.shadows import ShadowMap
from so101_sim.world.arm_mjcf import OPTICAL_FROM_MUJOCO
from so101_sim.world.camera_mounts import camera_mounts
from so101_sim.world.flaws import CameraFlaws
from so101_sim.world.scenario import Conditions, Scenario

_COVERED = 2  # levels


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
    mirrored: bool = False

    def looks_like(self, other: "Exposure") -> bool:
        mine, theirs = (
            (e.camera, e.index, e.stamp, e.covered, e.stage, e.mirrored) for e in (self, other)
        )
        here, there = (
            np.hstack([*e.poses, () if e.obstacle is None else e.obstacle]) for e in (self, other)
        )
        return mine == theirs and np.array_equal(here, there)


class Shutter:
    def __init__(self, name: str, config: Config, scenario: Scenario) -> None:
        self.name = name
        self.flaws = camera_mounts(config, scenario.rig)[name].flaws
        self.period: float = 1 / config.cameras.named(name).rate
        self.plugged_in = True
        self.covered = self.mirrored = False

    def newest(self, now: float) -> int:
        """The index of the last frame to have arrived. Frame n is exposed at n periods."""
        return math.floor((now - self.flaws.frame_delay_s) / self.period + 1e-9)

    def exposed(self, now: float) -> int:
        """The index of the last frame whose exposure is over."""
        return math.floor((now - self.flaws.exposure_s / 2) / self.period)

    def first_after(self, stamp: float) -> float:
        """The index of the first frame that is stamped later."""
        return float(np.floor((stamp - self.flaws.stamp_delay_s) / self.period + 1e-9) + 1)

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
        """Pictures that are to be scaled down to `size` are rendered at no more than twice that."""
        self._config, self._size = config, size
        self.lenses = own_lenses(config)
        """What the frames carry in place of the intrinsics that an owner is taken to have."""
        self._load(Stage(model, scenario))
        self._offscreen = OffscreenRenderer(
            self._model, self._data, with_depth=self._shadows is not None
        )

    def _load(self, stage: Stage) -> None:
        self.stage, config, scenario = stage, self._config, stage.scenario
        model = stage.model if self._size is None else copy.copy(stage.model)
        self._model, self._data = model, mujoco.MjData(model)
        self._seed = scenario.seed
        shadows = scenario.conditions.shadows
        self._shadows = None if shadows is None else ShadowMap(model, shadows)
        self._surface = config.table.height + config.cube.size
        self._mounts = camera_mounts(config, scenario.rig)
        self.optics = {
            name: _optics(config.cameras.named(name), mount.flaws, scenario.conditions, self._size)
            for name, mount in self._mounts.items()
        }
        for name, optics in self.optics.items():
            model.camera(self._mounts[name].model_name).fovy = optics.pinhole_view_deg

    def render(self, exposure: Exposure) -> Frame:
        if exposure.stage not in (None, self.stage):
            self._load(exposure.stage or self.stage)
            self._offscreen.show(self._model, self._data)
        optics, mount = self.optics[exposure.camera], self._mounts[exposure.camera]
        if exposure.obstacle is not None:
            self._data.mocap_pos[0], self._data.mocap_quat[0] = np.split(exposure.obstacle, [3])
        start, end, middle = (self._pose(mount.model_name, exposure.poses[i]) for i in (0, 2, 1))
        # The blur is that of the plane of the cube's top, as the camera moves over it.
        moved = inverse(end) @ start
        normal, height = UP @ middle[:3, :3], max(middle[2, 3] - self._surface, 0.02)
        plane = moved[:3, :3] - np.outer(moved[:3, 3], normal) / height
        motion = optics.pinhole @ plane @ np.linalg.inv(optics.pinhole)
        rng = np.random.default_rng([4, self._seed, mount.number, exposure.index])
        picture, distances = self._offscreen.render(mount.model_name, optics.pinhole_size)
        if exposure.covered:
            picture[:] = _COVERED
        light = depth = None
        if self._shadows is not None and distances is not None:
            depth = self._offscreen.metres(optics.coarse(distances))
            light = self._shadows.light(self._data, middle, optics.rays, depth)
        rgb = optics.develop(picture, motion, rng, light, depth)
        frame = Frame(exposure.stamp, rgb, optics.lens)
        frame = flipped(frame) if exposure.mirrored else frame
        return replace(frame, lens=self.lenses.get(exposure.camera, frame.lens))

    def lens(self, camera: str) -> Lens:
        return self.lenses.get(camera, self.optics[camera].lens)

    def open(self, names: Iterable[str] | None = None) -> None:
        """Does now what would slow the first pictures, and raises if OpenGL is missing."""
        for name in self._mounts if names is None else names:
            mount = self._mounts[name]
            self._pose(mount.model_name, self._model.qpos0)
            self._offscreen.render(mount.model_name, self.optics[name].pinhole_size)

    def close(self) -> None:
        self._offscreen.close()

    def _pose(self, camera: str, qpos: Array) -> Array:
        self._data.qpos[:] = qpos
        mujoco.mj_kinematics(self._model, self._data)
        mujoco.mj_camlight(self._model, self._data)
        view = self._data.camera(camera)
        return transform(view.xpos, view.xmat.reshape(3, 3)) @ OPTICAL_FROM_MUJOCO


def own_lenses(config: Config) -> dict[str, Lens]:
    """Those that `so101 setup` has fitted to a twin, whose cameras have no device."""
    cameras = {name: config.cameras.named(name) for name in config.cameras.names}
    return {
        name: configured_lens(config, name)
        for name, camera in cameras.items()
        if camera.intrinsics and not (camera.device or config.table.corner_tags)
    }


def _optics(
    camera: CameraConfig, flaws: CameraFlaws, conditions: Conditions, size: tuple[int, int] | None
) -> Optics:
    """With fewer pixels, each has the noise and blur that averaging the full ones would leave."""
    share = 1.0 if size is None else 2 * max(size[0] / camera.width, size[1] / camera.height)
    if share < 1:
        width, height = (2 * round(share * side / 2) for side in (camera.width, camera.height))
        camera = camera.model_copy(update={"width": width, "height": height})
        noise, blur = conditions.noise_sigma * share / 2, conditions.blur_sigma_px * share / 2
        conditions = replace(conditions, noise_sigma=noise, blur_sigma_px=blur)
        flaws = replace(flaws, defocus_px=flaws.defocus_px * share / 2, jpeg_quality=None)
    return Optics(camera, flaws, conditions, share < 1)
