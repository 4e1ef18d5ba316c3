"""The scenes without tags, and their judge."""

import itertools
import math
from contextlib import closing

import numpy as np
import pytest

from so101_core.errors import BadInputError
from so101_eval.episode import Setup
from so101_sim.world.user_meshes import mesh_files, resting_mesh


def test_the_things_keep_their_ranges_and_the_request_fits_just_one(config):
    forms = set()
    for seed in range(60):
        table = Setup("homemade", scene="objects").scenario(config, seed).tabletop
        wanted, *others = table.toys
        assert len(others) <= 4
        assert wanted.description in table.request
        assert wanted.description not in [toy.description for toy in others]
        for toy in table.toys:
            forms.add(toy.form)
            assert 0.012 <= toy.footprint.length <= 0.045
            assert 0.01 <= toy.height <= 0.07
        for a, b in itertools.combinations((*table.toys, *table.containers), 2):
            assert (
                np.linalg.norm(a.footprint.corners()[:, None] - b.footprint.corners(), axis=2).min()
                > 0.0249
            )
    assert len(forms) == 7


def lay(twin, name, position):
    joint = twin.plant.data.joint(name)
    joint.qpos[:3], joint.qvel[:] = position, 0


def test_the_judge_wants_the_right_thing_in_its_bowl_and_the_rest_unmoved(config):
    with closing(Setup("ideal", scene="sorting").twin(config, 1)) as twin:
        data, goals = twin.plant.data, twin.scenario.tabletop.goals
        for count, goal in enumerate(goals):
            assert not twin.verdict().placed
            lay(twin, goal.thing, np.add(data.geom(goal.destination).xpos, (0.01 * count, 0, 0.07)))
            twin.advance(4)
        assert (twin.verdict().others_moved, twin.judge._fulfilled_since is None) == (0, False)
        model = twin.plant.model
        data.qpos[model.jnt_qposadr[model.body("container0").jntadr[0]]] += 0.02
        twin.advance(0.2)
        assert (twin.verdict().placed, twin.verdict().others_moved) == (False, 1)


def test_a_mesh_in_millimetres_lies_on_its_broad_side_and_a_broken_one_is_named(tmp_path):
    corners = np.array(list(itertools.product((0, 10), (0, 60), (0, 30))))
    lines = [f"v {x} {y} {z}" for x, y, z in corners]
    lines += [f"f {f}" for f in ("1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4")]
    (tmp_path / "Bar.OBJ").write_bytes("\r\n".join(lines).encode())
    (path,) = mesh_files(tmp_path)
    assert math.dist(resting_mesh(path).size, (0.06, 0.03, 0.01)) < 1e-4
    (tmp_path / "cut.stl").write_bytes(bytes(90))
    with pytest.raises(BadInputError, match=r"cut\.stl"):
        mesh_files(tmp_path)
