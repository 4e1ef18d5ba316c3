"""The swap check, on the tags that each camera would see."""

import numpy as np
import pytest

from so101_core.config import load_config
from so101_core.errors import BadInputError
from so101_core.frames import apply, from_rpy, inverse, transform
from so101_core.kinematics import load_model
from so101_core.layout import cube_tags, square_corners, table_tags
from so101_core.ports import Tag, TagFrame
from so101_perception.intrinsics.lenses import nominal_lens
from so101_perception.tags.camera_swap import check_not_swapped, seen_from
from so101_perception.tags.pnp import project

OVERHEAD = from_rpy((0.615, 0, 0.64), (np.radians(205), 0, np.pi / 2))
OVER_THE_CUBE = from_rpy((0.25, 0, 0.16), (np.pi, 0.1, 0))


def see(config, name, base_from_camera, hidden=(), focal_error=1.0):
    lens, tags = nominal_lens(config.cameras.named(name)), []
    squares = {t: (pose, config.table.tag_size) for t, pose in table_tags(config.table).items()}
    top = config.cube.tag_ids[4]
    squares[top] = transform((0.25, 0, 0.013)) @ cube_tags(config.cube)[top], config.cube.tag_size
    for tag, (pose, size) in squares.items():
        points = apply(inverse(base_from_camera), square_corners(pose, size))
        pixels = project(lens.matrix, points)
        within = (pixels > 0).all() and (pixels < (lens.width, lens.height)).all()
        if within and points[:, 2].min() > 0 and tag not in hidden:
            tags.append(Tag(tag, pixels + np.random.default_rng(tag).normal(0, 0.2, (4, 2))))
    return TagFrame(0.0, tuple(tags), lens.matrix @ np.diag([focal_error, focal_error, 1]))


@pytest.mark.parametrize("focal_error", [0.8, 1.0, 1.3])
@pytest.mark.parametrize("hidden", [(), (13,), (13, 14), (12, 13)])
def test_a_swap_is_caught_with_hidden_tags_and_the_other_cameras_lens(config, hidden, focal_error):
    above, blank = see(config, "wrist", OVERHEAD, hidden, focal_error), TagFrame(0, (), np.eye(3))
    for other in (blank, see(config, "overhead", OVER_THE_CUBE)):
        with pytest.raises(BadInputError, match=r"traded places.*Exchange cameras\.wrist\.device"):
            check_not_swapped(above, other, config)


def test_a_close_cube_overhead_tells_a_swap_when_one_corner_tag_is_all_there_is(config):
    above = see(config, "wrist", OVERHEAD, hidden=(12, 13, 14))
    with pytest.raises(BadInputError, match="sees the cube from close by"):
        check_not_swapped(above, see(config, "overhead", OVER_THE_CUBE), config)


def test_a_swap_is_told_by_the_configured_names(config, tmp_path):
    (tmp_path / "c.yaml").write_text("cameras: {hand: {role: wrist}, top: {role: fixed}}")
    views = see(config, "wrist", OVERHEAD), see(config, "overhead", OVER_THE_CUBE)
    with pytest.raises(BadInputError, match=r"the hand camera sees.*hand\.device and cameras\.top"):
        check_not_swapped(*views, load_config(tmp_path / "c.yaml"))


def test_no_pose_of_the_arm_looks_like_a_swap_even_with_the_overhead_camera_covered(config):
    model, rng, with_two = load_model(), np.random.default_rng(0), 0
    covered, above = TagFrame(0, (), np.eye(3)), see(config, "overhead", OVERHEAD)
    for count in range(2000):
        q = rng.uniform(model.lower, model.upper)
        if count % 2:  # leaning back and looking ahead, where both far corners come into view
            q[:5] = config.arm.home + rng.normal(0, (0.03, 0.3, 0.6, 0.4, 0.1))
            q = q.clip(model.lower, model.upper)
        if (pose := model.camera_pose(q))[2, 3] > 0.03:
            frame = see(config, "wrist", pose)
            with_two += sum(tag.id in config.table.tag_ids for tag in frame.tags) >= 2
            check_not_swapped(frame, covered, config)
    assert with_two >= 5
    assert seen_from(above, config) == "fixed"
    assert seen_from(see(config, "wrist", OVER_THE_CUBE), config) == "wrist"
