"""Gaps against MuJoCo's own distances, and their gradients against finite differences."""

import mujoco
import numpy as np
import pytest

from so101_core.clearance import ClearanceModel
from so101_core.collision import pairs_that_can_meet, placed_boxes
from so101_core.frames import quaternion
from so101_core.kinematics import load_model

MODEL, TABLE = load_model(), -0.01
POSES = np.random.default_rng(0).uniform(MODEL.lower, MODEL.upper, (30, 6))


def test_the_gradients_are_those_of_the_gaps():
    clearance, rng = ClearanceModel(MODEL, TABLE), np.random.default_rng(1)
    for q in POSES:
        step, found = rng.normal(0, 1e-7, 6), clearance.at(q)
        change = clearance.at(q + step).gaps - found.gaps
        assert change == pytest.approx(found.gradients @ step, abs=1e-10)


def test_no_gap_is_wider_than_the_true_distance_and_near_ones_are_close_to_it():
    clearance, boxes, near = ClearanceModel(MODEL, TABLE), placed_boxes(MODEL), []
    for q in POSES:
        spec = mujoco.MjSpec()
        for box in boxes:
            pose = MODEL.bodies(q)[box.body] @ box.body_from_box
            place = {"pos": pose[:3, 3], "quat": np.roll(quaternion(pose), 1)}
            spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=box.half_size, **place)
        model = spec.compile()
        mujoco.mj_kinematics(model, data := mujoco.MjData(model))
        gaps = clearance.at(q).gaps[clearance.body_rows]
        for (a, b), gap in zip(pairs_that_can_meet(boxes), gaps, strict=True):
            if 0.001 < gap < 0.03:
                true = mujoco.mj_geomDistance(model, data, a, b, 1.0, None)
                assert gap < true + 1e-4
                near += [true - gap] if true < 0.01 else []
    assert len(near) > 10
    assert np.median(near) < 5e-4
