"""The loss of an ACT that learns end to end."""

import torch
from torch import Tensor

from so101_act.training.landmarks import LANDMARKS
from so101_act.training.learner import Learner, Objective, masked_l1
from so101_act.training.samples import Batch

_LANDMARK_WEIGHT = 0.1  # in the loss; its cross-entropy starts several times higher
_ASIDE = 3.0  # of that, for a keypoint's L1
_FINE = 0.05  # deviations of a joint, about 1.5 degrees; a longer way counts by its logarithm
_SPREAD = 0.4  # which brings that to about one deviation
_SLOW = 0.4  # deviations of the action, at which a chunk counts half as much as one at rest


class PixelLearner(Learner[Batch]):
    def _objective(self, batch: Batch, learning: bool) -> Objective:
        state, actions, valid, milestones = (each.to(self._device) for each in batch[3:])
        centres = [each.to(self._device) for each in batch.centres]
        shown = (actions, valid) if learning else ()
        output = self._run(self._scaled(batch.pictures), state, *shown, centres=centres)
        loss = l1 = masked_l1(output.actions, actions, valid[..., None])
        if output.milestones is None:
            return Objective(loss, l1, output.divergence)
        # Slow motions count more: those decide a grasp, and they are small.
        weights = 1 / (actions[..., :-1].abs().mean((1, 2), keepdim=True) + _SLOW)
        to_go = torch.asinh(milestones / _FINE) * _SPREAD
        loss = masked_l1(output.actions, actions, valid[..., None] * weights)
        loss = loss + masked_l1(output.milestones, to_go.nan_to_num(), to_go.isfinite())
        for heat, wanted, cells in zip(output.heat, batch.heat, centres, strict=True):
            loss = loss + _landmark_loss(heat[:, :LANDMARKS], wanted.to(self._device), cells)
        return Objective(loss, l1, output.divergence)


def _landmark_loss(heat: Tensor, wanted: Tensor, cells: Tensor) -> Tensor:
    """A little heat far away hardly surprises, but it pulls the keypoint off by a hand's width."""
    surprise, known = -(heat * wanted).sum() / len(heat), wanted.sum(-1, keepdim=True)
    aside = masked_l1(heat.exp() @ cells, wanted @ cells, known)
    return _LANDMARK_WEIGHT * (surprise + _ASIDE * aside)
