"""The network in torch, and the same in ONNX Runtime."""

from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the extra `train`")

import torch
from policies import OVERHEAD, WRIST, observation, small, untrained
from torch import nn

from so101_act.architecture import Architecture
from so101_act.runtime import tuning
from so101_act.runtime.onnx_policy import OnnxPolicy
from so101_act.training.muon import orthogonalised
from so101_act.training.network import Act
from so101_act.training.transformer import Attention, Layer
from so101_core.errors import BadInputError
from so101_data.layout import ACTION, STATE

COMPACT = {"vision_backbone": "compact", "pre_norm": True}


def by_torch(network, checkpoint, seen):
    def scaled(key, values):
        offset, span = checkpoint.scales[key]
        return torch.tensor((values - offset) / span, dtype=torch.float32)[None]

    pictures = [scaled(key, rgb.transpose(2, 0, 1) / 255) for key, rgb in seen.pictures.items()]
    with torch.no_grad():
        return network(pictures, scaled(STATE, seen.state)).actions[0].numpy()


def test_the_standard_network_has_as_many_weights_as_lerobots():
    with torch.device("meta"):
        network = Act(Architecture(cameras={WRIST: (640, 480)}))
    assert len(network.state_dict()) == 234
    assert sum(weight.numel() for weight in network.parameters()) == 51_597_190


@pytest.mark.parametrize(
    "changes",
    [{}, {"pre_norm": True, "feedforward_activation": "gelu", "n_decoder_layers": 2}, COMPACT],
)
def test_onnx_gives_the_actions_of_torch(changes):
    network, checkpoint = untrained(shape := small(**changes))
    policy, (offset, span) = OnnxPolicy(checkpoint), checkpoint.scales[ACTION]
    for seed in range(2):
        seen = observation(shape, seed)
        origin = np.append(seen.state[:5], 0) if shape.compact else 0
        given = (policy.predict(seen) - origin - offset) / span
        assert given == pytest.approx(by_torch(network, checkpoint, seen), abs=1e-4)


def test_a_new_picture_from_one_camera_is_not_taken_for_the_last():
    _, checkpoint = untrained(shape := small(**COMPACT))
    policy, first = OnnxPolicy(checkpoint), observation(shape)
    second = replace(first, pictures=first.pictures | {OVERHEAD: first.pictures[OVERHEAD] // 4})
    before, after = policy.predict(first), policy.predict(second)
    assert np.abs(after - before).max() > 0.01
    assert np.array_equal(after, OnnxPolicy(checkpoint).predict(second))


@pytest.mark.slow
def test_int8_is_near_and_is_not_chosen_when_it_is_not(monkeypatch):
    _, checkpoint = untrained(shape := small())
    rounded = tuning.tuned(checkpoint, observation(shape), "int8", threads=1)
    other = observation(shape, 1)
    miss = rounded.policy.predict(other) - OnnxPolicy(checkpoint).predict(other)
    assert 0 < np.abs(miss / checkpoint.scales[ACTION].span).mean() < 0.05
    monkeypatch.setattr(tuning, "_LEAST_GAIN", 0)
    for limit, precision in ((1.01, "int8"), (0.99, "int8, with the"), (1e-6, "fp32")):
        monkeypatch.setattr(tuning, "MOST_ERROR", most := limit * rounded.int8_error)
        choice = tuning.tuned(checkpoint, observation(shape), "auto", 1)
        assert choice.precision[:14] == precision
        assert choice.precision == "fp32" or choice.int8_error <= most


@pytest.mark.parametrize("damage", [lambda w: w[:-1], lambda w: w * np.nan])
def test_a_wrong_weight_is_named(damage):
    _, checkpoint = untrained(small(**COMPACT))
    checkpoint.weights["action_head.weight"] = damage(checkpoint.weights["action_head.weight"])
    with pytest.raises(BadInputError, match=r"action_head\.weight"):
        OnnxPolicy(checkpoint)


def test_attention_is_torchs_own():
    torch.manual_seed(0)
    ours, theirs = Attention(small()).eval(), nn.MultiheadAttention(32, 4, batch_first=True).eval()
    theirs.load_state_dict(ours.state_dict())
    queries, keys, values = torch.randn(3, 2, 5, 32)
    valid = torch.tensor([[True] * 5, [True, True, True, False, False]])
    wanted, _ = theirs(queries, keys, values, key_padding_mask=~valid)
    assert torch.allclose(ours(queries, keys, values, valid), wanted, atol=1e-5)


@pytest.mark.parametrize("pre_norm", [False, True])
def test_without_positions_a_layer_is_torchs_own(pre_norm):
    torch.manual_seed(0)
    ours = Layer(small(pre_norm=pre_norm), decoding=True).eval()
    theirs = nn.TransformerDecoderLayer(32, 4, 48, batch_first=True, norm_first=pre_norm).eval()
    theirs.load_state_dict(ours.state_dict())
    x, memory = torch.randn(2, 2, 5, 32)
    given = ours(x, torch.zeros(5, 32), None, (memory, memory))
    assert torch.allclose(given, theirs(x, memory), atol=1e-5)


def test_the_latent_ignores_padding_and_its_divergence_is_kl():
    network, _ = untrained(small(**COMPACT))
    pictures = [torch.randn(1, 3, 64, 96), torch.randn(1, 3, 50, 70)]
    state, actions, valid = torch.randn(1, 6), torch.randn(1, 7, 6), torch.arange(7)[None] < 4
    moments = []
    network.vae_encoder_latent_output_proj.register_forward_hook(lambda *io: moments.append(io[2]))
    first, padded, changed = (
        network(pictures, state, actions + shift[..., None], valid).divergence.item()
        for shift in (0 * valid, ~valid, valid)
    )
    mean, log_variance = moments[0].chunk(2, -1)
    normal = torch.distributions.Normal
    kl = torch.distributions.kl_divergence(normal(mean, (log_variance / 2).exp()), normal(0, 1))
    assert first == pytest.approx(kl.sum().item(), rel=1e-4)
    assert padded == pytest.approx(first, rel=1e-5)
    assert changed != pytest.approx(first, rel=1e-3)


@pytest.mark.parametrize("size", [(8, 30), (30, 8)])
def test_muon_keeps_the_singular_vectors_and_evens_their_values(size):
    torch.manual_seed(0)
    left, values, right = torch.linalg.svd(torch.randn(size), full_matrices=False)
    given = left.T @ orthogonalised(left * (values * torch.logspace(0, -1.5, 8)) @ right) @ right.T
    assert torch.allclose(given, torch.eye(8), atol=0.35)
    assert torch.allclose(given, given.diag().diag(), atol=1e-3)
