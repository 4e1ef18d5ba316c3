"""`eval --mjcf`: someone else's bodies behind our servos, flaws and judge."""

from contextlib import closing
from dataclasses import replace

import mujoco
import numpy as np
import pytest
from blind_pick import BlindPick, easy_scenario

from so101_core.frames import quaternion
from so101_core.joints import JOINTS
from so101_core.kinematics import load_model
from so101_eval import batch
from so101_eval.episode import Setup
from so101_sim.twin import Twin
from so101_sim.world import foreign_mjcf, foreign_model
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import sample_scenario

TETRAHEDRON = "v 0 0 0\nv .01 0 0\nv 0 .01 0\nv 0 0 .01\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
CAMERA = '<camera name="eye"/>'


@pytest.fixture
def stick(tmp_path):
    """The least model that is accepted: our joints, a ball on each link, a mesh and a camera."""
    bodies = ""
    for name in reversed(JOINTS):
        pose = load_model().description.joints[name].parent_from_child
        pos, quat = (" ".join(map(str, v)) for v in (pose[:3, 3], np.roll(quaternion(pose), 1)))
        bodies = (
            f'<body pos="{pos}" quat="{quat}"><joint name="{name}" range="-100 100"/>'
            f'<geom size="0.01" mass="0.1"/>{CAMERA * (name == "wrist_roll")}{bodies}</body>'
        )
    (tmp_path / "part.obj").write_text(TETRAHEDRON)
    (path := tmp_path / "arm.xml").write_text(
        '<mujoco><asset><mesh file="part.obj"/></asset><worldbody>'
        f'<body><geom type="mesh" mesh="part"/>{bodies}</body></worldbody></mujoco>'
    )
    return path


@pytest.fixture
def menagerie(shared_data):
    return shared_data / "models/so101/so101.xml"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("</mujoco>", "<", "MuJoCo cannot load it"),
        ('file="part.obj"', 'name="part" file="gone.obj"', "gone.obj"),
        ('"elbow_flex"', '"elbow"', "it has no joint elbow_flex. Name its six joints"),
        (CAMERA, "", "it has no one wrist camera"),
        (CAMERA, CAMERA + '<camera name="other"/>', "it has no one wrist camera"),
        ('"gripper" range="-100 100"', '"gripper"', "gripper is not a hinge with a range"),
        ("<body>", "<body><freejoint/>", "Fix the base to the world"),
        (CAMERA, CAMERA + '<body><joint/><geom size="0.01"/></body>', "more than six joints"),
        ('"wrist_flex"', '"wrist_flex" axis="0 0 -1"', "wrist_flex is 0 mm and 180 deg from"),
        ("</mujoco>", '<equality><joint joint1="gripper"/></equality></mujoco>', "equalities"),
        ("<body>", "<body>" + '<geom size="0.01"/>' * 500, "507 geoms, and 500 are allowed"),
        ("</mujoco>", "</mujoco>" + " " * 2_100_000, "has 2.1 MB, and 2 are allowed"),
    ],
    ids=lambda text: text[:30],
)
def test_a_model_that_cannot_be_the_arm_is_refused_with_the_cause(cli, stick, old, new, words):
    stick.write_text(stick.read_text().replace(old, new))
    run = cli("eval", "--mjcf", stick)
    assert (run.status, words in run.err, str(stick) in run.err) == (2, True, True), run.err


def test_an_evaluation_resumes_only_on_the_same_model_and_meshes(stick, tmp_path):
    def folder():
        foreign_model._load.cache_clear()
        with batch.journal(Setup(mjcf=stick), dict.fromkeys(range(2), 0), tmp_path) as journal:
            return journal.folder

    first = folder()
    assert folder() == first
    (tmp_path / "part.obj").write_text(TETRAHEDRON.replace(".01", ".02"))
    assert folder() != first


def test_the_rigs_flaws_are_the_same_in_a_foreign_arm_as_in_ours(config, menagerie):
    scenario = sample_scenario(config, PROFILES["harsh"], 0)
    ours, theirs = Twin(config, scenario), Twin(config, scenario, menagerie)

    def facts(twin):
        model, data = twin.plant.model, twin.plant.data
        twin.plant.put(np.array([0.4, 0.2, -0.3, 1.0, 0.5, 0.3]))
        mujoco.mj_forward(model, data)
        camera = data.camera("wrist")
        masses = [model.body_subtreemass[model.joint(name).bodyid[0]] for name in JOINTS]
        plays = [model.joint(f"{name}_play").range[1] for name in JOINTS]
        return [*twin.judge.tool_point(), *camera.xpos, *camera.xmat, *masses, *plays]

    assert facts(theirs) == pytest.approx(facts(ours), abs=5e-5)
    assert theirs.plant.model.nu == 0


def test_a_foreign_arm_keeps_its_contacts_but_for_the_jaws_friction(config, menagerie):
    scenario = easy_scenario(config)
    scenario = replace(scenario, conditions=replace(scenario.conditions, jaw_friction=0.6))
    twin, source = Twin(config, scenario, menagerie), mujoco.MjModel.from_xml_path(str(menagerie))
    model, arm = twin.plant.model, twin.judge.arm_geoms
    mine, theirs = arm[model.geom_contype[arm] > 0], np.flatnonzero(source.geom_contype)
    for field in ("type", "condim", "priority", "solref", "solimp", "margin"):
        assert getattr(model, f"geom_{field}")[mine] == pytest.approx(
            getattr(source, f"geom_{field}")[theirs]
        )
    on_jaws = source.geom_priority[theirs] > 0
    assert model.geom_friction[mine][on_jaws] == pytest.approx(
        source.geom_friction[theirs][on_jaws] * (0.6, 1, 1)
    )
    # Each lies as far from the cube, put here and there around the jaws, as in the source.
    spec = mujoco.MjSpec.from_file(str(menagerie))
    probe = spec.worldbody.add_body(mocap=True)
    probe.add_geom(name="probe", type=mujoco.mjtGeom.mjGEOM_BOX, size=[0.015] * 3)
    source = spec.compile()
    data = mujoco.MjData(source)
    twin.plant.put(np.zeros(6))
    for spot in twin.judge.tool_point() + np.random.default_rng(0).normal(0, 0.08, (8, 3)):
        data.mocap_pos[0], twin.plant.data.joint("cube").qpos = spot, [*spot, 1, 0, 0, 0]
        gaps = []
        for m, d, geoms, name in (
            (source, data, theirs, "probe"),
            (model, twin.plant.data, mine, "cube"),
        ):
            mujoco.mj_kinematics(m, d)
            gaps.append([mujoco.mj_geomDistance(m, d, g, m.geom(name).id, 1, None) for g in geoms])
        assert gaps[1] == pytest.approx(gaps[0], abs=2e-5)


def test_menageries_arm_lifts_the_cube_and_looks_the_same_thinned(config, menagerie, monkeypatch):
    scenario = easy_scenario(config)
    with closing(Twin(config, scenario, menagerie)) as thin:
        BlindPick(thin).pick()
        assert (thin.verdict().lifted, thin.verdict().violation) == (True, None)
        shots = [thin.exposure(camera, 0) for camera in ("wrist", "overhead")]
        pictures = [thin.renderer.render(shot).rgb for shot in shots]
    monkeypatch.setattr(foreign_mjcf, "decimate", lambda vertices, faces, _cell: (vertices, faces))
    monkeypatch.setattr(foreign_mjcf, "_mesh_file", foreign_mjcf._mesh_file.__wrapped__)
    with closing(Twin(config, scenario, menagerie)) as full:
        assert thin.plant.model.nmeshface < full.plant.model.nmeshface / 5
        for shot, picture in zip(shots, pictures, strict=True):
            difference = np.abs(full.renderer.render(shot).rgb.astype(int) - picture).max(axis=2)
            assert np.mean(difference > 25) < 0.002
            assert np.mean(picture[..., 0] > 2.0 * picture[..., 2] + 40) > 0.01  # the yellow arm
