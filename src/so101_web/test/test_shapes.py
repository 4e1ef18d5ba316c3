import json

import numpy as np
import pytest

from so101_core.errors import BadInputError
from so101_core.folders import data_folder
from so101_core.frames import apply
from so101_core.kinematics import load_model
from so101_core.resources import resource
from so101_web.shapes.choice import arm_shape
from so101_web.shapes.makers import makers_parts
from so101_web.shapes.smooth import smooth_parts


def extents(parts):
    """For each body: the least and the greatest x, y and z."""
    points = [np.vstack([p.vertices for p in parts if p.body == body]) for body in range(7)]
    return np.array([(each.min(axis=0), each.max(axis=0)) for each in points])


@pytest.mark.parametrize("name", ["so101", "so100"])
def test_the_smooth_model_fills_the_urdfs_boxes_and_faces_outward(name):
    model = load_model(name)
    parts = smooth_parts(model)
    low, high = extents(parts).transpose(1, 0, 2)
    for link in model.description.links.values():
        body, body_from_link = model.mounts[link.name]
        for box in (box for box in link.boxes if not box.name.startswith("camera")):
            corners = apply(body_from_link @ box.link_from_box, [-box.half_size, box.half_size])
            assert np.all((corners > low[body] - 0.003) & (corners < high[body] + 0.003)), box.name
    for part in parts:
        assert np.linalg.det(part.vertices[part.faces] - part.vertices.mean(axis=0)).min() > -1e-15


@pytest.mark.slow
@pytest.mark.parametrize("name", ["so101_new_calib.urdf", "so101.xml"])
def test_the_makers_meshes_lie_where_our_model_does(shared_data, name):
    parts = makers_parts(shared_data / "models/so101" / name, load_model())
    assert np.abs(extents(parts) - extents(smooth_parts(load_model()))).max() < 0.016
    assert sum(len(part.faces) for part in parts) < 60_000


@pytest.mark.slow
def test_meshes_in_the_data_folder_are_found(shared_data, config):
    assert not json.loads(arm_shape(config).body)["makers"]
    for name in ("so101_new_calib.urdf", "assets"):
        (data_folder("meshes") / name).symlink_to(shared_data / "models/so101" / name)
    assert json.loads(arm_shape(config).body)["makers"]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda text: "solid", "is no URDF of the arm"),
        (lambda text: text.replace("0.0388353 0 0.0624", "0 0 0"), "frame of its shoulder_pan"),
        (lambda text: text, "does not have a mesh for each"),
        (lambda text: text.replace("<box", '<mesh filename="gone.stl"'), "gone.stl: No such file"),
        (lambda text: text.replace("<box", '<mesh filename="arm.urdf"'), "no binary STL"),
    ],
)
def test_a_file_that_does_not_show_the_arm_is_refused(tmp_path, edit, words):
    (tmp_path / "arm.urdf").write_text(edit(resource("urdf/so101.urdf").read_text()))
    with pytest.raises(BadInputError, match=words):
        makers_parts(tmp_path, load_model())
