"""Writes one episode of the new dataset. Each has files of its own, as a recorded one does."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from so101_core.files import replacing, write_whole
from so101_data import layout, notes, tables
from so101_data.arms import arms_of
from so101_data.check.motion import joints_of
from so101_data.fix import clips
from so101_data.fix.plan import Planned
from so101_data.fix.request import FixRequest
from so101_data.fix.trimming import useful_frames
from so101_data.folder import DamagedError
from so101_data.reader import Columns
from so101_data.stats import FeatureStats

_WIDEST = 4096  # values of a feature that gets statistics; each costs a histogram


@dataclass(frozen=True)
class Written:
    """What the dataset as a whole needs to know of it."""

    first: int
    length: int
    """Of the frames that are kept, in the source's episode."""
    said: list[str]
    tasks: list[str]
    """All that the dataset has so far are followed by these, which are new."""
    levels: dict[str, list[list[int]]]


def statistics(columns: Columns, levels: dict[str, Any], stats: dict[str, FeatureStats]) -> None:
    """Adds an episode to `stats`."""
    for key, column in sorted(columns.items()):
        if 0 < column[0].size <= _WIDEST:
            stats.setdefault(key, FeatureStats()).add_column(np.nan_to_num(column))
    for key, counts in sorted(levels.items()):
        stats.setdefault(key, FeatureStats()).add_levels(np.array(counts), len(columns["index"]))


class EpisodeWriter:
    def __init__(self, root: Path, request: FixRequest, with_notes: bool) -> None:
        self._root, self._request, self._with_notes = root, request, with_notes
        self.episodes = self.frames = 0
        self.tasks: dict[str, int] = {}

    def count(self, written: Written) -> None:
        """Call it for each episode in turn, whether it was written now or earlier."""
        self.episodes, self.frames = self.episodes + 1, self.frames + written.length
        self.tasks |= {text: len(self.tasks) + n for n, text in enumerate(written.tasks)}

    def write(self, planned: Planned) -> Written:
        """Raises DamagedError if the source's files cannot be used."""
        source, episode, fps = planned.source, planned.episode, planned.source.info.fps
        old = source.table(episode)
        _require_sound(planned, old)
        frames, said = range(episode.length), list[str]()
        if self._request.trim and (arms := arms_of(source.info)):
            frames, said = useful_frames([joints_of(old, arm) for arm in arms], fps)
        columns = {key: column[frames.start : frames.stop] for key, column in old.items()}
        for key in {layout.STATE, layout.ACTION} & columns.keys():
            if planned.conversion.said:
                converted = planned.conversion.values(key, columns[key])
                columns[key] = converted.astype(columns[key].dtype)
        texts = [self._request.task or source.tasks[n] for n in columns["task_index"].tolist()]
        own = list(dict.fromkeys(texts))
        new = [text for text in own if text not in self.tasks]
        numbers = self.tasks | {text: len(self.tasks) + n for n, text in enumerate(new)}
        columns |= tables.counters(len(frames), fps, self.episodes, self.frames, 0)
        columns["task_index"] = np.array([numbers[text] for text in texts], np.int64)
        levels = {k: clips.levels(source, episode, k, frames).tolist() for k in source.cameras}
        starts = {}
        for key, clip in sorted(episode.clips.items()):
            with replacing(self._path(layout.VIDEO_PATH, key)) as draft:
                starts[key] = clips.cut(source.folder, clip, frames, fps, draft)
        self._save(layout.DATA_PATH, _table(planned, frames, columns))
        stats: dict[str, FeatureStats] = {}
        statistics(columns, levels, stats)
        results = {key: each.result() for key, each in stats.items()}
        span = range(self.frames, self.frames + len(frames))
        row = tables.episode_row(self.episodes, span, fps, starts, own, results)
        self._save(layout.ROW_PATH, row)
        if self._with_notes and (note := source.note(episode, old)) is not None:
            self._carry_note(planned, note, frames, columns, levels)
        if self._request.task and episode.tasks != (self._request.task,):
            said.append("relabelled")
        return Written(frames.start, len(frames), [*said, *planned.conversion.said], new, levels)

    def _carry_note(
        self, planned: Planned, note: notes.Note, frames: range, columns: Columns, levels: Any
    ) -> None:
        changes = {
            "digest": notes.digest(columns[layout.STATE], columns[layout.ACTION]),
            "levels": {key.removeprefix(layout.IMAGES): each for key, each in levels.items()},
        }
        write_whole(self._path(layout.NOTE_PATH), notes.note_text(note.model_copy(update=changes)))
        name = layout.own_file(layout.CAPTURE_PATH, planned.episode.index)
        self._save(
            layout.CAPTURE_PATH, planned.source.folder.table(name)[frames.start : frames.stop]
        )

    def _path(self, template: str, video_key: str = "") -> Path:
        path = self._root / layout.own_file(template, self.episodes, video_key)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _save(self, template: str, table: Any) -> None:
        with replacing(self._path(template)) as draft:
            pq.write_table(table, draft, compression="snappy")


def _require_sound(planned: Planned, table: Columns) -> None:
    episode, problem = planned.episode, None
    joints = [table[key] for key in (layout.STATE, layout.ACTION) if key in table]
    if not episode.length or not np.array_equal(table["frame_index"], np.arange(episode.length)):
        problem = f"does not have the {episode.length} frames that are listed"
    elif not set(table["task_index"].tolist()) <= planned.source.tasks.keys():
        problem = "has a task_index that is not in the list of tasks"
    elif not all(np.all(np.abs(values) < 1e30) for values in joints):
        problem = "holds NaN or infinity"
    if problem:
        raise DamagedError(episode.file, problem)


def _table(planned: Planned, frames: range, columns: Columns) -> Any:
    """Text, pictures and arrays are copied as they are."""
    plain = {key: column for key, column in columns.items() if column.ndim <= 2}
    features, table = planned.source.info.features, tables.from_columns(plain)
    others = [key for key in features if key not in plain and features[key].dtype != "video"]
    if others:
        cells = planned.source.cells(planned.episode, others)[frames.start : frames.stop]
        return pa.table([*table.columns, *cells.columns], table.column_names + cells.column_names)
    return table
