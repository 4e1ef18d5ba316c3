"""A short look through a camera, a video or a picture: what it delivers, and what it shows."""

import math
import time
from dataclasses import dataclass
from pathlib import Path

from so101_core.config import Config
from so101_core.ports import Image, TagFrame
from so101_perception.capture import open_camera
from so101_perception.connection import RATE_WINDOW
from so101_perception.devices import is_device
from so101_perception.lenses import nominal_lens
from so101_perception.pictures import SUFFIXES, read_picture
from so101_perception.tags import tags_in_photograph
from so101_perception.video import Video, pixels
from so101_perception.views import seen_from


@dataclass(frozen=True)
class Look:
    rgb: Image
    tag_ids: list[int]
    view: str | None
    """wrist or overhead, if the tags tell."""
    rate: float | None = None
    """As measured; only a camera has one."""
    warnings: tuple[str, ...] = ()


def with_camera(config: Config, name: str, **changes: object) -> Config:
    camera = config.cameras.named(name).model_copy(update=changes)
    return config.model_copy(update={"cameras": config.cameras.model_copy(update={name: camera})})


def look(config: Config, name: str) -> Look:
    """Through the configured device. A camera takes a few seconds; a file may be of any size."""
    camera = config.cameras.named(name)
    source, rate, warnings = Path(camera.device), None, []
    if is_device(source):
        with open_camera(config, name, calibrated=False) as real:
            first = real.next_frame(-math.inf)
            time.sleep(RATE_WINDOW + 0.1)  # the exposure settles meanwhile
            rgb = real.next_frame(first.stamp).rgb
            rate, warnings = real.connection.rate, real.connection.warnings
    elif source.suffix.lower() in SUFFIXES:
        rgb = read_picture(source)
    else:
        rgb = pixels(next(Video(source).frames()))
    lens = nominal_lens(camera.model_copy(update={"width": rgb.shape[1], "height": rgb.shape[0]}))
    tags = tags_in_photograph(rgb, config.tags.family)
    view = seen_from(TagFrame(0.0, tags, lens.matrix), config)
    return Look(rgb, [tag.id for tag in tags], view, rate, tuple(warnings))
