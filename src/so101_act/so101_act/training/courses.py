"""How a training set is learned: by the keypoint ACT if it can be, and else from pixels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from so101_act.architecture import Architecture
from so101_act.scaling import Scale
from so101_act.training.learner import Learner
from so101_act.training.lessons import lessons
from so101_act.training.picks.demonstrations import Demonstration, fit_rig
from so101_act.training.picks.learner import KeypointLearner, PickSamples, action_scale
from so101_act.training.pictures import JpegCache
from so101_act.training.pixel_learner import PixelLearner
from so101_act.training.presets import FOR_PICKS, Preset
from so101_act.training.process_group import ProcessGroup
from so101_act.training.samples import Samples, fit_scales
from so101_act.training.training_set import TrainingSet
from so101_data.layout import ACTION, STATE

Scales = dict[str, Scale]


class Batches(Protocol):
    def __getitem__(self, step: int) -> Any: ...


class Course:
    """End to end, from the pictures to the servos' goals."""

    learner: type[Learner[Any]] = PixelLearner

    def __init__(self, data: TrainingSet, preset: Preset, shape: Architecture) -> None:
        self.data, self.preset, self.shape = data, preset, shape

    def fit_scales(self, episodes: Sequence[int]) -> Scales:
        return fit_scales([self.data.demonstrations[n] for n in episodes], self.shape)

    def read(self, reels: Sequence[list[JpegCache]], scales: Scales) -> None:
        self._scales, self._lessons = scales, lessons(self.data.demonstrations, reels, self.shape)

    def batches(
        self, episodes: Sequence[int], seed: int, size: int, augment: bool, group: ProcessGroup
    ) -> Batches:
        data = [self._lessons[n] for n in episodes], self.data.frame_step, self.shape, self._scales
        return Samples(*data, seed, size, augment, slice(group.rank, None, group.size))


class PickCourse(Course):
    learner = KeypointLearner

    def fit_scales(self, episodes: Sequence[int]) -> Scales:
        scales = super().fit_scales(episodes)
        return scales | {ACTION: action_scale(scales[STATE])}

    def read(self, reels: Sequence[list[JpegCache]], scales: Scales) -> None:
        rig, data = self.shape.rig, self.data
        assert rig is not None
        picks = (Demonstration.of(one, rig, data.fps) for one in data.demonstrations)
        self._scales, self._picks = scales, list(zip(picks, reels, strict=True))

    def batches(
        self, episodes: Sequence[int], seed: int, size: int, augment: bool, group: ProcessGroup
    ) -> Batches:
        picks = [self._picks[n] for n in episodes]
        if all(one.shown.is_correction for one, _ in picks):  # They may lack the fixed camera.
            picks.append(next(pick for pick in self._picks if not pick[0].shown.is_correction))
        return PickSamples(
            picks,
            self.shape,
            self._scales,
            start=np.array(self.data.metadata.start),
            fps=self.data.fps,
            frame_step=self.data.frame_step,
            seed=(seed, group.rank),
            size=size // group.size,
            augment=augment,
        )


def course_for(data: TrainingSet, preset: Preset, earlier: Architecture | None) -> Course:
    """`earlier` is that of the checkpoint which the run goes on from."""
    first = data.demonstrations[0]
    sizes = first.state.shape[1], first.action.shape[1]
    shape = earlier or preset.architecture(data.cameras, *sizes, data.fps)
    if earlier is None and shape.compact and data.metadata.units == "degrees":
        rig = fit_rig(data.demonstrations, list(data.cameras), data.fps)
        if rig is not None:
            cameras = {key: data.cameras[key] for key in (rig.wrist_key, rig.fixed_key)}
            shape = replace(FOR_PICKS, network=FOR_PICKS.network | {"rig": rig}).architecture(
                cameras, *sizes, data.fps
            )
    return PickCourse(data, FOR_PICKS, shape) if shape.rig else Course(data, preset, shape)
