"""Draws the pictures of docs/mounts.md from the twin: ./so101 exec python tools/draw_mounts.py"""

from contextlib import closing
from pathlib import Path

import cv2
import numpy as np

from so101_core.config import load_config
from so101_core.frames import UP, Array, apply, inverse, length, transform
from so101_core.mounts import MOUNTS
from so101_sim.rendering.offscreen import OffscreenRenderer
from so101_sim.twin import Twin
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import sample_scenario

# isort: split
import mujoco  # after so101_sim has chosen its OpenGL

FOLDER = Path(__file__).resolve().parent.parent / "docs/images"
SIZE = 1040, 840
FIELD_OF_VIEW = 30.0  # deg
FROM_THE_HAND = np.array([(0.02, -0.42, 0.04), (0.38, 0.0, 0.2)])  # the side, and the front
INK = (30, 30, 30)


def looking(eye: Array, at: Array) -> Array:
    """A camera's pose as MuJoCo has it, with z pointing back."""
    back = (eye - at) / length(eye - at)
    right = np.cross(UP, back) / length(np.cross(UP, back))
    return transform(eye, np.column_stack([right, np.cross(back, right), back]))


def view(twin: Twin, offset: Array) -> np.ndarray:
    model, data, q = twin.plant.model, twin.plant.data, twin.plant.true_joints()
    hand = twin.arm.link_pose(q, "gripper_link")[:3, 3] + (0.035, 0, 0.03)
    pose, camera = looking(hand + offset, hand), model.camera("overhead")
    camera.pos, camera.fovy = pose[:3, 3], FIELD_OF_VIEW
    mujoco.mju_mat2Quat(camera.quat, pose[:3, :3].ravel())
    mujoco.mj_forward(model, data)
    with closing(OffscreenRenderer(model, data, with_depth=True)) as renderer:
        rgb, depth = renderer.render_whole("overhead", SIZE)
        assert depth is not None
        rgb[renderer.metres(depth) > length(offset) + 0.12] = 255
    picture = np.ascontiguousarray(rgb[::-1, :, ::-1])
    places = {
        "camera": twin.arm.camera_pose(q)[:3, 3],
        "moving jaw": data.geom("moving_jaw_2").xpos,
    }
    focal = SIZE[1] / 2 / np.tan(np.radians(FIELD_OF_VIEW) / 2)
    for (name, place), rise in zip(places.items(), (-110, 170), strict=True):
        x, y, z = apply(inverse(pose), place)
        tip = np.rint(np.divide(SIZE, 2) + focal * np.array([-x, y]) / z).astype(int)
        tail = tip + np.array([90, rise])
        cv2.arrowedLine(picture, tail.tolist(), tip.tolist(), INK, 3, cv2.LINE_AA)
        corner = tail + np.array([-80, 10 + 28 * np.sign(rise)])
        cv2.putText(picture, name, corner.tolist(), cv2.FONT_HERSHEY_SIMPLEX, 1.3, INK, 3, 16)
    return picture


def main() -> None:
    for mount in MOUNTS:
        config = load_config().changed("arm", camera_mount=mount)
        twin = Twin(config, sample_scenario(config, PROFILES["ideal"], 0))
        twin.plant.put(np.array([0, -0.3, 0.3, 0, twin.arm.level_roll, 0.5]))
        both = np.hstack([view(twin, offset) for offset in FROM_THE_HAND])
        small = cv2.resize(both, None, fx=0.35, fy=0.35, interpolation=cv2.INTER_AREA)
        cv2.imwrite(str(FOLDER / f"mount-{mount}.png"), small)


if __name__ == "__main__":
    main()
