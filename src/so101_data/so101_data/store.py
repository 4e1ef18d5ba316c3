"""The work on disk behind the writer: resuming a folder, and committing an episode to it."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq

from so101_data import claim, layout, notes, tables
from so101_data.episode_buffer import EpisodeBuffer, Packed
from so101_data.geometry import PickGeometry
from so101_data.journal import FileJournal
from so101_data.reader import Columns, Dataset
from so101_data.spec import Spec
from so101_data.stats import FeatureStats

_Stats = defaultdict[str, FeatureStats]


class Store:
    """For one thread at a time, in a locked folder. After an error, only `discard` may follow."""

    def __init__(self, root: Path, spec: Spec) -> None:
        self._root, self._spec, self._journal = root, spec, FileJournal(root)
        self.episodes = self.frames = 0
        self.earlier: list[notes.Summary] = []
        self._tasks: list[str] = []
        self._stats: _Stats = defaultdict(FeatureStats)
        self._episode: EpisodeBuffer | None = None
        if claim.is_unused(root):
            self._journal.begin()
            self._commit({layout.SPEC: notes.spec_text(spec), layout.INFO: self._info(0, 0)})
            return
        if (dataset := claim.earlier_work(root, spec)) is not None:
            self._catch_up(dataset)
        was_cut_short = bool(self._journal.pending())
        self._journal.abandon()
        self._journal.finish()
        if was_cut_short:
            self._catch_up(Dataset(root))

    def begin(self, task: str, gains: notes.Gains) -> None:
        self.discard()
        self._journal.begin()
        self._episode = EpisodeBuffer(self._spec, self._journal, self.episodes, task, gains)

    def add(self, packed: Packed) -> None:
        assert self._episode is not None
        self._episode.add(packed)

    def discard(self) -> None:
        episode, self._episode = self._episode, None
        for encoder in episode.encoders.values() if episode else ():
            encoder.abandon()
        self._journal.abandon()

    def commit(
        self,
        outcome: notes.Outcome,
        failure_class: str | None,
        places: dict[str, tuple[float, float]],
        geometry: PickGeometry | None,
    ) -> int:
        episode, index = self._episode, self.episodes
        assert episode is not None
        episode.finish()
        if episode.task not in self._tasks:
            self._tasks.append(episode.task)
        frames = range(self.frames, self.frames + episode.length)
        columns, capture = episode.columns()
        task = self._tasks.index(episode.task)
        columns |= tables.counters(episode.length, self._spec.fps, index, frames.start, task)
        note = notes.Note(
            digest=notes.digest(columns[layout.STATE], columns[layout.ACTION]),
            calibration=self._spec.calibration,
            gains=episode.gains,
            outcome=outcome,
            failure_class=failure_class,
            started=episode.started,
            places=places,
            geometry=geometry,
            levels={name: encoder.levels.tolist() for name, encoder in episode.encoders.items()},
        )
        own: _Stats = defaultdict(FeatureStats)
        for stats in (own, self._stats):
            _count(stats, columns, note)
        starts = {layout.IMAGES + name: 0.0 for name in self._spec.cameras}
        label = {"format": notes.CAPTURE_FORMAT, "version": str(notes.VERSION)}
        # LeRobot reads every table that it finds. In this order, each file finds all that it
        # refers to already there, so the dataset opens between any two of them.
        files = {
            layout.NOTE_PATH: notes.note_text(note),
            layout.CAPTURE_PATH: tables.from_columns(capture).replace_schema_metadata(label),
            layout.TASKS: tables.tasks(self._tasks),
            layout.DATA_PATH: tables.from_columns(columns),
            layout.ROW_PATH: tables.episode_row(
                index, frames, self._spec.fps, starts, [episode.task], _results(own)
            ),
            layout.STATS: json.dumps(_results(self._stats), indent=4),
            layout.INFO: self._info(index + 1, frames.stop),
        }
        named = {layout.own_file(template, index): each for template, each in files.items()}
        self._commit(named, written=tuple(episode.files.values()))
        self._episode, self.episodes, self.frames = None, index + 1, frames.stop
        return index

    def _commit(self, files: dict[str, Any], written: tuple[str, ...] = ()) -> None:
        for name, content in files.items():
            if isinstance(content, str):
                self._journal.draft(name).write_text(content, encoding="utf-8")
            else:
                pq.write_table(content, self._journal.draft(name), compression="snappy")
        self._journal.commit([*written, *files])

    def _info(self, episodes: int, frames: int) -> str:
        return json.dumps(tables.info(self._spec, episodes, frames, len(self._tasks)), indent=4)

    def _catch_up(self, dataset: Dataset) -> None:
        """Counts the episodes that are on disk, and makes sure that they are ours."""
        self._tasks = list(dataset.tasks.values())
        for episode in dataset.episodes[self.episodes :]:
            columns = dataset.table(episode)
            note = dataset.note(episode, columns)
            own = layout.own_file(layout.DATA_PATH, self.episodes)
            if note is None or episode.file != own or len(columns["index"]) != episode.length:
                raise claim.changed(self._root, f"episode {episode.index} is not the one recorded")
            for clip in episode.clips.values():
                dataset.folder.file(clip.file)
            _count(self._stats, columns, note)
            self.earlier.append(notes.Summary(note.outcome, note.places))
            self.episodes, self.frames = self.episodes + 1, self.frames + episode.length


def _count(stats: _Stats, columns: Columns, note: notes.Note) -> None:
    for key, column in columns.items():
        stats[key].add_column(column)
    for name, levels in sorted(note.levels.items()):
        stats[layout.IMAGES + name].add_levels(np.array(levels), len(columns["index"]))


def _results(stats: _Stats) -> dict[str, dict[str, Any]]:
    return {key: feature.result() for key, feature in stats.items()}
