import itertools
import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from so101_core.frames import apply, transform
from so101_core.objects import ObjectModel

SIGNS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))


@pytest.mark.parametrize(
    ("size", "upright", "count"),
    [((3, 3, 3), False, 24), ((3, 3, 3), True, 4), ((2, 2, 5), False, 8), ((2, 3, 5), True, 2)],
)
def test_a_symmetry_leaves_the_corners_where_they_were(size, upright, count):
    shape = ObjectModel("box", size, upright)
    corners = {tuple(corner) for corner in SIGNS * size}
    assert len(shape.symmetries) == count
    for turn in shape.symmetries:
        assert {tuple(corner) for corner in SIGNS * size @ turn.T} == corners
        assert np.linalg.det(turn) == pytest.approx(1)


def test_the_extent_is_that_of_the_farthest_corner_also_after_relabelling():
    rng = np.random.default_rng(0)
    for _ in range(30):
        shape = ObjectModel("box", tuple(rng.choice([0.02, 0.05], 3)), upright=False)
        pose = transform(rotation=Rotation.from_rotvec(rng.uniform(-2, 2, 3)).as_matrix())
        direction = (way := rng.normal(size=3)) / math.hypot(*way)
        farthest = (apply(pose, SIGNS * shape.size) @ direction).max()
        assert shape.half_extent(pose, direction) == pytest.approx(farthest)
        assert shape.half_extent(shape.relabel(pose, np.eye(4)), direction) == pytest.approx(
            farthest
        )
