"""A short look through a camera, a video or a picture: what it delivers, and what it shows."""

import math
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from so101_core.config import Config, Role
from so101_core.ports import Image, Tag, TagFrame
from so101_perception.capture.connection import RATE_WINDOW
from so101_perception.capture.devices import is_device, settings_of
from so101_perception.capture.image_files import SUFFIXES, read_picture
from so101_perception.capture.real_camera import open_camera
from so101_perception.capture.stream import Settings
from so101_perception.capture.video import Video, pixels
from so101_perception.intrinsics.lenses import nominal_lens
from so101_perception.tags.camera_swap import seen_from
from so101_perception.tags.detector import tags_in_photograph


@dataclass(frozen=True)
class Look:
    rgb: Image
    tag_ids: list[int]
    view: str | None
    """The name of the camera whose view this is, if the tags tell."""
    mirrored: bool
    """Whether its tags decode better once the picture is flipped."""
    rate: float | None = None
    """As measured; only a camera has one."""
    settings: Settings | None = None
    """A camera's focus and exposure when it took the picture."""
    warnings: tuple[str, ...] = ()


def with_camera(config: Config, name: str, **changes: object) -> Config:
    camera = config.cameras.named(name).model_copy(update=changes)
    return config.changed("cameras", **{name: camera})


def look(config: Config, name: str) -> Look:
    """Through the configured device. A camera takes a few seconds; a file may be of any size."""
    camera = config.cameras.named(name)
    source, rate, settings, warnings = Path(camera.device), None, None, []
    if is_device(source):
        with open_camera(config, name, calibrated=False) as real:
            first = real.next_frame(-math.inf)
            time.sleep(RATE_WINDOW + 0.1)  # the exposure settles meanwhile
            rgb = real.next_frame(first.stamp).rgb
            rate, warnings = real.connection.rate, real.connection.warnings
            settings = settings_of(source)
    elif source.suffix.lower() in SUFFIXES:
        rgb = read_picture(source)
    else:
        rgb = pixels(next(Video(source).frames()))
    lens = nominal_lens(camera.model_copy(update={"width": rgb.shape[1], "height": rgb.shape[0]}))
    tags, mirrored = tags_either_way(rgb, config.tags.family)
    unmirrored = _flipped(tags, lens.width) if mirrored else tags
    role = seen_from(TagFrame(0.0, unmirrored, lens.matrix), config)
    view = name if role == camera.role else _name_for(role, config)
    return Look(rgb, [tag.id for tag in tags], view, mirrored, rate, settings, tuple(warnings))


def _name_for(role: Role | None, config: Config) -> str | None:
    """Where no camera has the role, the name that it has by default."""
    if role == "wrist":
        return config.cameras.wrist_name or "wrist"
    return None if role is None else config.cameras.fixed_name or "overhead"


def tags_either_way(rgb: Image, family: str) -> tuple[tuple[Tag, ...], bool]:
    """The tags, with their corners in the picture as given, and whether it is mirrored.

    Both ways are always tried, since a mirrored tag may decode as another with corrected bits.
    """
    plain = tags_in_photograph(rgb, family)
    flipped = tags_in_photograph(np.ascontiguousarray(rgb[:, ::-1]), family)
    if _evidence(flipped) > _evidence(plain):
        return _flipped(flipped, rgb.shape[1]), True
    return plain, False


def _evidence(tags: tuple[Tag, ...]) -> tuple[int, int]:
    return len(tags), -sum(tag.hamming for tag in tags)


def _flipped(tags: tuple[Tag, ...], width: int) -> tuple[Tag, ...]:
    """By id, and then from left to right."""
    moved = (replace(tag, corners=tag.corners * (-1, 1) + (width - 1, 0)) for tag in tags)
    return tuple(sorted(moved, key=lambda tag: (tag.id, tag.corners[:, 0].mean())))
