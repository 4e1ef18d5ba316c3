"""The shape of an ACT network. The names and defaults are those of LeRobot's config.json."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, field_validator, model_validator

from so101_act.keypoints.rig import KeypointRig

RESNET_DEPTHS = {"resnet18": (2, 2, 2, 2), "resnet34": (3, 4, 6, 3)}
RESNET_WIDTHS = (64, 64, 128, 256, 512)  # channels of ResNet-18's and 34's stem and stages
COMPACT_WIDTHS = (16, 32, 64, 96)
"""Of the stem and of each stage."""
KEYPOINTS = 16  # for each camera; more than a table has things that matter
KEYPOINT_GAIN = 0.5  # of the asinh of a scaled action, which the keypoint ACT gives in its place

_Side = Annotated[int, Field(ge=16, le=4096)]
_Few = Annotated[int, Field(ge=1, le=64)]
_Frames = Annotated[int, Field(ge=1, le=1000)]


def on_wrist(camera: str) -> bool:
    return "wrist" in camera.lower()


class Architecture(BaseModel, frozen=True, allow_inf_nan=False):
    cameras: Annotated[dict[str, tuple[_Side, _Side]], Field(min_length=1, max_length=8)]
    """Each feature's key, with its width and height."""
    state_dim: _Few = 6
    action_dim: _Few = 6
    vision_backbone: Literal["resnet18", "resnet34", "compact"] = "resnet18"
    """`compact` also changes what the transformer is given: see `training.network`."""
    rig: KeypointRig | None = None
    """For the keypoint ACT, which is a compact one."""
    chunk_size: _Frames = 100
    n_action_steps: _Frames = 100
    temporal_ensemble_coeff: Annotated[float, Field(ge=-0.5, le=0.5)] | None = None
    pre_norm: bool = False
    dim_model: Annotated[int, Field(ge=4, le=4096, multiple_of=4)] = 512
    n_heads: _Few = 8
    dim_feedforward: Annotated[int, Field(ge=1, le=16384)] = 3200
    feedforward_activation: Literal["relu", "gelu"] = "relu"
    n_encoder_layers: _Few = 4
    n_decoder_layers: _Few = 1
    use_vae: bool = True
    latent_dim: Annotated[int, Field(ge=1, le=1024)] = 32
    n_vae_encoder_layers: _Few = 4
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.1
    kl_weight: Annotated[float, Field(ge=0)] = 10.0

    @field_validator("cameras")
    @classmethod
    def _by_name(cls, cameras: dict[str, tuple[int, int]]) -> dict[str, tuple[int, int]]:
        """An editor may reorder the keys, and `compact` numbers its backbones by them.

        The standard network has no code for which camera is which, so their order is all one to it.
        """
        return dict(sorted(cameras.items(), key=lambda item: item[0].lower()))

    @model_validator(mode="after")
    def _consistent(self) -> "Architecture":
        if self.dim_model % self.n_heads:
            raise ValueError("n_heads must divide dim_model")
        if self.rig and not (
            self.compact
            and self.state_dim == self.action_dim == 6
            and sorted(self.cameras) == sorted(self.wrist_and_fixed)
        ):
            raise ValueError("a rig goes with a compact network, six joints, and its two cameras")
        return self

    @property
    def wrist_and_fixed(self) -> tuple[str, str]:
        """The keypoint ACT's cameras."""
        assert self.rig is not None
        return self.rig.wrist_key, self.rig.fixed_key

    @property
    def compact(self) -> bool:
        return self.vision_backbone == "compact"

    @property
    def relative_joints(self) -> int:
        """How many of the first joints are predicted as changes from the state: all but the jaw."""
        return self.action_dim - 1 if self.compact and self.state_dim == self.action_dim else 0

    @property
    def frames_a_token(self) -> int:
        """How many of a chunk's frames share a token."""
        return 3 if self.compact else 1

    @property
    def chunk_tokens(self) -> int:
        return -(-self.chunk_size // self.frames_a_token)

    def picture_tokens(self, camera: str) -> int:
        """In `compact`, keypoints make one. Only a wrist camera has a token for each cell too.

        Given the cells of a view of the whole table, it learns the scenes by heart.
        """
        rows, columns = (0, 0) if self.rig else self.grid(camera)
        return rows * columns * (not self.compact or on_wrist(camera)) + self.compact

    def grid(self, camera: str, stride: int = 32) -> tuple[int, int]:
        """Rows and columns of a backbone's features at this stride."""
        width, height = self.cameras[camera]
        if self.compact:
            width, height, stride = width // 4, height // 4, stride // 4
        return -(-height // stride), -(-width // stride)
