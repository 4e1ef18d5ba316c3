"""A solid's support function against the points of its surface, which are made another way."""

from typing import get_args

import numpy as np
import pytest

from so101_core.solids import Form, Solid


@pytest.mark.parametrize("form", get_args(Form))
def test_it_reaches_as_far_as_its_farthest_point(form):
    rng = np.random.default_rng(0)
    for _ in range(20):
        length, width, height = rng.uniform(0.015, 0.07, 3)
        length = width if form in ("cube", "ball", "cylinder", "bowl") else length
        height = width if form in ("cube", "ball", "roller") else height
        base, yaw, skew = rng.uniform(-0.3, 0.3, 3), rng.uniform(-3, 3), rng.uniform(0.4, 0.9)
        solid = Solid(form, base, yaw, length, width, height, skew)
        ways = rng.normal(size=(50, 3))
        ways /= np.linalg.norm(ways, axis=1, keepdims=True)
        beyond = solid.reach(ways) - (solid.points @ ways.T).max(axis=0)
        assert -1e-9 < beyond.min() <= beyond.max() < 0.003
        assert solid.covers(solid.points.mean(axis=0))
        assert not solid.covers(base + np.array([0.06, 0, 0]))
