"""Which of the configuration's cameras a policy is given."""

from dataclasses import replace

import pytest

from so101_act.backends.registry import load_policy
from so101_act.rollout.cameras import match_cameras
from so101_act.rollout.request import RolloutRequest, parse_camera_pairs
from so101_core.config import load_config
from so101_core.errors import BadInputError, MissingCameraError

SMALL = 32, 24


@pytest.fixture(scope="module")
def wanting():
    loaded = load_policy(RolloutRequest())

    def wanting(*names):
        return replace(loaded, cameras={f"observation.images.{name}": SMALL for name in names})

    return wanting


def test_a_policy_that_names_none_gets_every_camera_at_its_own_size(wanting, config):
    loaded = replace(wanting(), cameras=None)
    wrist, overhead = ("wrist", (640, 480)), ("overhead", (1280, 720))
    assert match_cameras(loaded, RolloutRequest(), config) == {"wrist": wrist, "overhead": overhead}
    renamed = RolloutRequest(cameras={"top": "overhead"})
    assert match_cameras(loaded, renamed, config) == {"wrist": wrist, "top": overhead}


def test_a_policys_cameras_are_those_of_the_same_names(wanting, tmp_path):
    (path := tmp_path / "so101.yaml").write_text("cameras: {top: {}, front: {}}")
    matched = match_cameras(wanting("Front", "top", "wrist"), RolloutRequest(), load_config(path))
    assert list(matched.values()) == [("front", SMALL), ("top", SMALL), ("wrist", SMALL)]


@pytest.mark.parametrize(
    ("names", "pairs"),
    [
        (["front"], {"front": "overhead"}),
        (["front", "hand"], {"front": "overhead", "hand": "wrist"}),
        (["side", "overhead"], {"side": "wrist"}),
    ],
)
def test_a_missing_camera_is_named_with_pairs_that_work(wanting, config, names, pairs):
    with pytest.raises(MissingCameraError, match=f"needs the cameras? {names[0]}") as refusal:
        match_cameras(wanting(*names), RolloutRequest(), config)
    suggested = parse_camera_pairs(refusal.value.remedy.split()[-1].rstrip("'."))
    assert (refusal.value.wanted, suggested) == (names[0], pairs)
    assert match_cameras(wanting(*names), RolloutRequest(cameras=suggested), config)


@pytest.mark.parametrize(
    ("names", "pairs", "words"),
    [
        (["wrist", "overhead", "top"], {}, r"camera top, .* cameras section\.$"),
        (["front"], {"front": "side"}, "There is no camera 'side'"),
        (["front", "wrist"], {"front": "wrist"}, "the same camera"),
    ],
)
def test_what_no_pair_can_mend_is_refused(wanting, config, names, pairs, words):
    with pytest.raises(BadInputError, match=words):
        match_cameras(wanting(*names), RolloutRequest(cameras=pairs), config)
