"""Draws the pictures of docs/tutorial.md from the twin: ./so101 exec python tools/draw_tutorial.py

The arm is put into each pose, so no set-up has to run. The cameras' pictures have the twin's flaws.
"""

import copy
import itertools
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
from draw_mounts import FOLDER, looking
from PIL import Image, ImageDraw, ImageFont

from so101.setup.rehearsal import bare_config
from so101_calibration.alignment.poses import PoseChooser
from so101_calibration.alignment.touring import JAW, ROUGHLY_KNOWN
from so101_core import ik
from so101_core.config import load_config
from so101_core.frames import UP, Array, apply, inverse
from so101_core.workcell import Workcell
from so101_perception.printing.setup_sheet import sheet_picture
from so101_sim.people.owner import cleared
from so101_sim.rendering.offscreen import OffscreenRenderer
from so101_sim.twin import Twin
from so101_sim.world.camera_mounts import stand_pose
from so101_sim.world.flaws import CameraStand
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import calibration_scenario
from so101_sim.world.tabletop import toy_name

# isort: split
import mujoco  # after so101_sim has chosen its OpenGL

RIG = 4  # one whose trial thing is a cube
WOOD = 0.80, 0.68, 0.50
RED = 0.8, 0.1, 0.1
STAND = CameraStand(bearing_deg=0.0, height_m=0.62, down_deg=55.0)
SHEET_REACH = 0.27  # m from the pan axis to the sheet's middle
PICK_REACH = 0.22  # m from the pan axis to the cube
FIELD_OF_VIEW = 35.0  # deg
FARTHEST = 2.8  # m; beyond the table, all is painted white
ZOOM = 2  # Pictures are drawn this much larger, and scaled down for smooth edges.
PANEL = 400, 300  # pixels
COLOURS = 96  # A palette keeps the files small.
INK = 25, 25, 25
BLUE = 20, 80, 190
FONT = ImageFont.load_default(17 * ZOOM)


class View:
    """The twin as a bystander sees it, to be drawn on in the world's coordinates."""

    def __init__(self, twin: Twin, eye: Array, at: Array, size: tuple[int, int]) -> None:
        model, data = copy.copy(twin.plant.model), copy.copy(twin.plant.data)
        self._pose, self._size = looking(eye, at), (size[0] * ZOOM, size[1] * ZOOM)
        camera = model.camera("overhead")
        camera.pos, camera.fovy = eye, FIELD_OF_VIEW
        model.vis.global_.offwidth, model.vis.global_.offheight = self._size
        mujoco.mju_mat2Quat(camera.quat, self._pose[:3, :3].ravel())
        mujoco.mj_forward(model, data)
        with closing(OffscreenRenderer(model, data, with_depth=True)) as renderer:
            rgb, depth = renderer.render_whole("overhead", self._size)
            assert depth is not None
            rgb[renderer.metres(depth) > FARTHEST] = 255
        self.image = Image.fromarray(rgb[::-1])
        self._draw = ImageDraw.Draw(self.image)

    def pixel(self, point: Array) -> tuple[float, float]:
        x, y, z = apply(inverse(self._pose), point)
        focal = self._size[1] / 2 / np.tan(np.radians(FIELD_OF_VIEW) / 2)
        return self._size[0] / 2 - focal * x / z, self._size[1] / 2 + focal * y / z

    def line(self, *points: Array, colour: tuple[int, int, int] = BLUE) -> None:
        self._draw.line([self.pixel(point) for point in points], colour, 2 * ZOOM)

    def label(self, text: str, point: Array, offset: tuple[int, int]) -> None:
        """`offset` leads from the point to the text's middle, in pixels."""
        x, y = self.pixel(point)
        middle = x + offset[0] * ZOOM, y + offset[1] * ZOOM
        self._draw.line([(x, y), middle], INK, ZOOM)
        self._draw.circle((x, y), 3 * ZOOM, INK)
        left, top, right, bottom = self._draw.textbbox(middle, text, FONT, "mm", align="center")
        pad = 6 * ZOOM
        box = left - pad, top - pad, right + pad, bottom + pad
        self._draw.rounded_rectangle(box, pad, "white", INK, ZOOM)
        self._draw.text(middle, text, INK, FONT, "mm", align="center")


def staged_twin() -> Twin:
    """With the sheet in front of the arm, and a red cube waiting beside the table."""
    config = bare_config(load_config(), None).changed("arm", camera_mount="hex_nut")
    scenario = cleared(config, calibration_scenario(config, PROFILES["measured"], RIG), "paper")
    assert scenario.sheet is not None
    assert scenario.tabletop is not None
    x, y, _ = apply(scenario.rig.base.matrix(), on_table(config.arm.nominal.pan_axis, SHEET_REACH))
    spot = replace(scenario.sheet.footprint, x=x, y=y, yaw=0.2)
    (toy,) = scenario.tabletop.toys
    red = replace(toy, paint=replace(toy.paint, name="red", rgb=RED))
    scenario = replace(
        scenario,
        rig=replace(scenario.rig, stand=STAND),
        conditions=replace(scenario.conditions, table_rgb=WOOD, clutter=()),
        sheet=replace(scenario.sheet, footprint=spot, away=False),
        tabletop=replace(scenario.tabletop, toys=(red,)),
    )
    return Twin(config, scenario)


def on_table(axis: Array, reach: float, pan: float = 0.0) -> Array:
    return np.array([axis[0] + reach * np.cos(pan), axis[1] + reach * np.sin(pan), 0.0])


def in_world(twin: Twin, point: Array) -> Array:
    return apply(twin.scenario.rig.base.matrix(), point)


def put(twin: Twin, joints: Array | None, jaw: float) -> None:
    assert joints is not None
    twin.plant.put(np.append(joints[:5], jaw))
    mujoco.mj_forward(twin.plant.model, twin.plant.data)


def camera_picture(twin: Twin, camera: str) -> Image.Image:
    poses = (twin.plant.data.qpos.copy(),) * 3
    exposure = replace(twin.exposure_number(camera, 0), poses=poses)
    return Image.fromarray(twin.renderer.render(exposure).rgb)


def table(twin: Twin) -> Image.Image:
    put(twin, Workcell(twin.config).paths.home, 0.4)
    view = View(twin, np.array([0.55, -1.36, 0.78]), np.array([0.36, 0, 0.27]), (810, 540))
    axis = twin.arm.pan_axis
    base, sheet = (in_world(twin, on_table(axis, reach)) for reach in (0, SHEET_REACH))
    camera_symbol(view, stand := stand_pose(twin.config, STAND))
    eye = stand[:3, 3]
    view.line(eye, eye * (1, 1, 0), colour=INK)
    view.label("Fixed camera, 40 to 70 cm up,\nout of the arm's reach", eye, (-210, -25))
    wrist = in_world(twin, twin.arm.camera_pose(twin.plant.true_joints())[:3, 3])
    view.label("Wrist camera", wrist, (70, -65))
    view.label("Clamp the base", base + np.array([0, -0.04, 0.02]), (-70, 75))
    view.label("The sheet, with its middle\n20 to 30 cm from the base", sheet, (60, 100))
    return view.image.reduce(ZOOM)


def camera_symbol(view: View, pose: Array) -> None:
    """The twin has no body for the fixed camera, so its field of view is drawn as a pyramid."""
    sides = (1, 1), (1, -1), (-1, -1), (-1, 1), (1, 1)
    corners = [apply(pose, (0.055 * across, 0.035 * up, 0.09)) for across, up in sides]
    view.line(*corners)
    for corner in corners:
        view.line(pose[:3, 3], corner)


def sheet() -> Image.Image:
    cells = Image.fromarray(sheet_picture(on_screen=False)).rotate(90, expand=True)
    picture = cells.resize((cells.width * 3, cells.height * 3), Image.Resampling.NEAREST)
    ImageDraw.Draw(picture).rectangle((0, 0, picture.width - 1, picture.height - 1), outline=150)
    return picture


def wrist_camera(twin: Twin, chooser: PoseChooser) -> Image.Image:
    middle = on_table(twin.arm.pan_axis, SHEET_REACH)
    put(twin, chooser.looking_at(middle, 0, 0, np.random.default_rng(0), 0.1, (0.24, 0.26)), JAW)
    view = View(twin, np.array([0.5, -0.72, 0.42]), np.array([0.2, 0, 0.12]), PANEL)
    seen = camera_picture(twin, "wrist")
    return strip([("The arm looks at the sheet", view.image), ("The wrist camera's picture", seen)])


def fixed_camera(twin: Twin, chooser: PoseChooser) -> Image.Image:
    put(twin, chooser.holding_at(on_table(twin.arm.pan_axis, 0.3, 0.4) + 0.12 * UP, 0.2, 0), JAW)
    view = View(twin, np.array([0.6, -0.6, 0.5]), np.array([0.19, 0.04, 0.1]), (270, 300))
    seen = camera_picture(twin, "overhead")
    return strip([("The arm shows its jaw", view.image), ("The fixed camera's picture", seen)])


def trial(twin: Twin) -> Image.Image:
    assert twin.scenario.tabletop is not None
    (toy,), arm, panels = twin.scenario.tabletop.toys, twin.arm, []
    address = twin.plant.model.jnt_qposadr[twin.plant.model.body(toy_name(0)).jntadr[0]]
    steps = (  # the pan, the heights of the cube and of the fingertips, and the jaw
        ("1. It looks", -0.25, 0.0, 0.07, 0.7),
        ("2. It lifts", -0.25, 0.05, 0.05, 0.22),
        ("3. It puts down", 0.25, 0.0, 0.0, 0.6),
    )
    for caption, pan, lifted, height, jaw in steps:
        spot = on_table(arm.pan_axis, PICK_REACH, pan) + toy.height / 2 * UP
        grip = np.array([-toy.height / 2, 0, 0])
        target = ik.ToolTarget(spot + height * UP, np.pi / 2, arm.level_roll, grip)
        put(twin, ik.nearest(arm, target, ik.Limits.of(arm)), jaw)
        turn = np.cos(pan / 2), 0, 0, np.sin(pan / 2)
        twin.plant.data.qpos[address : address + 7] = *in_world(twin, spot + lifted * UP), *turn
        view = View(twin, np.array([0.72, -0.36, 0.3]), np.array([0.2, 0, 0.12]), (270, 300))
        panels.append((caption, view.image))
    return strip(panels)


def strip(panels: Sequence[tuple[str, Image.Image]]) -> Image.Image:
    """Side by side, each over its caption."""
    height, gap = PANEL[1] * ZOOM, 8 * ZOOM
    widths = [panel.width * height // panel.height for _, panel in panels]
    lefts = list(itertools.accumulate((width + gap for width in widths), initial=0))
    whole = Image.new("RGB", (lefts[-1] - gap, height + 32 * ZOOM), "white")
    for (caption, panel), left, width in zip(panels, lefts, widths, strict=False):
        whole.paste(panel.resize((width, height), Image.Resampling.LANCZOS), (left, 0))
        ImageDraw.Draw(whole).text((left + width / 2, height + 16 * ZOOM), caption, INK, FONT, "mm")
    return whole.reduce(ZOOM)


def save(picture: Image.Image, path: Path) -> None:
    few = picture.convert("RGB").quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=2)
    few.save(path, optimize=True)


def main() -> None:
    with closing(staged_twin()) as twin:
        chooser = PoseChooser(Workcell(twin.config), ROUGHLY_KNOWN, JAW)
        pictures = {"sheet": sheet(), "table": table(twin), "wrist": wrist_camera(twin, chooser)}
        assert twin.scenario.sheet is not None
        twin.restage(replace(twin.scenario, sheet=replace(twin.scenario.sheet, away=True)))
        pictures |= {"fixed": fixed_camera(twin, chooser), "pick": trial(twin)}
    for name, picture in pictures.items():
        save(picture, FOLDER / f"tutorial-{name}.png")


if __name__ == "__main__":
    main()
