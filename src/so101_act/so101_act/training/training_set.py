"""The episodes to train on, from one dataset or several that agree."""

import hashlib
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from so101_act.metadata import PolicyMetadata
from so101_act.positions import Floats
from so101_act.training.pictures import JpegCache, check_advice, reel
from so101_act.training.presets import Preset
from so101_core.errors import BadInputError
from so101_data.layout import ACTION, STATE, require_todays_convention
from so101_data.metadata import Episode
from so101_data.notes import Note
from so101_data.reader import Dataset
from so101_data.units import Units

_UNFIT = ("failure", "reset")
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class TrainingEpisode:
    dataset: Dataset
    episode: Episode
    state: Floats
    action: Floats
    note: Note | None

    @property
    def is_correction(self) -> bool:
        return self.note is not None and self.note.is_correction


class TrainingSet:
    """Raises BadInputError for data that cannot be trained on. Failures and resets are left out."""

    def __init__(
        self,
        folders: Sequence[Path],
        preset: Preset,
        units: Units | None,
        excluded: Collection[int],
    ) -> None:
        if excluded and len(folders) > 1:
            raise BadInputError(
                "--exclude numbers one dataset's episodes.", "Name only one dataset."
            )
        datasets = [Dataset(folder) for folder in folders]
        if unknown := set(excluded) - {episode.index for episode in datasets[0].episodes}:
            raise BadInputError(
                f"There is no episode {min(unknown)}.", "Leave it out of --exclude."
            )
        self.fps = _agreed("rate", [dataset.info.fps for dataset in datasets])
        joints = _agreed("joints", [_joints(dataset) for dataset in datasets])
        _agreed("cameras", [sorted(dataset.cameras) for dataset in datasets])
        if not 1 <= len(datasets[0].cameras) <= 8:
            raise BadInputError("ACT needs 1 to 8 cameras.", "Name a dataset with pictures.")
        self.demonstrations = [
            shown
            for dataset in datasets
            for episode in dataset.episodes
            if episode.length
            and episode.index not in excluded
            and not ((shown := _read(dataset, episode)).note and shown.note.outcome in _UNFIT)
        ]
        if not self.demonstrations:
            raise BadInputError("There is no successful episode to train on.", "Record some.")
        first = self.demonstrations[0]
        keys = sorted(first.dataset.cameras, key=str.lower)  # as an Architecture has them
        self.cameras = {key: preset.size(key, *_size(first, key)) for key in keys}
        self.frame_step = math.ceil(self.fps / preset.pictures_a_second)
        self.metadata = self._metadata(datasets, units, joints[0])

    def digest(self) -> str:
        digest = hashlib.sha256()
        for shown in self.demonstrations:
            digest.update(shown.state.tobytes() + shown.action.tobytes())
        return digest.hexdigest()[:16]

    def reels(
        self, cameras: Mapping[str, tuple[int, int]], first: int, advance: Callable[[], None]
    ) -> list[list[JpegCache]]:
        """Each episode's, by camera. Processes that begin at different episodes share the work."""
        made: list[list[JpegCache]] = [[] for _ in self.demonstrations]
        for index in np.roll(np.arange(len(made)), -first):
            shown = self.demonstrations[index]
            for key, size in cameras.items():
                made[index].append(reel(shown.dataset, shown.episode, key, size, self.frame_step))
            advance()
        return made

    def _metadata(
        self, datasets: list[Dataset], units: Units | None, joints: list[str]
    ) -> PolicyMetadata:
        specs = [dataset.spec for dataset in datasets if dataset.spec]
        known = [spec.units for spec in specs] + [units] * (units is not None)
        if units is None and 0 < len(specs) < len(datasets):
            raise BadInputError(
                "Not all of the datasets store their units.",
                f"If all are in {known[0]}, add --units {known[0]}.",
            )
        notes = [shown.note for shown in self.demonstrations if shown.note]
        states = np.concatenate([shown.state for shown in self.demonstrations])
        whole = [shown for shown in self.demonstrations if not shown.is_correction]
        tasks = {task for shown in self.demonstrations for task in shown.episode.tasks}
        return PolicyMetadata(
            units=_agreed("units", known) if known else None,
            fps=self.fps,
            gains=_agreed("servo gains", [note.gains for note in notes]) if notes else None,
            calibration=_agreed("calibration", [s.calibration for s in specs]) if specs else None,
            joints=joints,
            low=states.min(axis=0).tolist(),
            high=states.max(axis=0).tolist(),
            start=np.median(
                [shown.state[0] for shown in whole or self.demonstrations], axis=0
            ).tolist(),
            tasks=[task[:200] for task in sorted(tasks)[:20]],
        )


def _agreed(what: str, values: Sequence[_Value]) -> _Value:
    for value in values:
        if value != values[0]:
            raise BadInputError(
                f"The data disagrees in its {what}: {values[0]} and {value}.", "Train on one kind."
            )
    return values[0]


def _joints(dataset: Dataset) -> tuple[list[str], int, int]:
    state, action = (dataset.info.features.get(key) for key in (STATE, ACTION))
    if (
        not state
        or not action
        or any(f.shape not in [(n,) for n in range(2, 65)] for f in (state, action))
    ):
        raise BadInputError(
            f"ACT needs {STATE} and {ACTION}, of 2 to 64 joints.", "Name a dataset with both."
        )
    require_todays_convention(state.labels)
    names = [label[:60].removesuffix(".pos") for label in state.labels[:64]]
    return names, state.shape[0], action.shape[0]


def _read(dataset: Dataset, episode: Episode) -> TrainingEpisode:
    table = dataset.table(episode)
    if STATE not in table or ACTION not in table or len(table[STATE]) != episode.length:
        raise BadInputError(
            f"Episode {episode.index} lacks rows or columns.", check_advice(dataset)
        )
    state, action = (table[key].astype(np.float32) for key in (STATE, ACTION))
    if not (np.isfinite(state).all() and np.isfinite(action).all()):
        raise BadInputError(
            f"Episode {episode.index} holds NaN or infinity.", check_advice(dataset)
        )
    return TrainingEpisode(dataset, episode, state, action, dataset.note(episode, table))


def _size(shown: TrainingEpisode, camera: str) -> tuple[int, int]:
    if (picture := next(shown.dataset.frames(shown.episode, camera), None)) is None:
        raise BadInputError(
            f"Episode {shown.episode.index} has no picture of {camera}.",
            check_advice(shown.dataset),
        )
    return picture.shape[1], picture.shape[0]
