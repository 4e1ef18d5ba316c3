"""Gathers views of the board from a camera, a video or a folder, and fits the lens to them."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

from so101_core.errors import BadInputError
from so101_core.ports import Camera, Image
from so101_perception.capture.image_files import SUFFIXES, read_picture, write_picture
from so101_perception.capture.video import Video, pixels
from so101_perception.intrinsics.board import BoardView, find_board
from so101_perception.intrinsics.coverage import MOST_VIEWS, WANTED_VIEWS, Coverage
from so101_perception.intrinsics.lens_fit import LensFit

MOST_PICTURES = 400  # bounds the time, and is many more than a fit needs
MOST_FRAMES = 36_000  # twenty minutes at 30 Hz
_STILL = 0.04
"""Picture diagonals a second. Any faster, and a rolling shutter shears the board."""
_REMINDER_PERIOD = 5.0  # s between two hints, which leaves time to act on one


@dataclass(frozen=True)
class Recording:
    pictures: Iterable[Image]
    count: int
    period: float = math.inf
    """Seconds from one picture to the next, if they are a film's."""


@dataclass(frozen=True)
class LensCalibration(LensFit):
    mirrored: bool
    """Whether the pictures are. The lens describes them as they were delivered, either way."""


def open_recording(path: Path) -> Recording:
    if path.is_dir():
        if not (files := _picture_files(path)):
            raise BadInputError(
                f"{path} holds no pictures. Put PNG or JPEG files of the board in it."
            )
        return Recording(_read_all(files), len(files))
    if path.suffix.lower() in SUFFIXES:
        raise BadInputError(
            f"{path}: one picture is not enough. Name a folder of them, or a video."
        )
    video = Video(path)
    if (frames := video.count()) > MOST_FRAMES:
        raise BadInputError(f"{path} has {frames} frames. Cut it to at most {MOST_FRAMES}.")
    step = max(1, math.ceil(frames / MOST_PICTURES))
    pictures = map(pixels, islice(video.frames(), 0, None, step))
    return Recording(pictures, max(1, math.ceil(frames / step)), step / video.mode.rate)


def calibrate_recording(recording: Recording, advance: Callable[[], None]) -> LensCalibration:
    """Takes the stillest views, and those of a moving board only for want of others."""
    views: list[BoardView | None] = []
    for picture in recording.pictures:
        height, width = picture.shape[:2]
        views.append(find_board(picture))
        advance()
    coverage, ranked = Coverage(width, height), []
    for index, view in enumerate(views):
        if view is not None:
            near = views[max(0, index - 1) : index] + views[index + 1 : index + 2]
            move = min((view.distance(other) for other in near if other), default=math.inf)
            speed = move / recording.period if math.isfinite(recording.period) else 0.0
            # Of equally still views, the stride takes some from all along the recording.
            ranked.append((speed / coverage.diagonal, index % 7, view))
    for speed, _, view in sorted(ranked, key=lambda entry: entry[:2]):
        _add(coverage, view, MOST_VIEWS if speed <= _STILL else WANTED_VIEWS)
    return _calibration(coverage.fit(), coverage)


def calibrate_live(
    camera: Camera, timeout: float, say: Callable[[str], None], folder: Path | None = None
) -> LensCalibration:
    """Takes a view whenever the board rests somewhere new, until it has enough or time is up.

    The pictures go to `folder`, if there is one, and those already in it count.
    """
    frame = camera.next_frame(-math.inf)
    coverage = Coverage(frame.lens.width, frame.lens.height)
    if folder is not None:
        _resume(coverage, folder)
    end, said = frame.stamp + timeout, frame.stamp
    last: tuple[float, BoardView] | None = None
    while (fit := coverage.finished()) is None and frame.stamp < end:
        frame = camera.next_frame(frame.stamp)
        view, still = find_board(frame.rgb), False
        if view is not None and last is not None:
            still = view.distance(last[1]) <= _STILL * coverage.diagonal * (frame.stamp - last[0])
        last = None if view is None else (frame.stamp, view)
        if view is not None and still and _add(coverage, view):
            if folder is not None:
                names = (folder / f"view-{n:03}.png" for n in count(1))
                write_picture(next(name for name in names if not name.exists()), frame.rgb)
            say(f"View {len(coverage.views)} (at least {WANTED_VIEWS}). {coverage.advice()}")
            said = frame.stamp
        elif frame.stamp - said > _REMINDER_PERIOD:
            waiting = coverage.advice() if still else "Hold the board still for a moment."
            say("The board is not in sight, or too far away." if view is None else waiting)
            said = frame.stamp
    return _calibration(fit or coverage.fit(), coverage)


def _add(coverage: Coverage, view: BoardView, room: int = MOST_VIEWS) -> bool:
    if coverage.views and view.mirrored != coverage.views[0].mirrored:
        raise BadInputError(
            "Some pictures of the board are mirrored and others are not, so no one lens fits "
            "them. Keep only those that were taken as the camera is set now."
        )
    return coverage.add(view, room)


def _calibration(fit: LensFit, coverage: Coverage) -> LensCalibration:
    return LensCalibration(**vars(fit), mirrored=coverage.views[0].mirrored)


def _resume(coverage: Coverage, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for picture in _read_all(_picture_files(folder), coverage.size):
        if (view := find_board(picture)) is not None:
            _add(coverage, view)


def _picture_files(folder: Path) -> list[Path]:
    files = sorted(
        path
        for path in folder.iterdir()
        if path.suffix.lower() in SUFFIXES and not path.name.startswith(".")
    )
    if len(files) > MOST_PICTURES:
        raise BadInputError(f"{folder} has {len(files)} pictures. Keep at most {MOST_PICTURES}.")
    return files


def _read_all(files: list[Path], size: tuple[int, int] | None = None) -> Iterator[Image]:
    for path in files:
        picture = read_picture(path)
        height, width = picture.shape[:2]
        size = size or (width, height)
        if size != (width, height):
            raise BadInputError(
                f"{path} is {width}x{height}, but the other pictures are {size[0]}x{size[1]}. "
                "Keep only those of one camera at one size."
            )
        yield picture
