"""Cuts an episode's frames out of a video as they are, without encoding them again."""

from contextlib import closing
from itertools import islice
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from so101_data import layout, video
from so101_data.folder import DamagedError, Folder
from so101_data.metadata import Clip, Episode
from so101_data.reader import Dataset

_SAMPLED = 8  # frames of an episode whose pixels make its statistics; bounds the decoding


def cut(folder: Folder, clip: Clip, frames: range, fps: float, target: Path) -> float:
    """Returns the seconds into `target` at which the first frame is.

    The copy begins at the keyframe before that frame. Raises DamagedError if a frame is missing.
    """
    start, end = (clip.start + frame / fps for frame in (frames.start, frames.stop))
    margin = 0.5 / fps
    end = min(end, clip.end or end)
    with (
        folder.reading(clip.file, av.FFmpegError),
        video.open_mp4(folder.file(clip.file)) as source,
    ):
        stream = next(iter(source.streams.video), None)
        if stream is None or stream.codec_context is None or not (tick := stream.time_base):
            raise DamagedError(clip.file, "holds no video that can be decoded")
        source.seek(max(0, int((start - 2 * margin) / tick)), stream=stream)
        packets: list[av.Packet] = []
        stamps: list[int] = []
        for packet in source.demux(stream):
            if packet.pts is None or packet.dts is None or packet.dts * tick >= end - margin:
                break
            if packet.is_keyframe and packet.pts * tick < start + margin:
                packets, stamps = [], []
            packets.append(packet)
            stamps.append(packet.pts)
        times = np.sort(stamps) * float(tick)
        wanted = times[(times > start - margin) & (times < end - margin)]
        due = start + np.arange(len(frames)) / fps
        if len(wanted) != len(due) or np.abs(wanted - due).max() > layout.TIME_TOLERANCE:
            raise DamagedError(clip.file, "does not have a frame at the time of each row")
        output = av.open(str(target), "w", format="mp4")
        copy = output.add_stream_from_template(stream, opaque=True)
        copy.time_base = tick
    with output:  # A full disk is no fault of the source.
        for packet, stamp in zip(packets, stamps, strict=True):
            packet.pts, packet.dts = stamp - min(stamps), (packet.dts or 0) - min(stamps)
            packet.stream = copy
            output.mux(packet)
    return float(wanted[0] - times[0])


def levels(source: Dataset, episode: Episode, camera: str, frames: range) -> NDArray[np.int64]:
    """How many pixels have each level of each colour, in a few of these frames."""
    step, fps = -(-len(frames) // _SAMPLED), source.info.fps
    if (clip := episode.clips.get(camera)) is None:
        pictures = islice(source.frames(episode, camera), frames.start, frames.stop, step)
        return np.asarray(sum(map(video.levels_of, pictures)))
    counts = np.zeros((3, 256), np.int64)
    for frame in frames[step // 2 :: step]:
        moment = Clip(clip.file, clip.start + frame / fps)
        with closing(video.decode(source.folder, moment, fps)) as decoded:
            for _, picture in islice(decoded, 1):
                counts += video.levels_of(np.asarray(picture.to_ndarray(format="rgb24"), np.uint8))
    if not counts.any():
        raise DamagedError(clip.file, "holds no video that can be decoded")
    return counts
