"""Our URDFs against the maker's, which MuJoCo's own loader reads."""

import xml.etree.ElementTree as ET
from dataclasses import dataclass

import mujoco
import numpy as np
import pytest

from so101_core.frames import apply, inverse, rotation_vector, transform, turn_z
from so101_core.joints import GRIPPER, JOINTS
from so101_core.kinematics import load_model


@dataclass(frozen=True)
class Drawing:
    """The maker's angles are `sign * ours + zero`."""

    path: str
    sign: tuple[int, ...]
    zero: tuple[float, ...]
    base_from_world: np.ndarray


SIGNS = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
DRAWINGS = {
    "so101": Drawing("so101/so101_new_calib.urdf", (1,) * 6, (0,) * 6, np.eye(4)),
    "so100": Drawing(
        "so100/so100.urdf",
        (-1, 1, 1, 1, 1, 1),
        (0, 1.8, -np.pi / 2, 1 - np.pi / 2, 0, 0),
        # That arm faces -y, 45.2 mm from its origin, and stands on z = 0.
        transform((0.0388353 - 0.0452, 0, -0.0024)) @ turn_z(np.pi / 2),
    ),
}


class Maker:
    def __init__(self, drawing, folder):
        self.drawing, path = drawing, folder / drawing.path
        robot = ET.parse(path).getroot()
        options = {"discardvisual": "false", "fusestatic": "false", "strippath": "false"}
        ET.SubElement(ET.SubElement(robot, "mujoco"), "compiler", options)
        for mesh in robot.iter("mesh"):
            mesh.set("filename", str(path.parent / mesh.get("filename")))
        self.model = mujoco.MjModel.from_xml_string(ET.tostring(robot, encoding="unicode"))
        self.data = mujoco.MjData(self.model)
        self.bodies = [self.model.joint(name).bodyid[0] for name in JOINTS]

    def pose(self, q):
        """The links after the six joints, in our base_link."""
        for name, angle in zip(JOINTS, self.drawing.sign * q + self.drawing.zero, strict=True):
            self.data.joint(name).qpos = angle
        mujoco.mj_kinematics(self.model, self.data)
        return np.array([self.body(index) for index in self.bodies])

    def body(self, key):
        body = self.data.body(key)
        return self.drawing.base_from_world @ transform(body.xpos, body.xmat.reshape(3, 3))

    def triangles(self, joint):
        """Of the meshes on the link after this joint, in our base_link."""
        model, found = self.model, []
        for geom in np.flatnonzero(model.geom_bodyid == self.bodies[joint]):
            mesh, placed = model.geom_dataid[geom], self.data.geom(geom)
            faces = model.mesh_face[model.mesh_faceadr[mesh] :][: model.mesh_facenum[mesh]]
            pose = self.drawing.base_from_world @ transform(placed.xpos, placed.xmat.reshape(3, 3))
            found.append(apply(pose, model.mesh_vert[model.mesh_vertadr[mesh] :][faces]))
        return np.concatenate(found)


@pytest.fixture(scope="module", params=DRAWINGS)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def makers():
    return {}


@pytest.fixture
def maker(name, makers, shared_data):
    if name not in makers:
        makers[name] = Maker(DRAWINGS[name], shared_data / "models")
    return makers[name]


def test_every_link_moves_as_the_makers_does_within_a_tenth_of_a_millimetre(name, maker):
    model = load_model(name)
    ours_from_theirs = np.linalg.inv(model.bodies(np.zeros(6))[1:]) @ maker.pose(np.zeros(6))
    # No part lies farther from its joint than the corners of this cube.
    corners = np.column_stack([0.1 * SIGNS, np.ones(8)])
    worst = 0.0
    for q in np.random.default_rng(0).uniform(model.lower, model.upper, (1000, 6)):
        difference = model.bodies(q)[1:] @ ours_from_theirs - maker.pose(q)
        worst = max(worst, np.linalg.norm(difference @ corners.T, axis=1).max())
    assert worst <= 1e-4


@pytest.mark.parametrize("name", ["so101"], scope="module")
def test_the_tool_frame_and_the_limits_are_the_makers(name, maker):
    model, worst = load_model(name), 0.0
    for q in np.random.default_rng(1).uniform(model.lower, model.upper, (1000, 6)):
        maker.pose(q)
        difference = inverse(maker.body("gripper_frame_link")) @ model.tool_pose(q)
        worst = max(worst, np.linalg.norm(difference[:3, 3]))
        assert np.linalg.norm(rotation_vector(difference)) < 1e-4
    assert worst <= 1e-4
    ranges = [maker.model.joint(joint).range for joint in JOINTS]
    assert np.transpose([model.lower, model.upper]) == pytest.approx(np.array(ranges))


def crossings(triangles, y, z):
    """The x at which the line through (y, z) along x meets the triangles."""
    a, b, c = (triangles[:, corner, 1:] - (y, z) for corner in range(3))
    weights = np.array([p[:, 0] * q[:, 1] - p[:, 1] * q[:, 0] for p, q in ((b, c), (c, a), (a, b))])
    hit = (weights > 0).all(axis=0) | (weights < 0).all(axis=0)
    return (weights.T[hit] * triangles[hit, :, 0]).sum(axis=1) / weights.sum(axis=0)[hit]


@pytest.mark.parametrize(("jaw", "inward"), [("fixed", -1), ("moving", 1)])
def test_the_jaws_inner_faces_and_tips_are_those_of_the_makers_meshes(name, maker, jaw, inward):
    model, q = load_model(name), np.zeros(6)
    maker.pose(q)
    boxes = {
        box.name: (model.link_pose(q, link.name) @ box.link_from_box, box.half_size)
        for link in model.description.links.values()
        for box in link.boxes
    }
    tool_from_base = inverse(model.tool_pose(q))
    mesh = apply(tool_from_base, maker.triangles(GRIPPER - (jaw == "fixed")))
    for part in ("4", "3", "2", "pad", "tip"):
        pose, half = boxes[f"{jaw}_jaw_{part}"]
        pose = tool_from_base @ pose
        (x, y, z), extent = pose[:3, 3], np.abs(pose[:3, :3]) @ half
        # Some faces have a screw hole in the middle.
        heights = z + extent[2] * np.array([-0.8, 0.01, 0.8])
        face = max(inward * np.concatenate([crossings(mesh, y + 1e-4, at) for at in heights]))
        assert inward * x + extent[0] == pytest.approx(face, abs=3e-4), part
    assert z + extent[2] == pytest.approx(mesh[..., 2].max(), abs=3e-4)


def test_our_boxes_and_masses_lie_where_the_makers_parts_do(name, maker):
    model, q = load_model(name), np.zeros(6)
    maker.pose(q)
    for joint, body in enumerate(maker.bodies):
        link = model.description.links[model.description.joints[JOINTS[joint]].child]
        pose, mesh = model.link_pose(q, link.name), maker.triangles(joint).reshape(-1, 3)
        boxes = np.vstack([apply(pose @ b.link_from_box, SIGNS * b.half_size) for b in link.boxes])
        for extreme in (np.min, np.max):
            assert extreme(boxes, axis=0) == pytest.approx(extreme(mesh, axis=0), abs=0.007)
        centre = apply(maker.drawing.base_from_world, maker.data.body(body).xipos)
        assert apply(pose, link.centre_of_mass) == pytest.approx(centre, abs=1e-4)
        assert link.mass == pytest.approx(maker.model.body(body).mass[0], abs=1e-4)
