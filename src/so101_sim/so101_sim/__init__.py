"""The twin: MuJoCo behind virtual servos and cameras, and the judge that scores it."""

import ctypes.util
import os
import sys

# MuJoCo picks its OpenGL when first imported. Software rendering needs no display, and gives the
# same pixels on every machine.
if sys.platform == "linux" and "MUJOCO_GL" not in os.environ:
    os.environ["MUJOCO_GL"] = "osmesa" if ctypes.util.find_library("OSMesa") else "disable"
