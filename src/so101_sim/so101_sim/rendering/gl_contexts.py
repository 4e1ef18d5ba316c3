"""Headless OpenGL contexts. Software ones are reused, since each compiles its own shaders."""

import atexit
import importlib
import os
from contextlib import suppress

import mujoco

from so101_core.errors import So101Error

_idle: list["mujoco.GLContext"] = []


def acquire() -> "mujoco.GLContext":
    with suppress(IndexError):
        return _idle.pop()
    try:
        if _backend() == "disable":
            raise ImportError("MUJOCO_GL is 'disable'")
        # Imported before this package, MuJoCo has chosen GLFW, which aborts without a display.
        module = importlib.import_module("mujoco.osmesa" if _backend() == "osmesa" else "mujoco")
        return module.GLContext(16, 16)
    except (AttributeError, ImportError, RuntimeError) as error:
        raise So101Error(
            "The twin's cameras need headless OpenGL.",
            "On Debian and Ubuntu: sudo apt-get install libosmesa6",
        ) from error


def release(context: "mujoco.GLContext") -> None:
    """Call it in the thread in which the context is current. Any thread may acquire it next."""
    if _backend() != "osmesa":
        context.free()
        return
    from OpenGL import GL, osmesa

    osmesa.OSMesaMakeCurrent(None, None, GL.GL_FLOAT, 0, 0)
    _idle.append(context)


def _backend() -> str:
    return os.environ.get("MUJOCO_GL", "").strip().lower()


@atexit.register
def _free_idle() -> None:
    while _idle:
        _idle.pop().free()
