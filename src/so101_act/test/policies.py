"""Small networks and datasets, for the tests of policies."""

import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the extra `train`")

import torch

from harness import synthetic
from so101_act.architecture import Architecture
from so101_act.checkpoint import Checkpoint
from so101_act.metadata import PolicyMetadata
from so101_act.policy import Observation
from so101_act.scaling import Scale
from so101_act.training.network import Act
from so101_data.layout import ACTION, IMAGES, STATE
from so101_data.spec import Spec
from so101_data.writer import DatasetWriter

WRIST, OVERHEAD = IMAGES + "wrist", IMAGES + "overhead"


def small(**changes):
    sizes = {"dim_model": 32, "n_heads": 4, "dim_feedforward": 48, "chunk_size": 7}
    layers = {"n_encoder_layers": 2, "n_vae_encoder_layers": 1}
    cameras = {"cameras": {WRIST: (70, 50), OVERHEAD: (96, 64)}}
    return Architecture(**sizes | layers | cameras | changes)


def untrained(shape, seed=0):
    """A network in which no weight is at a value that hides a mistake, and its checkpoint."""
    torch.manual_seed(seed)
    network, rng = Act(shape).eval(), np.random.default_rng(seed)
    for tensor in network.state_dict().values():
        if tensor.dim() == 1:
            tensor.add_(0.2 * torch.rand_like(tensor))
    weights = {k: v.numpy() for k, v in network.state_dict().items() if v.is_floating_point()}

    def scale(size, *form):
        return Scale(*(size * rng.uniform(0.5, 1, (2, *form))).astype(np.float32))

    scales = {camera: scale(0.5, 3, 1, 1) for camera in shape.cameras}
    scales |= {STATE: scale(30, 6), ACTION: scale(30, *[shape.chunk_size] * shape.compact, 6)}
    return network, Checkpoint(shape, weights, scales, PolicyMetadata())


def observation(shape, seed=0):
    rng = np.random.default_rng(seed)
    pictures = {
        key: rng.integers(256, size=(height, width, 3), dtype=np.uint8)
        for key, (width, height) in shape.cameras.items()
    }
    return Observation(rng.uniform(-60, 60, 6), pictures)


def dataset(folder, episodes=4, calibration="made-up", fps=30, cameras=("wrist", "overhead")):
    spec = Spec(calibration, dict.fromkeys(cameras, (48, 32)), fps)
    with DatasetWriter(folder, spec, wait=True) as writer:
        for seed in range(episodes):
            synthetic.record(writer, spec, synthetic.demonstration(seed, fps, seconds=2.0))
    return folder
