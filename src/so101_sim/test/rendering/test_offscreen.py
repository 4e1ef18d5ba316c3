"""A picture that is drawn in part, against one that is drawn whole."""

from contextlib import closing

import mujoco
import numpy as np
import pytest

from so101_core.kinematics import load_model
from so101_sim.rendering.offscreen import OffscreenRenderer
from so101_sim.world.profiles import profile_named
from so101_sim.world.scenario import sample_scenario
from so101_sim.world.scene_mjcf import build_model


@pytest.mark.parametrize("seed", [3, 50])
def test_redrawing_only_what_moves_gives_the_whole_picture(config, seed):
    scenario = sample_scenario(config, profile_named("measured"), seed)
    model = build_model(config, load_model(config.arm.model), scenario)
    data, rng = mujoco.MjData(model), np.random.default_rng(seed)
    with closing(OffscreenRenderer(model, data)) as renderer:
        for turn in range(6):
            data.qpos[:-7] = rng.uniform(-0.6, 0.6, model.nq - 7)
            data.qpos[-7:-4] = rng.uniform((0, -0.3, 0.02), (0.45, 0.3, 0.1))
            data.mocap_pos[0] = rng.uniform((0, -0.3, -0.2), (0.45, 0.3, 0.2))
            if turn == 3:
                model.geom("plate").pos[0] += 0.05
            if turn == 4:
                model.camera("overhead").pos[1] += 0.01
            mujoco.mj_forward(model, data)
            renderer.render("wrist", (64, 48))
            part, whole = (
                draw("overhead", (400, 226)).rgb
                for draw in (renderer.render, renderer.render_whole)
            )
            # Rounding may give a pixel on an edge to the other side.
            assert np.sum(np.abs(part.astype(int) - whole).max(axis=2) > 3) <= 20
            assert whole.std() > 20


def test_a_renderer_shown_another_scene_draws_what_a_new_one_does(config):
    def scene(seed):
        scenario = sample_scenario(config, profile_named("harsh"), seed, rig_seed=1)
        model = build_model(config, load_model(config.arm.model), scenario)
        mujoco.mj_forward(model, data := mujoco.MjData(model))
        return model, data

    views = ("wrist", (160, 120)), ("overhead", (200, 112))
    with (
        closing(OffscreenRenderer(*scene(1))) as used,
        closing(OffscreenRenderer(*scene(2))) as new,
    ):
        before = [used.render(*view).rgb for view in views]
        used.show(*scene(2))
        for view, old in zip(views, before, strict=True):
            assert np.array_equal(used.render(*view).rgb, new.render(*view).rgb)
            assert not np.array_equal(old, new.render(*view).rgb)
