"""The trial pick: whatever lies on the table goes a hand's width aside, and a camera checks it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from so101.session.base import Session
from so101_core.errors import MisplacedError
from so101_core.frames import UP, Array
from so101_pick_place.requests import watching
from so101_pick_place.things.task import ThingPickPlace

_ANY_THING = "the biggest thing"  # A shadow or a stain may count as a smaller one.
_REACH = 0.22  # m from the pan axis, at which the jaws point down
_ASIDE = 0.5  # rad of pan from where it lay, toward the middle
_WORST = 0.015  # m; the arm's play and the camera's own error give a third of that


@dataclass(frozen=True)
class Trial:
    label: str
    target: Array
    distance: float
    """Metres from the target, as a camera has measured it."""


def try_a_pick(session: Session, say: Callable[[str], None]) -> Trial:
    """Raises unless the thing is seen at the target afterwards."""
    with session.picking(watching(session.workcell())) as ports:
        model, table = ports.workcell.model, ports.workcell.config.table
        held = ThingPickPlace(ports, say).pick(_ANY_THING)
        pan = model.pan_toward(held.solid.base)
        outward = model.outward(pan - math.copysign(_ASIDE, pan))
        target = model.pan_axis * (1, 1, 0) + _REACH * outward + table.height * UP
        placing = ThingPickPlace(ports, say)
        placing.place(np.append(target[:2], 0.0), held)
    if not placing.distance <= _WORST:
        where = (
            "could not be measured"
            if math.isnan(placing.distance)
            else f"lies {placing.distance * 1e3:.0f} mm from where it was sent"
        )
        raise MisplacedError(
            f"The thing was picked up and put down, but {where}.",
            "Try a block that does not roll. If that fails too, tighten the arm's screws, and "
            "run 'so101 setup --again'.",
        )
    return Trial(held.thing.label if held.thing else "thing", target, placing.distance)
