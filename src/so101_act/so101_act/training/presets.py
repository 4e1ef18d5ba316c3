"""The two networks on offer, each with its way of being trained."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from so101_act.architecture import Architecture, on_wrist
from so101_core.errors import BadInputError


@dataclass(frozen=True)
class Preset:
    steps: int
    batch: int
    rate: float
    weight_decay: float
    widest: tuple[int, int]
    """Wider pictures are scaled down: to the second from a wrist, where things look large."""
    pictures_a_second: float
    """At most so many of the frames are trained on. Their neighbours add little but bytes."""
    muon: bool = False
    """With a warm-up and a decay. Otherwise AdamW alone, at a constant rate."""
    chunk_seconds: float | None = None
    network: dict[str, Any] = field(default_factory=dict)

    def size(self, camera: str, width: int, height: int) -> tuple[int, int]:
        scale = min(1.0, self.widest[on_wrist(camera)] / width)
        return max(16, round(width * scale)), max(16, round(height * scale))

    def architecture(
        self, cameras: Mapping[str, tuple[int, int]], state_dim: int, action_dim: int, fps: float
    ) -> Architecture:
        timing = {}
        if self.chunk_seconds is not None:
            chunk = min(100, max(4, round(self.chunk_seconds * fps)))
            timing = {"chunk_size": chunk, "n_action_steps": chunk // 2}
        sizes = {"cameras": dict(cameras), "state_dim": state_dim, "action_dim": action_dim}
        return Architecture.model_validate(sizes | timing | self.network)


PRESETS = {
    "standard": Preset(100_000, 8, 1e-5, 1e-4, widest=(4096, 4096), pictures_a_second=240),
    "compact": Preset(
        40_000,
        64,
        2e-3,
        0.05,
        widest=(160, 96),
        pictures_a_second=15,
        muon=True,
        chunk_seconds=0.8,
        network={
            "vision_backbone": "compact",
            "temporal_ensemble_coeff": -0.1,
            "pre_norm": True,
            "dim_model": 128,
            "n_heads": 4,
            "dim_feedforward": 256,
            "n_encoder_layers": 2,
            "n_vae_encoder_layers": 1,
            "latent_dim": 8,
            "dropout": 0.0,
        },
    ),
}

FOR_PICKS = replace(
    PRESETS["compact"],
    steps=15_000,
    batch=192,
    rate=3e-3,
    network=PRESETS["compact"].network | {"temporal_ensemble_coeff": -0.15},
)
"""What `compact` becomes for our recorder's picks. `batch` counts samples of motion, which have no
pictures. A third as many of the wrist's are drawn apart, and an eighth of the fixed camera's.
"""


def preset_named(name: str) -> Preset:
    if name not in PRESETS:
        raise BadInputError(f"There is no preset {name!r}.", "Choose compact or standard.")
    return PRESETS[name]
