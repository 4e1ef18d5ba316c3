"""The networks that turn a picture into features. Their weights have torchvision's names."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from so101_act.architecture import (
    COMPACT_WIDTHS,
    KEYPOINTS,
    RESNET_WIDTHS,
    Architecture,
)
from so101_act.keypoints.heat_maps import STRIDE
from so101_act.keypoints.rig import FEATURES
from so101_act.positions import cell_centres, quarters

Norm = Callable[[int], nn.Module]


class FrozenNorm(nn.Module):
    """Batch normalisation with ImageNet's statistics for good, since a batch of 8 has poor ones."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        for name, value in (("weight", 1), ("bias", 0), ("running_mean", 0), ("running_var", 1)):
            self.register_buffer(name, torch.full([channels], float(value)))

    def forward(self, x: Tensor) -> Tensor:
        return functional.batch_norm(x, self.running_mean, self.running_var, self.weight, self.bias)


class Block(nn.Module):
    def __init__(self, before: int, after: int, stride: int, norm: Norm) -> None:
        super().__init__()
        self.conv1, self.bn1 = _conv(before, after, 3, stride, 1), norm(after)
        self.conv2, self.bn2 = _conv(after, after, 3, 1, 1), norm(after)
        changes = [_conv(before, after, 1, stride, 0), norm(after)] if stride > 1 else []
        self.downsample = nn.Sequential(*changes)

    def forward(self, x: Tensor) -> Tensor:
        inner = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_()))
        return (inner + self.downsample(x)).relu_()


class ResNet(nn.Module):
    def __init__(self, depths: Sequence[int]) -> None:
        super().__init__()
        self.conv1, self.bn1 = _conv(3, RESNET_WIDTHS[0], 7, 2, 3), FrozenNorm(RESNET_WIDTHS[0])
        for stage, (before, after) in enumerate(pairwise(RESNET_WIDTHS)):
            first = Block(before, after, 2 if stage else 1, FrozenNorm)
            rest = (Block(after, after, 1, FrozenNorm) for _ in range(depths[stage] - 1))
            self.add_module(f"layer{stage + 1}", nn.Sequential(first, *rest))

    def forward(self, x: Tensor) -> Tensor:
        x = functional.max_pool2d(self.bn1(self.conv1(x)).relu_(), 3, 2, 1)
        return self.layer4(self.layer3(self.layer2(self.layer1(x))))


class HeatBackbone(nn.Module):
    """One camera's small ResNet, which gives a few values for each cell of a grid."""

    def __init__(self, architecture: Architecture, camera: str, widths: Sequence[int]) -> None:
        super().__init__()
        self.conv1, self.bn1 = _conv(3, widths[0], 4, 4, 0), nn.BatchNorm2d(widths[0])
        for stage, (before, after) in enumerate(pairwise(widths), start=1):
            self.add_module(f"layer{stage}", nn.Sequential(Block(before, after, 2, nn.BatchNorm2d)))
        self.heat = nn.Linear(widths[1], KEYPOINTS)
        self.wide_heat = nn.Linear(widths[2], 4 * KEYPOINTS)
        order = torch.from_numpy(quarters(*architecture.grid(camera, STRIDE)))
        self.register_buffer("quarters", order, persistent=False)

    def maps(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """By sample, cell and channel; and the second stage's features."""
        fine = self.layer1(self.bn1(self.conv1(x)).relu_())
        wide = self.layer2(fine)
        context = self.wide_heat(cell_rows(wide)).reshape(len(x), -1, KEYPOINTS)
        return (self.heat(cell_rows(fine)) + context.index_select(1, self.quarters)).float(), wide


class CompactBackbone(HeatBackbone):
    """It gives finished tokens, of which the last holds the keypoints.

    A keypoint is the centre of a heat map. It moves with the thing that it has found, so a few
    hundred scenes teach where something lies better than they teach a grid's cells.
    """

    def __init__(self, architecture: Architecture, camera: str) -> None:
        size, tokens = architecture.dim_model, architecture.picture_tokens(camera)
        super().__init__(
            architecture, camera, COMPACT_WIDTHS if tokens > 1 else COMPACT_WIDTHS[:-1]
        )
        self.points = nn.Linear(2 * KEYPOINTS, size)
        self.cells = nn.Linear(COMPACT_WIDTHS[-1], size) if tokens > 1 else None
        self.places = nn.Parameter(0.3 * torch.randn(tokens, size))
        centres = torch.from_numpy(cell_centres(*architecture.grid(camera, STRIDE)))
        self.register_buffer("centres", centres, persistent=False)

    def forward(self, x: Tensor, centres: Tensor | None) -> tuple[Tensor, Tensor]:
        """Also the logarithms of the heat maps: sample, keypoint, cell.

        `centres` gives each sample's cells their places, if its picture has been moved.
        """
        heat, wide = self.maps(x)
        cells = [] if self.cells is None else [self.cells(cell_rows(self.layer3(wide)))]
        with torch.autocast(x.device.type, enabled=False):
            heat = heat.mT.log_softmax(-1)
            found = heat.exp() @ (self.centres if centres is None else centres)
            points = self.points(found.flatten(1))
        return torch.cat([*cells, points[:, None]], 1) + self.places, heat


class KeypointBackbone(HeatBackbone):
    """Its maps are read by `keypoints.heat_maps`, and its token is made of `keypoints.rig`'s."""

    def __init__(self, architecture: Architecture, camera: str) -> None:
        super().__init__(architecture, camera, COMPACT_WIDTHS[:-1])
        self.points = nn.Linear(FEATURES, architecture.dim_model)

    def forward(self, x: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        with torch.autocast(x.device.type, enabled=False):
            token = self.points(features)[:, None]
        return token, self.maps(x)[0]


def cell_rows(features: Tensor) -> Tensor:
    return features.flatten(2).mT


def _conv(before: int, after: int, size: int, stride: int, padding: int) -> nn.Module:
    layer = nn.Conv2d(before, after, size, stride, padding, bias=False)
    nn.init.kaiming_normal_(layer.weight, mode="fan_out", nonlinearity="relu")
    return layer
