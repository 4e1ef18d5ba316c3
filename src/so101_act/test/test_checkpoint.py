"""Checkpoints: ours, LeRobot's two layouts, and damaged ones."""

import json
from dataclasses import replace

import numpy as np
import pytest
from policies import OVERHEAD, WRIST, small, untrained
from safetensors.numpy import load_file, save_file

from so101_act.checkpoint import find_checkpoint, load_checkpoint, save_checkpoint
from so101_act.metadata import PolicyMetadata
from so101_act.scaling import scale_from
from so101_core.errors import BadInputError
from so101_data.layout import ACTION, STATE

CARD = PolicyMetadata(units="percent", fps=15, calibration="abc", low=[0] * 6, high=[9] * 6, step=7)
LEFT = "observation.images.wrist_left"


@pytest.fixture(scope="module")
def saved():
    shape = small(vision_backbone="compact", cameras={LEFT: (64, 48), OVERHEAD: (32, 32)})
    return replace(untrained(shape)[1], card=CARD)


@pytest.fixture
def folder(saved, tmp_path):
    save_checkpoint(saved, tmp_path)
    return tmp_path


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def assert_same(found, saved):
    assert found.architecture == saved.architecture
    assert list(found.architecture.cameras) == [OVERHEAD, LEFT]
    np.testing.assert_equal(found.weights, saved.weights)
    for key, scale in saved.scales.items():
        np.testing.assert_allclose(found.scales[key], scale, rtol=1e-6)


def test_it_comes_back_whole_also_from_a_windows_editor(saved, folder):
    for path in folder.glob("*.json"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert_same(found := load_checkpoint(folder), saved)
    assert found.card == CARD


def test_the_old_layout_keeps_its_statistics_among_the_weights(saved, folder):
    tensors = load_file(folder / "model.safetensors")
    for name, key in (
        ("normalize_inputs.buffer_observation_state", STATE),
        ("normalize_inputs.buffer_observation_images_wrist_left", LEFT),
        ("normalize_inputs.buffer_observation_images_overhead", OVERHEAD),
        ("unnormalize_outputs.buffer_action", ACTION),
    ):
        tensors[f"{name}.mean"], tensors[f"{name}.std"] = saved.scales[key]
    for path in (*folder.glob("policy_*"), folder / "so101.json"):
        path.unlink()
    save_file(tensors, folder / "model.safetensors")
    assert_same(found := load_checkpoint(folder), saved)
    assert found.card.units is None
    tensors["unnormalize_outputs.buffer_action.std"] = saved.scales[ACTION].span * np.inf
    save_file(tensors, folder / "model.safetensors")
    with pytest.raises(BadInputError, match="never set"):
        load_checkpoint(folder)


def test_min_max_takes_the_range_to_minus_one_and_one():
    statistics = {"action.min": np.array([-30.0]), "action.max": np.array([10.0])}
    offset, span = scale_from(statistics, ACTION, "MIN_MAX")
    assert (np.array([-30, 10]) - offset) / span == pytest.approx([-1, 1])


@pytest.mark.parametrize(
    ("file", "changes", "words"),
    [
        ("config.json", {"type": "smolvla"}, "'smolvla'"),
        ("config.json", {"vision_backbone": "resnet50"}, "vision_backbone"),
        ("config.json", {"n_heads": 5}, "must divide"),
        ("config.json", {"chunk_size": 10**9}, "chunk_size"),
        ("config.json", {"chunk_size": 8}, "do not fit"),
        ("config.json", {"input_features": {WRIST: {"type": "ENV", "shape": [3]}}}, "features are"),
        ("config.json", {"input_features": {STATE: {"type": "STAET", "shape": [6]}}}, "state.type"),
        ("config.json", {"output_features": 3}, "output_features"),
        ("so101.json", {"version": 2}, "Upgrade"),
        ("so101.json", {"start": [1, 2]}, "number of joints"),
        ("policy_preprocessor.json", {"steps": [{"registry_name": "tokenizer"}]}, "tokenizer"),
        ("policy_preprocessor.json", {"steps": []}, "no statistics"),
        (
            "policy_preprocessor.json",
            {"steps": [{"registry_name": "normalizer_processor", "state_file": "../other"}]},
            "outside",
        ),
    ],
)
def test_what_cannot_be_run_is_refused_by_name(folder, file, changes, words):
    edit(folder / file, **changes)
    with pytest.raises(BadInputError, match=words):
        load_checkpoint(folder)


def test_weights_that_are_cut_short_or_pickled_are_refused(folder):
    weights = folder / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(BadInputError, match="cannot be read"):
        load_checkpoint(folder)
    weights.rename(folder / "pytorch_model.bin")
    with pytest.raises(BadInputError, match="never opened"):
        load_checkpoint(folder)


def test_a_step_is_chosen_by_its_number(saved, tmp_path):
    steps = {n: tmp_path / f"checkpoints/{n:06d}/pretrained_model" for n in (999_999, 1_000_000)}
    for path in steps.values():
        save_checkpoint(saved, path)
    assert find_checkpoint(tmp_path) == steps[1_000_000]
    assert find_checkpoint(tmp_path, 999_999) == find_checkpoint(steps[999_999].parent)
    with pytest.raises(BadInputError, match="Choose from: 999999, 1000000"):
        find_checkpoint(tmp_path, 5)
