import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import so101.gym  # noqa: F401
from so101.jobs.pick_request import PickRequest
from so101_core.errors import BadInputError

NAME = "so101/PickPlace-v0"


@pytest.mark.filterwarnings("ignore:.*normalized")
def test_gymnasium_finds_no_fault():
    with gymnasium.make(NAME, cameras=["wrist"], size=(64, 48), render_mode="rgb_array") as env:
        check_env(env.unwrapped)


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_vector_of_them_has_each_seeds_own_episode(mode):
    options = {"scene": "objects", "profile": "homemade", "cameras": ["wrist"], "size": (64, 48)}
    extra = {"vector_kwargs": {"context": "spawn"}} if mode == "async" else {}
    envs = gymnasium.make_vec(f"so101.gym:{NAME}", 2, mode, **extra, **options)
    try:
        start, _ = envs.reset(seed=[3, 14])
        seen, *_, infos = envs.step(start["agent_pos"])
    finally:
        envs.close()
    with gymnasium.make(NAME, **options) as env:
        alone, *_, info = env.step(env.reset(seed=14)[0]["agent_pos"])
    assert np.array_equal(seen["pixels"]["wrist"][1], alone["pixels"]["wrist"])
    assert infos["task"][0] != infos["task"][1] == info["task"]


def test_a_goal_under_the_table_is_held_and_a_bad_one_refused():
    with gymnasium.make(NAME, cameras=[]) as env:
        env.reset(seed=0)
        with pytest.raises(BadInputError, match="six finite numbers"):
            env.unwrapped.step(np.full(6, np.nan))
        for _ in range(150):
            *_, info = env.step(np.float32([0, 50, -10, 60, 0, 20]))
    assert info["limit"] in ("table", "contact")
    assert (info["violation"], info["stopped"], info["is_success"]) == ("", "", False)


def test_the_cube_on_the_plate_is_rewarded():
    with gymnasium.make(NAME, profile="ideal", cameras=[]) as env:
        seen, _ = env.reset(seed=1)
        assert env.step(seen["agent_pos"])[1:3] == (0.0, False)
        env.unwrapped._running()[0].pick_place(PickRequest())
        _, reward, ended, _, info = env.step(seen["agent_pos"])
    assert (reward, ended, info["is_success"]) == (1.0, True, True)
