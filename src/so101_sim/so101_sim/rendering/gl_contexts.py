"""Headless OpenGL contexts. Software ones are reused, since each compiles its own shaders."""

import atexit
import importlib
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import wraps
from typing import ParamSpec, TypeVar

import mujoco

from so101_core.errors import So101Error

_THREAD = "opengl"
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_idle: list["mujoco.GLContext"] = []
_gl_thread = ThreadPoolExecutor(1, _THREAD)


def on_gl_thread(work: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """For a function that uses OpenGL, so that any thread may call it.

    A software context follows its user from thread to thread. macOS's and Windows' stay bound to
    the first, so one thread does all their work.
    """

    @wraps(work)
    def call(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        if _backend() == "osmesa" or threading.current_thread().name.startswith(_THREAD):
            return work(*arguments, **options)
        return _gl_thread.submit(work, *arguments, **options).result()

    return call


def unavailable() -> So101Error:
    if sys.platform == "linux":
        remedy = "On Debian and Ubuntu: sudo apt-get install libosmesa6"
    else:
        remedy = "Install the graphics card's driver, and work at the computer's own screen."
    return So101Error("The twin's cameras need headless OpenGL.", remedy)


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
        raise unavailable() from error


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
