"""ACT: a CVAE whose decoder is a transformer from pictures and joints to a chunk of actions.

With a ResNet it is LeRobot's, weight for weight. `compact` differs in what helps a small network
to learn in minutes:

- each camera has a backbone of its own, whose tokens carry their place in their values too;
- the keypoints are added to the state's token;
- the decoder starts from each frame's code and the state's token, where LeRobot's has zeros;
- three frames of a chunk share a token;
- in training, a second head names the way to the next grasp and release, and two keypoints are
  told where to look: see `landmarks`.

The keypoint ACT has one token for each camera, and no second head: see `training.picks`.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from so101_act.architecture import RESNET_DEPTHS, RESNET_WIDTHS, Architecture
from so101_act.positions import grid_code, sequence_code
from so101_act.training.backbones import CompactBackbone, KeypointBackbone, ResNet, cell_rows
from so101_act.training.transformer import Stack

MILESTONES = 2  # the poses at the next grasp and at the next release


class NetworkOutput(NamedTuple):
    actions: Tensor
    divergence: Tensor
    """KL, of the latent from a standard normal; 0 unless actions were given."""
    milestones: Tensor | None
    heat: list[Tensor]


class Act(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.shape, size = shape, shape.dim_model
        values = shape.frames_a_token * shape.action_dim
        if shape.use_vae:
            self.vae_encoder = Stack(shape, shape.n_vae_encoder_layers)
            self.vae_encoder_cls_embed = nn.Embedding(1, size)
            self.vae_encoder_robot_state_input_proj = nn.Linear(shape.state_dim, size)
            self.vae_encoder_action_input_proj = nn.Linear(values, size)
            self.vae_encoder_latent_output_proj = nn.Linear(size, 2 * shape.latent_dim)
            code = torch.from_numpy(sequence_code(shape.chunk_tokens + 2, size))
            self.register_buffer("vae_encoder_pos_enc", code[None])
        if shape.compact:
            eye = KeypointBackbone if shape.rig else CompactBackbone
            self.eyes = nn.ModuleList(eye(shape, camera) for camera in shape.cameras)
            if shape.rig is None:
                self.milestone_head = nn.Linear(size, MILESTONES * shape.state_dim)
            codes = [torch.zeros(shape.picture_tokens(camera), size) for camera in shape.cameras]
        else:
            self.backbone = ResNet(RESNET_DEPTHS[shape.vision_backbone])
            self.encoder_img_feat_input_proj = nn.Conv2d(RESNET_WIDTHS[-1], size, 1)
            codes = [torch.from_numpy(grid_code(*shape.grid(c), size)) for c in shape.cameras]
        self.register_buffer("picture_places", torch.cat(codes), persistent=False)
        self.encoder_latent_input_proj = nn.Linear(shape.latent_dim, size)
        self.encoder_robot_state_input_proj = nn.Linear(shape.state_dim, size)
        self.encoder_1d_feature_pos_embed = nn.Embedding(2, size)
        self.encoder = Stack(shape, shape.n_encoder_layers)
        self.decoder = Stack(shape, shape.n_decoder_layers, decoding=True)
        self.decoder_pos_embed = nn.Embedding(shape.chunk_tokens, size)
        self.action_head = nn.Linear(size, values)
        for weight in (*self.encoder.parameters(), *self.decoder.parameters()):
            if weight.dim() > 1:
                nn.init.xavier_uniform_(weight)
        if shape.compact:
            with torch.no_grad():  # so that neighbouring frames start alike
                code = torch.from_numpy(sequence_code(shape.chunk_tokens, size))
                self.decoder_pos_embed.weight.copy_(code)
                self.encoder_latent_input_proj.weight.mul_(0.1)

    def forward(
        self,
        pictures: list[Tensor],
        state: Tensor,
        actions: Tensor | None = None,
        valid: Tensor | None = None,
        centres: list[Tensor] | None = None,
        features: list[Tensor] | None = None,
    ) -> NetworkOutput:
        """All are scaled already. `valid` tells which of the actions lie within their episode."""
        shape, exact = self.shape, torch.autocast(state.device.type, enabled=False)
        latent, divergence = state.new_zeros(len(state), shape.latent_dim), state.new_zeros(())
        if shape.use_vae and actions is not None:
            mean, log_variance = self._posterior(state, actions, valid).float().chunk(2, -1)
            latent = mean + (log_variance / 2).exp() * torch.randn_like(mean)
            divergence = (mean**2 + log_variance.exp() - 1 - log_variance).sum(-1).mean() / 2
        seen, heat = self._see(pictures, features or centres)
        with exact:
            own = self.encoder_robot_state_input_proj(state)
            own = own + sum(each[:, -1] for each in seen if shape.compact)
            tokens = torch.cat(
                [torch.stack([self.encoder_latent_input_proj(latent), own], 1), *seen], 1
            )
        places = torch.cat([self.encoder_1d_feature_pos_embed.weight, self.picture_places])
        memory = self.encoder(tokens, places)
        frames = self.decoder_pos_embed.weight
        start = (
            frames + memory[:, 1:2]
            if shape.compact
            else memory.new_zeros(len(state), *frames.shape)
        )
        decoded = self.decoder(start, frames, memory=(memory + places, memory))
        with exact:
            milestones = None
            if shape.compact and shape.rig is None:
                milestones = self.milestone_head(memory[:, 1].float()).unflatten(
                    1, (MILESTONES, -1)
                )
            chunk = self.action_head(decoded.float()).reshape(len(state), -1, shape.action_dim)
            return NetworkOutput(chunk[:, : shape.chunk_size], divergence, milestones, heat)

    def _see(
        self, pictures: list[Tensor], beside: list[Tensor] | None
    ) -> tuple[list[Tensor], list[Tensor]]:
        """Each camera's tokens; and its heat maps, if it has any."""
        if self.shape.compact:
            views = zip(self.eyes, pictures, beside or [None] * len(pictures), strict=True)
            pairs = [eye(*view) for eye, *view in views]
            return [tokens for tokens, _ in pairs], [heat for _, heat in pairs]
        maps = (self.encoder_img_feat_input_proj(self.backbone(picture)) for picture in pictures)
        return [cell_rows(features) for features in maps], []

    def _posterior(self, state: Tensor, actions: Tensor, valid: Tensor | None) -> Tensor:
        count, frames = self.shape.chunk_tokens, self.shape.frames_a_token
        actions = actions if valid is None else actions * valid[..., None]
        actions = nn.functional.pad(actions, (0, 0, 0, count * frames - actions.shape[1]))
        tokens = [
            self.vae_encoder_cls_embed.weight.expand(len(state), 1, -1),
            self.vae_encoder_robot_state_input_proj(state)[:, None],
            self.vae_encoder_action_input_proj(actions.reshape(len(state), count, -1)),
        ]
        if valid is not None:
            valid = torch.cat([valid.new_ones(len(state), 2), valid[:, ::frames]], 1)
        encoded = self.vae_encoder(torch.cat(tokens, 1), self.vae_encoder_pos_enc, valid)
        return self.vae_encoder_latent_output_proj(encoded[:, 0])
