"""The arm and its table, in the form in which the page gets them."""

from collections.abc import Sequence
from typing import Any

from so101_core.config import Config
from so101_core.frames import Array
from so101_core.joints import JOINTS
from so101_pick_place.sequence import PHASES
from so101_web.table_memory import Item


def rows(pose: Array) -> list[list[float]]:
    return list(pose[:3].round(4).tolist())


def arm_setting(config: Config, cameras: Sequence[str]) -> dict[str, Any]:
    """`cameras` are in the order in which their pictures are numbered."""
    model = config.arm.nominal
    return {
        "joints": list(zip(JOINTS, model.lower.tolist(), model.upper.tolist(), strict=True)),
        "tag_size": config.table.tag_size,
        "jaw_opening": config.pick.jaw_opening,
        "cameras": [{"name": name, "role": config.cameras.named(name).role} for name in cameras],
        "phases": PHASES,
    }


def item_content(item: Item) -> dict[str, Any]:
    return vars(item) | {"pose": rows(item.pose), "size": [round(side, 4) for side in item.size]}
