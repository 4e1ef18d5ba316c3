"""What the world does to the twin's arm: a weight hung on it, a hand, a block in its way."""

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from so101_core.frames import TOOL_FRAME, UP, Array
from so101_core.kinematics import GRAVITY
from so101_sim.world.plant import Plant

_IMMOVABLE = 1e6  # kg of added inertia, against which no servo moves it


def fingertips(plant: Plant) -> Array:
    return np.array(plant.data.body(TOOL_FRAME).xpos)


def push(plant: Plant, force: ArrayLike) -> None:
    """Newtons on the fingertips, in the world's frame, until the next call."""
    # MuJoCo pushes at the centre of mass, and puts that of a massless body beside its origin.
    plant.model.body(TOOL_FRAME).ipos[:] = 0
    plant.data.body(TOOL_FRAME).xfrc_applied[:3] = force


def hang(plant: Plant, mass: float) -> None:
    """Kilograms on a string from the fingertips."""
    push(plant, -mass * GRAVITY * UP)


def put_cube(plant: Plant, position: ArrayLike, quaternion: ArrayLike = (1, 0, 0, 0)) -> None:
    cube = plant.data.joint("cube")
    cube.qpos[:3], cube.qpos[3:], cube.qvel[:] = position, quaternion, 0


def fix_cube(plant: Plant, position: ArrayLike) -> None:
    """Makes the cube an obstacle that nothing moves, also in mid-air."""
    first = plant.model.joint("cube").dofadr[0]
    plant.model.dof_armature[first : first + 6] = _IMMOVABLE
    mujoco.mj_setConst(plant.model, mujoco.MjData(plant.model))
    put_cube(plant, position)


def contact_force(plant: Plant, geom: str) -> float:
    """Newtons with which anything presses on this geom, the cube on the table included."""
    contacts = plant.data.contact
    rows = contacts.efc_address[(contacts.geom == plant.model.geom(geom).id).any(axis=1)]
    return float(plant.data.efc_force[rows[rows >= 0]].sum())
