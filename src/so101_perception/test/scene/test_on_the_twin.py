"""From the twin's pixels, against its true state."""

import math
from dataclasses import replace

import mujoco
import numpy as np
import pytest

from so101_core import ik
from so101_core.errors import NoPlateError
from so101_core.frames import TOOL_FRAME, UP, apply, from_rpy, inverse, rotation_vector, transform
from so101_core.kinematics import load_model
from so101_core.layout import CUBE_TURNS
from so101_perception.objects.cube import CubeLocator
from so101_perception.objects.held_cube import HeldCubeFinder
from so101_perception.objects.plate_edges import find_plate
from so101_perception.scene.estimator import SceneEstimator
from so101_perception.scene.survey import require_plate
from so101_perception.tags.detector import DECIMATION, TagDetector
from so101_sim.rendering.cameras import Exposure
from so101_sim.twin import Twin
from so101_sim.world.footprint import Footprint
from so101_sim.world.homemade import TABLES
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import Clutter, sample_scenario


class Stage:
    """A twin posed at will."""

    def __init__(self, config, scenario):
        self.config, self.twin = config, Twin(config, scenario)
        self.data = self.twin.plant.data
        self._detectors = {k: TagDetector(config.tags.family, v) for k, v in DECIMATION.items()}
        self.twin.plant.put(np.append(config.arm.home, 0))

    def point_jaws_at(self, position, pitch_deg=90):
        model = load_model()
        target = ik.ToolTarget(position, math.radians(pitch_deg), model.level_roll, np.zeros(3))
        self.twin.plant.put(np.append(ik.nearest(model, target, ik.Limits.of(model)), 0.6))

    def put_cube(self, pose):
        joint = self.data.joint("cube")
        joint.qpos[:3] = pose[:3, 3]
        mujoco.mju_mat2Quat(joint.qpos[3:], pose[:3, :3].ravel())

    def look(self, camera):
        mujoco.mj_forward(self.twin.plant.model, self.data)
        frame = self.twin.renderer.render(Exposure(camera, 0, 0.0, (self.data.qpos,) * 3, False))
        return frame, self._detectors[self.config.cameras.named(camera).role].detect(frame)

    def scene(self):
        return SceneEstimator(self.config).estimate(*self.look("overhead"))

    def camera(self, name):
        camera = self.data.camera(name)
        return transform(camera.xpos, camera.xmat.reshape(3, 3) * (1, -1, -1))

    def cube(self):
        return transform(self.data.body("cube").xpos, self.data.body("cube").xmat.reshape(3, 3))

    def plate_miss_mm(self, scene):
        return 1e3 * math.dist(scene.plate[:2, 3], self.data.geom("plate").xpos[:2])


@pytest.fixture
def stage(config):
    stages = []

    def build(profile, seed=0, clutter=None, **changes):
        scenario = replace(sample_scenario(config, PROFILES[profile], seed), **changes)
        if clutter is not None:
            conditions = replace(scenario.conditions, clutter=clutter)
            scenario = replace(scenario, conditions=conditions)
        stages.append(Stage(config, scenario))
        return stages[-1]

    yield build
    for built in stages:
        built.twin.close()


def miss(found, true):
    """Millimetres and degrees."""
    difference = inverse(true) @ found
    turn = np.linalg.norm(rotation_vector(difference))
    return np.array([1e3 * np.linalg.norm(difference[:3, 3]), math.degrees(turn)])


PLATE = Footprint(0.27, -0.08, 0.5, 0.1, 0.1)
CUBE = Footprint(0.2, 0.12, 0.2, 0.03, 0.03)
CLUTTER = (
    Clutter(Footprint(0.4, 0.1, 0, 0.11, 0.11), True, 0.002, (0.04,) * 3),
    Clutter(Footprint(0.42, -0.1, 1.0, 0.13, 0.13), False, 0.002, (0.04,) * 3),
    Clutter(Footprint(0.27, 0.18, 0.2, 0.075, 0.1), False, 0.002, (0.04,) * 3),
    Clutter(Footprint(0.15, -0.17, 0.9, 0.07, 0.07), False, 0.002, (0.04,) * 3),
)


@pytest.mark.parametrize(
    ("profile", "seed", "camera_mm", "mm"),
    [("ideal", seed, 2, 1) for seed in (0, 1)]
    + [("measured", seed, 6, 2) for seed in (10, 20, 30, 40)]
    + [("harsh", seed, 15, 3) for seed in (50, 60)],
)
def test_one_overhead_picture_gives_camera_cube_and_plate(stage, profile, seed, camera_mm, mm):
    table = stage(profile, seed)
    scene = table.scene()
    assert np.all(miss(scene.camera, table.camera("overhead")) < (camera_mm, 0.7))
    assert np.all(miss(scene.cube, table.cube()) < (mm, 2))
    assert table.plate_miss_mm(scene) < mm


def test_the_plate_is_found_with_the_cube_on_it_and_the_cube_at_its_height(stage, config):
    table = stage("measured", plate=PLATE, clutter=())
    height = config.table.height + config.plate.thickness + config.cube.size / 2
    table.put_cube(from_rpy((PLATE.x + 0.03, PLATE.y + 0.01, height), (0, 0, 1)))
    scene = table.scene()
    assert table.plate_miss_mm(scene) < 2
    assert scene.cube[2, 3] == pytest.approx(height)
    assert miss(scene.cube, table.cube())[0] < 2


def test_the_plate_is_found_with_the_arm_in_front_of_it(stage):
    table = stage("measured", plate=PLATE, cube=CUBE, clutter=())

    def black():
        return table.look("overhead")[0].rgb.max(axis=2) < 40

    geom = table.twin.plant.model.geom("plate")
    plate = black()
    geom.pos[0] += 3
    plate &= ~black()
    geom.pos[0] -= 3
    hidden = []
    for offset in ((0.0, 0.0, 0.02), (0.03, 0.02, 0.03), (0.03, -0.03, 0.03), (0.05, 0.02, 0.04)):
        table.point_jaws_at(np.array([PLATE.x, PLATE.y, 0]) + offset)
        hidden.append(1 - black()[plate].mean())
        assert table.plate_miss_mm(table.scene()) < 2.5
    assert max(hidden) > 0.3


def test_dark_things_of_other_shapes_are_not_the_plate(stage):
    table = stage("measured", plate=PLATE, cube=CUBE, clutter=CLUTTER)
    assert table.plate_miss_mm(table.scene()) < 2
    table.twin.plant.model.geom("plate").pos[0] += 3
    scene = table.scene()
    assert scene.cube is not None
    assert scene.plate is None


@pytest.mark.parametrize("pitch_deg", [90, 57, 30], ids=["above", "face-on", "far out"])
def test_the_wrist_camera_finds_the_cube_on_each_face_without_a_flip(stage, config, pitch_deg):
    table = stage("measured", clutter=())
    table.point_jaws_at(np.array([0.25 if pitch_deg > 45 else 0.33, 0.05, 0.08]), pitch_deg)
    table.look("wrist")
    camera, height = table.camera("wrist"), config.table.height + config.cube.size / 2
    spot = camera[:3, 3] + camera[:3, 2] * (height - camera[2, 3]) / camera[2, 2]
    faces = {tuple(turn[2]): turn for turn in CUBE_TURNS}
    for index, turn in enumerate(faces.values()):
        table.put_cube(from_rpy(spot, (0, 0, 0.3 * index)) @ transform(rotation=turn))
        found = CubeLocator(config.cube).in_camera(table.look("wrist")[1], UP @ camera[:3, :3])
        assert np.all(miss(camera @ found, table.cube()) < (2.5, 4))


def wrist_stage(config, profile, seed, pitch_deg):
    """The jaws 50 mm above the plate."""
    plate = Footprint(0.27, 0.03, 0.3 + seed, 0.1, 0.1)
    scenario = replace(sample_scenario(config, PROFILES[profile], seed), plate=plate)
    stage = Stage(config, replace(scenario, conditions=replace(scenario.conditions, clutter=())))
    stage.point_jaws_at(np.array([0.27, 0.03, 0.05]), pitch_deg)
    stage.look("wrist")
    return stage


@pytest.mark.parametrize(("profile", "seed"), [("measured", 1), ("measured", 12), ("harsh", 23)])
def test_the_held_cube_is_found_by_its_edges_where_no_tag_can_be_read(config, profile, seed):
    stage, rng = wrist_stage(config, profile, seed, 50), np.random.default_rng(seed)
    tool = stage.data.body(TOOL_FRAME)
    held = from_rpy((-0.015, 0, -0.004), (-0.8, 0, 0)) @ transform(rotation=CUBE_TURNS[seed])
    stage.put_cube(transform(tool.xpos, tool.xmat.reshape(3, 3)) @ held)
    frame, tags = stage.look("wrist")
    truth, finder = inverse(stage.camera("wrist")) @ stage.cube(), HeldCubeFinder(config)
    guess = truth @ from_rpy(rng.uniform(-0.004, 0.004, 3), rng.uniform(-0.08, 0.08, 3))
    found = finder.find(frame, [guess])
    assert not tags.tags
    assert math.dist(found[:3, 3], truth[:3, 3]) < 0.0015
    assert np.degrees(np.linalg.norm(rotation_vector(inverse(found) @ truth))) < 4

    stage.put_cube(transform((0.1, -0.2, 0.02)))
    assert finder.find(stage.look("wrist")[0], [guess]) is None
    stage.twin.close()


@pytest.mark.parametrize(("profile", "seed"), [("measured", 1), ("measured", 12), ("harsh", 23)])
def test_the_plate_is_found_from_the_wrist_and_not_where_there_is_none(config, profile, seed):
    stage = wrist_stage(config, profile, seed, 60)
    frame, camera = stage.look("wrist")[0], stage.camera("wrist")
    truth = from_rpy((0.27, 0.03, config.table.height + 0.002), (0, 0, 0.3 + seed))
    guess = inverse(camera) @ truth @ from_rpy((0.015, -0.012, 0.002), (0, 0, 0.03))
    free = np.ones((480, 640), np.uint8)
    free[310:] = 0  # the jaws
    assert math.dist(apply(camera, find_plate(frame, guess, 0.1, free))[:2], truth[:2, 3]) < 0.002

    stage.twin.plant.model.geom("plate").pos[0] += 1
    assert find_plate(stage.look("wrist")[0], guess, 0.1, free) is None
    stage.twin.close()


def test_a_small_dim_blurred_tag_is_read_from_overhead(config):
    stage = Stage(config, sample_scenario(config, PROFILES["harsh"], 108))
    assert math.dist(stage.scene().cube[:2, 3], stage.cube()[:2, 3]) < 0.005
    stage.twin.close()


def on_table(config, table, bordered, seed):
    scenario = sample_scenario(config, PROFILES["homemade"], seed, rig_seed=4)
    rig = replace(scenario.rig, table=table)
    if not bordered:
        scenario = replace(scenario, plate=replace(scenario.plate, width=0.1, length=0.1))
    conditions = replace(scenario.conditions, table_rgb=TABLES[table])
    return Stage(config, replace(scenario, rig=rig, conditions=conditions))


@pytest.mark.parametrize(
    ("table", "bordered"),
    [(table, True) for table in TABLES]
    + [(table, False) for table in ("white", "pine", "mid-brown", "walnut", "cutting mat")],
)
def test_the_plate_is_found_on_owners_tables_among_tags_that_were_taped_by_eye(
    config, table, bordered
):
    stage = on_table(config, table, bordered, len(table))
    scene = stage.scene()
    # Those tags put the whole table a little off, so the directions from the camera are compared.
    top = (*stage.data.geom("plate").xpos[:2], config.table.height + config.plate.thickness)
    found = apply(inverse(scene.camera), scene.plate[:3, 3])
    true = apply(inverse(stage.camera("overhead")), top)
    assert math.dist(found * true[2] / found[2], true) < 0.003
    stage.twin.close()


def test_a_black_plate_on_a_black_table_is_refused_for_its_contrast(stage, config):
    scenario = sample_scenario(config, PROFILES["measured"], 0)
    table = stage("measured", conditions=replace(scenario.conditions, table_rgb=(0.045,) * 3))
    with pytest.raises(NoPlateError, match="too little contrast"):
        require_plate(table.scene())
