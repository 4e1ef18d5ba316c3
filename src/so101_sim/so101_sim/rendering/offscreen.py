"""Draws a MuJoCo scene through one of its cameras, with OpenGL and no display."""

from itertools import product
from typing import NamedTuple

import cv2
import mujoco
import numpy as np
from numpy.typing import NDArray

from so101_core.ports import Image
from so101_sim.rendering import gl_contexts

_CORNERS = np.array([*product((-1, 1), repeat=3)])
_MARGIN = 2  # pixels around a region, for rounding and smoothed edges
_STATIC, _DYNAMIC = mujoco.mjtCatBit.mjCAT_STATIC, mujoco.mjtCatBit.mjCAT_DYNAMIC
_ALL = _DYNAMIC, _STATIC
"""What moves is rendered first, since the table is then not filled in behind it."""


class RenderedImage(NamedTuple):
    rgb: Image
    depth: NDArray[np.float32] | None


class OffscreenRenderer:
    """Use it in one thread at a time. Pictures are upside down, as OpenGL has them.

    In software, filling in the table costs more than all else. So a camera that stands still keeps
    a picture of what stands still, and draws anew only the window that holds the rest.
    """

    def __init__(
        self, model: mujoco.MjModel, data: mujoco.MjData, with_depth: bool = False
    ) -> None:
        self._with_depth = with_depth
        self._gl: mujoco.GLContext | None = None
        self._buffers: dict[tuple[int, int], mujoco.MjrContext] = {}
        self._shown: dict[tuple[int, int], mujoco.MjModel] = {}
        self.show(model, data)

    def show(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        """Another scene of the same rig. Setting OpenGL up anew would cost twenty pictures."""
        self._model, self._data = model, data
        self._scene = mujoco.MjvScene(model, maxgeom=model.ngeom + 100)
        for effect in ("SHADOW", "REFLECTION", "SKYBOX", "HAZE"):
            self._scene.flags[getattr(mujoco.mjtRndFlag, f"mjRND_{effect}")] = False
        bodies = model.geom_bodyid
        steered = model.body_mocapid[model.body_rootid[bodies]] >= 0
        self._moves = (model.body_weldid[bodies] != 0) | steered
        self._backdrops: dict[str, tuple[object, RenderedImage]] = {}

    @gl_contexts.on_gl_thread
    def render(self, camera: str, size: tuple[int, int]) -> RenderedImage:
        if self._model.camera(camera).bodyid != 0:
            return self.render_whole(camera, size)
        view, model = self._data.camera(camera), self._model
        still = view.xpos, view.xmat, model.geom_pos, model.geom_quat, model.geom_rgba
        key = size, np.concatenate(still, axis=None).tobytes()
        if camera not in self._backdrops or self._backdrops[camera][0] != key:
            self._backdrops[camera] = key, self.render_whole(camera, size, (_STATIC,))
        _, backdrop = self._backdrops[camera]
        whole = RenderedImage(
            backdrop.rgb.copy(), None if backdrop.depth is None else backdrop.depth.copy()
        )
        (left, bottom), (right, top) = window = self._window(camera, size)
        if left < right and bottom < top:
            self._prepare(camera, size, _ALL)
            self._narrow(window, size)
            for layer, part in zip(
                whole, self._paint(size, right - left, top - bottom), strict=True
            ):
                if layer is not None and part is not None:
                    layer[bottom:top, left:right] = part
        return whole

    def metres(self, depth: NDArray[np.float32]) -> NDArray[np.float32]:
        """Along the camera's axis, from OpenGL's depth values."""
        limits, extent = self._model.vis.map, self._model.stat.extent
        near, far = float(limits.znear * extent), float(limits.zfar * extent)
        return np.asarray(near * far / (near + depth * (far - near)), np.float32)

    @gl_contexts.on_gl_thread
    def render_whole(
        self, camera: str, size: tuple[int, int], what: tuple[int, ...] = _ALL
    ) -> RenderedImage:
        self._prepare(camera, size, what)
        return self._paint(size, *size)

    def _open(self, size: tuple[int, int]) -> None:
        """Each size has a buffer of its own, since clearing a part of one is slow."""
        if self._gl is None:
            self._gl = gl_contexts.acquire()
        self._gl.make_current()
        if self._shown.get(size) is not self._model:
            self._load_textures(size)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._buffers[size])

    def _load_textures(self, size: tuple[int, int]) -> None:
        from OpenGL import GL  # only now, when MuJoCo has told it which OpenGL to load

        if size not in self._buffers:
            self._model.vis.global_.offwidth, self._model.vis.global_.offheight = size
            font = mujoco.mjtFontScale.mjFONTSCALE_50
            try:
                self._buffers[size] = mujoco.MjrContext(self._model, font)
            except mujoco.FatalError as error:  # as with Windows' own OpenGL 1.1
                raise gl_contexts.unavailable() from error
            self._buffers[size].readDepthMap = mujoco.mjtDepthMap.mjDEPTH_ZEROFAR
        model, buffer, shown = self._model, self._buffers[size], self._shown.get(size, self._model)
        for texture in range(model.ntex):
            if not np.array_equal(_texels(model, texture), _texels(shown, texture)):
                mujoco.mjr_uploadTexture(model, buffer, texture)
            if model.texture(texture).name == "table":
                # Its texels are larger than pixels, so choosing a mipmap would only cost time.
                GL.glBindTexture(GL.GL_TEXTURE_2D, int(buffer.texture[texture]))
                GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR)
        self._shown[size] = model

    def close(self) -> None:
        if self._gl is not None:
            self._release(self._gl)
        self._gl, self._buffers, self._shown = None, {}, {}

    @gl_contexts.on_gl_thread
    def _release(self, context: "mujoco.GLContext") -> None:
        context.make_current()
        for buffer in self._buffers.values():
            buffer.free()
        gl_contexts.release(context)

    def _prepare(self, name: str, size: tuple[int, int], what: tuple[int, ...]) -> None:
        self._open(size)
        camera = mujoco.MjvCamera()
        camera.type, camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, self._data.camera(name).id
        world = self._model, self._data, mujoco.MjvOption(), mujoco.MjvPerturb()
        mujoco.mjv_updateScene(*world, camera, what[0], self._scene)
        for kind in what[1:]:
            mujoco.mjv_addGeoms(*world, kind, self._scene)

    def _paint(self, size: tuple[int, int], width: int, height: int) -> RenderedImage:
        from OpenGL import GL

        viewport = mujoco.MjrRect(0, 0, width, height)
        mujoco.mjr_render(viewport, self._scene, self._buffers[size])
        depth = np.empty((height, width), np.float32) if self._with_depth else None
        mujoco.mjr_readPixels(None, depth, viewport, self._buffers[size])  # selects the buffer too
        # Mesa copies RGBA as it is, but takes five times as long as OpenCV to make RGB of it.
        rgba = np.empty((height, width, 4), np.uint8)
        GL.glReadPixels(0, 0, width, height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, rgba)  # type: ignore[arg-type,unused-ignore]
        return RenderedImage(np.asarray(cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB), np.uint8), depth)

    def _window(self, camera: str, size: tuple[int, int]) -> list[list[int]]:
        """The first and the last corner of the pixels in which anything that can move may show."""
        model, data, view = self._model, self._data, self._data.camera(camera)
        moves = self._moves
        boxes, turns = model.geom_aabb[moves], data.geom_xmat[moves].reshape(-1, 3, 3)
        own = boxes[:, None, :3] + _CORNERS * boxes[:, None, 3:]
        corners = own @ turns.transpose(0, 2, 1) + data.geom_xpos[moves, None]
        above = corners[..., 2].max(axis=1) > data.geom("table").xpos[2]
        seen = (corners[above].reshape(-1, 3) - view.xpos) @ view.xmat.reshape(3, 3)
        if not len(seen) or seen[:, 2].max() >= 0:
            return [[0, 0], list(size)]
        focal = size[1] / 2 / np.tan(np.radians(model.camera(camera).fovy) / 2)
        pixels = np.divide(size, 2) - focal * seen[:, :2] / seen[:, 2:]
        ends = pixels.min(axis=0) - _MARGIN, pixels.max(axis=0) + _MARGIN
        return list(np.clip(ends, 0, size).astype(int).tolist())

    def _narrow(self, window: list[list[int]], size: tuple[int, int]) -> None:
        for eye in self._scene.camera:
            pitch = (eye.frustum_top - eye.frustum_bottom) / size[1]
            (left, bottom), (right, top) = pitch * (np.array(window) - np.divide(size, 2))
            eye.frustum_center, eye.frustum_width = (left + right) / 2, (right - left) / 2
            eye.frustum_bottom, eye.frustum_top = bottom, top


def _texels(model: mujoco.MjModel, texture: int) -> Image:
    count = model.tex_width[texture] * model.tex_height[texture] * model.tex_nchannel[texture]
    return np.asarray(model.tex_data[model.tex_adr[texture] :][:count])
