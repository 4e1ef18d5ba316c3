"""The keypoint ACT's labels, samples and checkpoint, from one pick on the twin."""

import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the extra `train`")

import torch

from so101.session.twin import twin_session
from so101.target import Target
from so101_act.architecture import KEYPOINT_GAIN
from so101_act.checkpoint import load_checkpoint
from so101_act.keypoints import heat_maps
from so101_act.policy import Observation
from so101_act.runtime.keypoint_policy import KeypointPolicy
from so101_act.training.courses import course_for
from so101_act.training.network import Act
from so101_act.training.picks.demonstrations import Demonstration, Moments
from so101_act.training.picks.motions import MotionSampler
from so101_act.training.picks.paths import Paths, _without_pauses
from so101_act.training.picks.views import ViewSampler
from so101_act.training.presets import PRESETS
from so101_act.training.training_set import TrainingSet
from so101_core.config import load_config
from so101_recorder.plan import RecordingFormat, RecordingPlan, Tally

FPS = 15


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pick")
    with twin_session(Target(sim=True, profile="ideal", seed=3), load_config()) as session:
        plan = RecordingPlan(RecordingFormat(folder, size=(160, 120), fps=FPS), 1)
        session.record(plan, Tally(), {}, print, print)
        return folder, session.twin.scenario


@pytest.fixture(scope="module")
def pick(recorded):
    data = TrainingSet([recorded[0]], PRESETS["compact"], None, ())
    shape = course_for(data, PRESETS["compact"], None).shape
    one = Demonstration.of(data.demonstrations[0], shape.rig, FPS)
    reels = dict(zip(shape.cameras, data.reels(shape.cameras, 0, lambda: None)[0], strict=True))
    return shape, one, reels


def views(pick, key, augment):
    shape, one, reels = pick
    sampler = ViewSampler([(one, reels[key])], shape, key, one.shown.state[0], 1)
    return sampler.sample(60, np.random.default_rng(0), augment)


def test_the_fixed_cameras_labels_lie_where_the_twin_has_the_things(recorded, pick):
    shape, truth = pick[0], recorded[1]
    labels = np.array([view.pixels for view in views(pick, shape.rig.fixed_key, False)], float)
    things, plates = shape.rig.places(labels, (160, 120)).transpose(1, 0, 2)
    assert np.abs(plates - (truth.plate.x, truth.plate.y)).max() < 0.004
    before, after = (
        np.abs(things - (s.x, s.y)).max(axis=1) < 0.005 for s in (truth.cube, truth.plate)
    )
    assert (before.any(), after.any(), (before | after).all()) == (True, True, True)


@pytest.mark.parametrize("augment", [False, True])
def test_the_wrists_labels_lie_on_the_cube_and_along_its_edges(pick, augment):
    """The tag is all edges, and the direction of those, times four, is the same for each."""
    on_it, turns = [], []
    for picture, (pixel, _), turn in views(pick, pick[0].rig.wrist_key, augment):
        if np.isfinite([pixel, turn]).all() and (pixel > 6).all() and (pixel < (90, 66)).all():
            x, y = pixel.round().astype(int)
            down, across = np.gradient(picture[y - 6 : y + 7, x - 6 : x + 7].mean(axis=2))
            edges = across - 1j * down
            on_it.append(np.abs(edges).mean() > 8)
            turns.append(np.angle((edges**4).sum() / (turn @ [1, 1j])) / 4)
    assert (len(on_it) > 20, np.mean(on_it) > 0.9) == (True, True)
    assert np.degrees(np.median(np.abs(turns))) < 6


def test_an_arm_beside_the_path_lines_up_before_it_closes(pick):
    shape, one, _ = pick
    paths, rig = Paths([one], shape.rig, FPS), shape.rig
    assert np.abs(paths.rows[3:] - paths.rows[:-3]).max(axis=1)[:-3].min() > 0.2
    sampler = MotionSampler(paths, shape, one.shown.state[0], FPS)
    _, states, chunks = sampler.sample(3000, np.random.default_rng(0), augment=True)
    opening = paths.rows[int(paths.clear[0]), -1]
    closes = chunks[..., 5] < opening - 4
    grasping = (states[:, 5] > opening - 1) & closes.any(axis=1) & ~closes[:, 0]
    then = states[grasping, :5] + chunks[grasping, closes[grasping].argmax(axis=1), :5]

    def miss(poses):
        """In reach and height, since scenes are turned about the pan axis."""
        points = np.vstack([one.picked, rig.grips(rig.tools(poses))]) - rig.arm.pan_axis
        polar = np.column_stack([np.hypot(*points[:, :2].T), points[:, 2]])
        return np.linalg.norm(polar[1:] - polar[0], axis=1)

    assert (miss(states[grasping]) > 0.012).sum() > 10
    assert np.quantile(miss(then), 0.98) < 0.005


@pytest.mark.parametrize("fps", [2, 3, 15])
def test_a_steady_path_keeps_its_ends_and_its_moments_at_any_rate(fps):
    path = np.outer(np.arange(30.0), np.full(7, 20))
    even, (closing, shut, release) = _without_pauses(path, Moments(5, 8, 20), fps)
    assert (closing, shut, release) == (5, 8, 20 if fps <= 3 else 18)
    assert (even[0, -1], even[-1, -1]) == (0, 580)


def test_a_keypoint_is_read_from_its_best_cell_whatever_else_is_warm():
    maps, grid = np.full((2, 108, 16), -9, np.float32), (9, 12)
    maps[0, 30, :5], maps[0, 100, :5] = (3, 0.25, -0.5, 0, 1), (2.9, 0, 0, 1, 0)
    found = heat_maps.read(maps, heat_maps.THING, grid, may_lack=True)
    assert found.pixels[0] == pytest.approx([6.25 * 8 + 1.5, 1.5 * 8 + 1.5], abs=0.02)
    assert (found.turns[0].round(2).tolist(), np.isnan(found.pixels[1]).all()) == ([0, 1], True)


def test_what_is_trained_runs_as_in_torch_and_keeps_its_look_from_the_start(
    cli, recorded, pick, tmp_path
):
    run = cli("train", recorded[0], "--out", tmp_path, "--steps", 2, "--batch", 8, "--json")
    checkpoint, (shape, one, reels) = load_checkpoint(tmp_path), pick
    assert (run.status, checkpoint.architecture) == (0, shape)
    policy, (wrist, fixed) = KeypointPolicy(checkpoint), shape.wrist_and_fixed
    pictures, state = {key: reel.picture(0) for key, reel in reels.items()}, one.shown.state[0]
    chunk = policy.predict(Observation(state.astype(float), pictures))

    network, (states, actions) = (
        Act(shape).eval(),
        (checkpoint.scales[k] for k in ("observation.state", "action")),
    )
    network.load_state_dict({k: torch.tensor(w) for k, w in checkpoint.weights.items()})
    scaled = [
        (torch.tensor(p).permute(2, 0, 1)[None] / 255 - 0.45) / 0.25 for p in pictures.values()
    ]
    features = policy._features(Observation(state.astype(float), pictures))
    with torch.no_grad():
        joints = torch.tensor((state - states.offset) / states.span)[None]
        output = network(scaled, joints, features=[torch.tensor(features[key]) for key in pictures])
    wanted = np.sinh(output.actions[0].numpy() / KEYPOINT_GAIN) * actions.span + actions.offset
    assert chunk == pytest.approx(wanted + np.append(state[:5], 0), abs=0.01)
    for key, maps in zip(pictures, output.heat, strict=True):
        assert policy._maps(key, Observation(state, pictures)) == pytest.approx(
            maps.numpy(), abs=1e-3
        )

    assert policy.predict(Observation(state + 20.0, {wrist: pictures[wrist]}, time=1)).shape == (
        12,
        6,
    )
    with pytest.raises(KeyError, match=fixed):
        policy.predict(Observation(state + 2.0, {wrist: pictures[wrist]}, time=2))
