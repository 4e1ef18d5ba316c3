"""Reads anyone's LeRobot dataset, v3.0 or v2.1. It changes nothing."""

import io
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
import numpy as np
import PIL.Image
import pyarrow as pa
from numpy.typing import NDArray

from so101_core.errors import BadInputError
from so101_core.hub import local_folder
from so101_core.ports import Image
from so101_data import layout, notes, video
from so101_data.folder import DamagedError, Folder, read_groups
from so101_data.journal import FileJournal
from so101_data.metadata import Episode, Info, read_episodes, read_info, read_tasks

Columns = dict[str, NDArray[Any]]
"""One row for each frame. A feature of shape [1] is a flat array."""


class Dataset:
    """Raises BadInputError for a folder that is no dataset, and DamagedError for one bad file.

    `root` may be a name on Hugging Face. Episodes read in order cost one reading of each file.
    """

    def __init__(self, root: Path) -> None:
        self.folder = Folder(local_folder(root, "dataset"))
        self.info = read_info(self.folder)
        self.episodes = read_episodes(self.folder, self.info)
        self.tasks = read_tasks(self.folder, self.info)
        self.cameras = [key for key, feature in self.info.features.items() if feature.is_camera]
        has_spec = self.folder.has(layout.SPEC)
        self.spec = notes.load_spec(self.folder.file(layout.SPEC)) if has_spec else None
        """None unless we recorded it."""
        if self.is_mid_commit():
            del self.episodes[self.info.total_episodes :]
        self._file: tuple[str, Columns | DamagedError] | None = None
        self._order = self._sorted = np.empty(0, dtype=np.int64)

    def is_mid_commit(self) -> bool:
        """Whether our writer is, or was killed while, adding episodes that `info` lacks."""
        return self.spec is not None and (
            bool(FileJournal(self.folder.root).pending()) or read_info(self.folder) != self.info
        )

    def table(self, episode: Episode) -> Columns:
        """The numeric features of the frames that carry this episode's number."""
        columns, rows = self._rows(episode)
        return {key: column[rows] for key, column in columns.items()}

    def cells(self, episode: Episode, keys: list[str]) -> Any:
        """Any columns of this episode's rows, as an Arrow table."""
        return pa.concat_tables(self._groups(episode, keys))

    def frames(self, episode: Episode, camera: str) -> Iterator[Image]:
        """RGB pictures, one at a time. `camera` is one of `cameras`."""
        for _, frame in self.timed_frames(episode, camera):
            yield np.asarray(frame.to_ndarray(format="rgb24"), dtype=np.uint8)

    def timed_frames(self, episode: Episode, camera: str) -> Iterator[tuple[float, av.VideoFrame]]:
        """As decoded, with their seconds from the episode's start."""
        if camera not in self.cameras:
            raise BadInputError(f"There is no camera {camera!r}.", f"Choose from: {self.cameras}.")
        if camera in episode.clips:
            return video.decode(self.folder, episode.clips[camera], self.info.fps)
        return self._embedded(episode, camera)

    def note(self, episode: Episode, table: Columns) -> notes.Note | None:
        """None unless we recorded this table as this episode."""
        name = layout.own_file(layout.NOTE_PATH, episode.index)
        pair = [table.get(key, np.empty(0)) for key in (layout.STATE, layout.ACTION)]
        if self.spec is None or not self.folder.has(name) or any(a.ndim != 2 for a in pair):
            return None
        note = notes.load_note(self.folder.file(name))
        return note if note.digest == notes.digest(*pair) else None

    def capture(self, episode: Episode) -> Columns:
        """True times and servo telemetry, of an episode that has a note."""
        name = layout.own_file(layout.CAPTURE_PATH, episode.index)
        table = self.folder.table(name)
        with self.folder.reading(name):
            if (table.schema.metadata or {}).get(b"version") != str(notes.VERSION).encode():
                raise ValueError(f"it is not version {notes.VERSION} of {notes.CAPTURE_FORMAT}")
            if len(table) != episode.length or not {"time", "status"} <= set(table.column_names):
                raise ValueError("it lacks rows or columns")
            return {
                key: _array(table, key, (1,) if key.partition(".")[0] == "time" else (6,))
                for key in table.column_names
            }

    def _rows(self, episode: Episode) -> tuple[Columns, NDArray[np.int64]]:
        if self._file is None or self._file[0] != episode.file:
            try:
                loaded = numbers_of(self.folder, self.info, episode.file)
            except DamagedError as error:
                self._file = episode.file, error
            else:
                self._file = episode.file, loaded
                self._order = np.argsort(loaded["episode_index"], kind="stable")
                self._sorted = loaded["episode_index"][self._order]
        if isinstance(columns := self._file[1], DamagedError):
            raise columns.with_traceback(None)
        first, end = np.searchsorted(self._sorted, [episode.index, episode.index + 1])
        return columns, self._order[first:end]

    def _embedded(self, episode: Episode, camera: str) -> Iterator[tuple[float, av.VideoFrame]]:
        """Pictures that are kept in the table itself."""
        odd = (KeyError, TypeError, SyntaxError, PIL.Image.DecompressionBombError)
        with self.folder.reading(episode.file, *odd):
            cells = (cell for part in self._groups(episode, [camera]) for cell in part[camera])
            for count, cell in enumerate(cells):
                data = io.BytesIO(cell.as_py()["bytes"])
                rgb = np.asarray(PIL.Image.open(data, formats=["PNG", "JPEG"]).convert("RGB"))
                yield count / self.info.fps, av.VideoFrame.from_ndarray(rgb, format="rgb24")

    def _groups(self, episode: Episode, keys: list[str]) -> Iterator[Any]:
        """Its rows of each row group that has any."""
        rows, first = self._rows(episode)[1], 0
        with self.folder.parquet(episode.file) as file:
            for group in range(file.num_row_groups):
                end = first + file.metadata.row_group(group).num_rows
                if len(within := rows[(first <= rows) & (rows < end)] - first):
                    yield read_groups(file, range(group, group + 1), keys).take(within)
                first = end


def numbers_of(folder: Folder, info: Info, name: str) -> Columns:
    """The numeric features in one of the tables."""
    shapes = {key: feature.shape for key, feature in info.features.items() if feature.is_numeric}
    shapes |= dict.fromkeys(("timestamp", *layout.COUNTERS), (1,))
    table = folder.table(name, list(shapes))
    with folder.reading(name):
        return {key: _array(table, key, shape) for key, shape in shapes.items()}


def _array(table: Any, key: str, shape: tuple[int, ...]) -> NDArray[Any]:
    """Empty cells within a row come back as NaN."""
    if key not in table.column_names:
        raise ValueError(f"it has no column {key!r}")
    values = table[key].combine_chunks()
    if isinstance(values, pa.ExtensionArray):
        values = values.storage
    while isinstance(values, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray):
        if values.null_count or len(values.value_lengths().unique()) > 1:
            raise ValueError(f"the rows of {key!r} differ in length")
        values = values.flatten()
    kinds = (pa.types.is_floating, pa.types.is_integer, pa.types.is_boolean)
    if not any(kind(values.type) for kind in kinds) or len(values) != len(table) * math.prod(shape):
        raise ValueError(f"{key!r} does not hold numbers of shape {list(shape)}")
    flat = values.to_numpy(zero_copy_only=False)
    return np.asarray(flat if shape == (1,) else flat.reshape(len(table), *shape))
