"""Chooses between the maker's meshes and our smooth model."""

from pathlib import Path

from so101_core.config import Config
from so101_core.folders import data_folder
from so101_web.downloads import Download
from so101_web.shapes.makers import makers_parts, model_file
from so101_web.shapes.parts import parts_content
from so101_web.shapes.smooth import camera_parts, smooth_parts


def arm_shape(config: Config, meshes: Path | None = None) -> Download:
    """Without `meshes`, those in the user's data folder, if it has any. Raises BadInputError."""
    model, source = config.arm.nominal, meshes or model_file(data_folder("meshes"))
    parts = smooth_parts(model) if source is None else makers_parts(source, model)
    if config.cameras.wrist_name is not None:
        parts += camera_parts(model)
    return Download.json(parts_content(parts) | {"makers": source is not None})
