"""The part of the configuration that an alignment was fitted with, and whether it still applies."""

import hashlib
import re
from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator

from so101_core.config import Config, Family, Real, Role, Section, TableConfig
from so101_core.mounts import MountName

# Metres by which a new value may miss the span from the old one to the measured one, and still be
# taken for a better description of the same rig.
_HEIGHT_SLACK = 0.002  # m; a wrong height decides whether the jaws meet the table
_PLACE_SLACK = 0.012  # m; a tape measure's error, which the fit has absorbed
SIZE_SLACK = 0.03
"""The same for a tag's size, as a share."""


def lens_digest(file: str) -> str:
    """Of its words, so that another line ending or byte-order mark makes no difference."""
    try:
        words = re.findall(rb"[\w.+-]+", Path(file).read_bytes())
    except OSError:
        return "missing"
    return hashlib.sha256(b" ".join(words)).hexdigest()[:8]


class FittedWith(Section):
    model: Literal["so101", "so100"]
    camera_mount: MountName
    camera_pose: tuple[Real, ...]
    tag_family: Family
    table: TableConfig
    cube_tag_size: Real = Field(gt=0, le=1)
    lenses: dict[Role, str] = Field(default_factory=dict)
    """Digests of the intrinsics files that were fitted along with the arm."""

    @field_validator("camera_pose")
    @classmethod
    def _whole_pose(cls, pose: tuple[float, ...]) -> tuple[float, ...]:
        if len(pose) not in (0, 6):
            raise ValueError("six numbers are needed, or none")
        return pose

    @classmethod
    def of(cls, config: Config) -> "FittedWith":
        return cls(
            model=config.arm.model,
            camera_mount=config.arm.camera_mount,
            camera_pose=config.arm.camera_pose,
            tag_family=config.tags.family,
            table=config.table,
            cube_tag_size=config.cube.tag_size,
        )

    def change(self, config: Config, base_shift: tuple[float, ...]) -> str | None:
        """Words for a key whose new value tells of another rig. None for mere corrections."""
        arm, old, new = config.arm, self.table, config.table

        def near(before: float, now: float, shift: float, slack: float) -> bool:
            return min(before, before - shift) - slack <= now <= max(before, before - shift) + slack

        places = zip(old.centre, new.centre, base_shift[:2], strict=True)
        keys: dict[str, tuple[object, object, bool]] = {
            "arm.model": (self.model, arm.model, False),
            "arm.camera_mount": (self.camera_mount, arm.camera_mount, bool(arm.camera_pose)),
            "arm.camera_pose": (list(self.camera_pose), list(arm.camera_pose), False),
            "table.corner_tags": (old.corner_tags, new.corner_tags, False),
            "tags.family": (self.tag_family, config.tags.family, False),
            "table.tag_ids": (list(old.tag_ids), list(new.tag_ids), False),
            "table.height": (
                old.height,
                new.height,
                near(old.height, new.height, base_shift[2], _HEIGHT_SLACK),
            ),
            "table.centre": (
                list(old.centre),
                list(new.centre),
                all(near(*axis, _PLACE_SLACK) for axis in places),
            ),
            "table.tag_offset": (
                old.tag_offset,
                new.tag_offset,
                near(old.tag_offset, new.tag_offset, 0, _PLACE_SLACK),
            ),
            "table.tag_size": (
                old.tag_size,
                new.tag_size,
                abs(new.tag_size / old.tag_size - 1) <= SIZE_SLACK,
            ),
        }
        for role, fitted in self.lenses.items():
            if name := config.cameras.name_of(role):
                used = lens_digest(config.cameras.named(name).intrinsics)
                keys[f"The content of cameras.{name}.intrinsics"] = fitted, used, False
        for key, (before, now, harmless) in keys.items():
            if before != now and not harmless:
                return f"{key} was {before} when this arm was aligned, and is {now} now"
        return None
