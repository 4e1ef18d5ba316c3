"""A dataset's episodes, with their joints' curves and their videos."""

import itertools
import math
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from so101_core.errors import BadInputError, So101Error
from so101_data import layout
from so101_data.folder import Folder
from so101_data.metadata import Episode, read_info
from so101_data.reader import Dataset
from so101_data.video import Encoder

PAGE = 12  # episodes that are listed at once; each one's table is read for its outcome
_MOST_POINTS = 300  # of a curve; about one for every two pixels
_MOST_CURVES = 12  # the joints of two arms
_WIDEST = 640  # pixels of a video; bounds the time to encode it
_LARGEST = 50_000_000  # bytes of a video that is sent as it is
_MOST_FRAMES = 9000  # of a video; five minutes at 30 Hz


def summary(name: str, root: Path) -> dict[str, Any]:
    """A dataset that cannot be read is listed all the same, with the reason."""
    try:
        info = read_info(Folder(root))
    except So101Error as error:
        return {"name": name, "problem": str(error)}
    return {"name": name, "episodes": info.total_episodes, "seconds": info.total_frames / info.fps}


def listing(root: Path, first: int) -> dict[str, Any]:
    dataset = Dataset(root)
    rows = [_row(dataset, episode) for episode in dataset.episodes[first : first + PAGE]]
    return {"total": len(dataset.episodes), "first": first, "page": PAGE, "episodes": rows}


def details(root: Path, index: int) -> dict[str, Any]:
    dataset, episode = _episode(root, index)
    table, stride = dataset.table(episode), math.ceil(max(episode.length, 1) / _MOST_POINTS)
    state = np.atleast_2d(table.get(layout.STATE, np.empty((0, 0))).T)[:_MOST_CURVES, ::stride]
    feature = dataset.info.features.get(layout.STATE)
    names = itertools.chain(feature.labels if feature else (), map(str, itertools.count(1)))
    return _row(dataset, episode) | {
        "cameras": dataset.cameras,
        "units": dataset.spec and dataset.spec.units,
        "period": stride / dataset.info.fps,
        "curves": {
            name.removesuffix(".pos"): [round(v, 2) if math.isfinite(v) else None for v in values]
            for name, values in zip(names, state.tolist(), strict=False)
        },
    }


def video(root: Path, index: int, camera: str) -> bytes:
    """As H.264 in a file of its own. A dataset's may hold many episodes, and in another codec."""
    dataset, episode = _episode(root, index)
    if dataset.spec is not None and (clip := episode.clips.get(camera)) is not None:
        users = sum(other.file == clip.file for e in dataset.episodes for other in e.clips.values())
        file = dataset.folder.file(clip.file)
        if users == 1 and not clip.start and file.stat().st_size < _LARGEST:
            return file.read_bytes()  # Our recorder writes it in that form.
    frames = itertools.islice(dataset.timed_frames(episode, camera), _MOST_FRAMES)
    if (first := next(frames, None)) is None:
        raise BadInputError(f"{camera} has no pictures of this episode.", "Check the dataset.")
    scale = min(1.0, _WIDEST / first[1].width)
    width, height = (2 * max(1, round(s * scale / 2)) for s in (first[1].width, first[1].height))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "episode.mp4")
        encoder = Encoder(path, (width, height), max(1, round(dataset.info.fps)))
        try:
            for _, frame in itertools.chain([first], frames):
                rgb = frame.to_ndarray(format="rgb24", width=width, height=height)
                encoder.add(np.asarray(rgb, np.uint8))
        except BaseException:
            encoder.abandon()
            raise
        encoder.finish()
        return path.read_bytes()


def _episode(root: Path, index: int) -> tuple[Dataset, Episode]:
    dataset = Dataset(root)
    if (found := next((each for each in dataset.episodes if each.index == index), None)) is None:
        raise BadInputError(f"{root.name} has no episode {index}.", "Choose one from the list.")
    return dataset, found


def _row(dataset: Dataset, episode: Episode) -> dict[str, Any]:
    row = {
        "index": episode.index,
        "seconds": episode.length / dataset.info.fps,
        "task": " ".join(episode.tasks),
    }
    try:
        note = dataset.note(episode, dataset.table(episode))
    except So101Error as error:
        return row | {"outcome": "damaged", "remark": str(error)}
    if note is None:
        return row | {"outcome": "unjudged", "remark": ""}
    outcome = "correction" if note.is_correction else note.outcome
    return row | {"outcome": outcome, "remark": note.failure_class or ""}
