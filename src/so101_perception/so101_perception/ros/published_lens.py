"""The lens that a real camera's node puts in its camera_info."""

from so101_core.config import Config
from so101_core.ports import Lens
from so101_perception.intrinsics.lenses import configured_lens, nominal_lens


def published_lens(config: Config, name: str) -> Lens:
    """Only a camera that reads tags must be calibrated. Raises BadInputError for a bad file."""
    camera = config.cameras.named(name)
    if camera.intrinsics or name in config.cameras.tag_readers:
        return configured_lens(config, name)
    return nominal_lens(camera)
