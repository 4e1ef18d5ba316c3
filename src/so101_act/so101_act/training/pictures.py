"""An episode's pictures as JPEGs in the cache, from which any one is quickly read.

A file holds where each picture starts and where the last ends, and then their bytes.
"""

import hashlib
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from so101_core.errors import BadInputError
from so101_core.files import replacing
from so101_core.folders import cache_folder
from so101_core.ports import Image
from so101_core.shell import quoted
from so101_data.framing import fit
from so101_data.metadata import Episode
from so101_data.reader import Dataset

_QUALITY = 92  # of JPEG; it loses less than the dataset's video has already
_LAYOUT = 1  # the cache's version


def check_advice(dataset: Dataset) -> str:
    root = quoted(dataset.folder.root)
    return f"Run 'so101 dataset check {root}', and leave out what it names with --exclude."


@dataclass(frozen=True)
class JpegCache:
    path: Path

    def __len__(self) -> int:
        with self.path.open("rb") as file:
            return int.from_bytes(file.read(8), "little") // 8 - 1

    def picture(self, index: int) -> Image:
        with self.path.open("rb", buffering=0) as file:
            file.seek(8 * index)
            start, end = np.frombuffer(file.read(16), "<i8").tolist()
            file.seek(start)
            return np.asarray(cv2.imdecode(np.frombuffer(file.read(end - start), np.uint8), 1))


def reel(
    dataset: Dataset, episode: Episode, camera: str, size: tuple[int, int], step: int
) -> JpegCache:
    """Of every `step`th frame. It is made unless the cache has it from the same file."""
    clip = episode.clips.get(camera)
    source = dataset.folder.file(clip.file if clip else episode.file).resolve()
    stamp = source.stat().st_size, source.stat().st_mtime_ns
    identity = _LAYOUT, source, stamp, episode, camera, size, step
    path = cache_folder("pictures") / hashlib.sha256(repr(identity).encode()).hexdigest()[:24]
    if not path.exists():
        frames = islice(dataset.timed_frames(episode, camera), 0, episode.length, step)
        pictures = (np.asarray(frame.to_ndarray(format="rgb24"), np.uint8) for _, frame in frames)
        blobs = [_jpeg(fit(rgb, size)) for rgb in pictures]
        if len(blobs) < len(range(0, episode.length, step)):
            raise BadInputError(
                f"Episode {episode.index} has fewer pictures of {camera} than frames.",
                check_advice(dataset),
            )
        bounds = np.cumsum([8 * (len(blobs) + 1), *map(len, blobs)]).astype("<i8")
        with replacing(path) as draft:
            draft.write_bytes(b"".join([bounds.tobytes(), *blobs]))
    return JpegCache(path)


def _jpeg(rgb: Image) -> bytes:
    """OpenCV takes it for BGR both ways, which costs nothing but a little size."""
    return cv2.imencode(".jpg", rgb, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()
