"""The set-up's sheet on the twin's table: on paper or on a tablet, and what may befall it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from so101_core.config import Config
from so101_core.errors import BadInputError
from so101_core.frames import apply
from so101_perception.intrinsics.board import CELL
from so101_perception.printing.setup_sheet import sheet_picture
from so101_sim.world.flaws import Rig
from so101_sim.world.footprint import Footprint

SHEETS = ("paper", "small", "tablet", "covered", "knocked")

_REACH = 0.2, 0.32  # m from the pan axis to its middle; nearer, it would lie under the base
_BEARING = math.radians(40)  # rad to each side of straight ahead
_SMALL = 0.95  # of the full size, as "fit to page" prints it
_SCREENS = 0.75, 0.95  # of the full size; tablets of 9 to 11 inches
_TABLETS = 0.006, 0.011  # m thick, bare or in a case
_KNOCK = 0.004, 0.04  # m
_KNOCK_TURN = math.radians(8)  # rad either way


@dataclass(frozen=True)
class Sheet:
    footprint: Footprint
    thickness: float = 0.0
    """Of a tablet. Paper has none."""
    covered: bool = False
    away: bool = False


def sample_sheet(config: Config, rig: Rig, kind: str) -> Sheet:
    """Anywhere in front of the arm, and turned any way."""
    if kind not in SHEETS:
        raise BadInputError(
            f"There is no sheet {kind[:40]!r}.", f"Choose from: {', '.join(SHEETS)}."
        )
    rng = np.random.default_rng([16, rig.seed])
    reach, bearing, yaw = rng.uniform(*_REACH), *rng.uniform(-1, 1, 2) * (_BEARING, math.pi)
    way = reach * np.array([math.cos(bearing), math.sin(bearing), 0])
    x, y, _ = apply(rig.base.matrix(), config.arm.nominal.pan_axis + way).tolist()
    scale, thickness = rig.tag_scale * (_SMALL if kind == "small" else 1), 0.0
    if kind == "tablet":
        scale, thickness = rng.uniform(*_SCREENS), rng.uniform(*_TABLETS)
    length, width = (scale * CELL * cells for cells in sheet_picture(False).shape)
    return Sheet(Footprint(x, y, float(yaw), width, length), thickness, kind == "covered")


def knocked(sheet: Sheet, rng: np.random.Generator) -> Sheet:
    spot, way = sheet.footprint, rng.uniform(0, math.tau)
    distance = math.exp(rng.uniform(*np.log(_KNOCK)))
    x, y = spot.x + distance * math.cos(way), spot.y + distance * math.sin(way)
    yaw = spot.yaw + _KNOCK_TURN * rng.uniform(-1, 1) * distance / _KNOCK[1]
    return replace(sheet, footprint=replace(spot, x=x, y=y, yaw=yaw))
