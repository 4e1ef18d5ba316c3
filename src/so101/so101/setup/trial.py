"""The trial pick: whatever lies on the table goes a hand's width aside, and a camera checks it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from so101.session.base import Session
from so101_core.errors import MisplacedError, NoCubeError
from so101_core.frames import UP, Array
from so101_core.holding import require_empty_jaws
from so101_perception.things.finder import ThingFinder
from so101_pick_place.journal import Journal
from so101_pick_place.motion import PickMotion
from so101_pick_place.phases.lookouts import ASIDE
from so101_pick_place.requests import watching
from so101_pick_place.things.finding import take_stock, with_hidden
from so101_pick_place.things.task import ThingPickPlace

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
        motion = PickMotion(ports, Journal(say))
        require_empty_jaws(ports.arm, ports.clock, ports.workcell.config)
        seen = take_stock(motion, ThingFinder(ports.workcell), age=0.0)
        for pan in ASIDE if ports.scenes is not None else ():
            if all(seen.first.is_faint(thing.colouring) for thing in seen.things):
                seen = with_hidden(motion, seen, pan)
        things = [thing for thing in seen.things if not thing.is_container]
        if not things:
            raise NoCubeError(
                "No camera sees a thing on the table.",
                "Put it about 20 cm in front of the arm. Its colour must differ from the table's.",
            )
        # A shadow or a stain may count as a smaller or a colourless thing.
        thing = max(
            things, key=lambda t: (not seen.first.is_faint(t.colouring), np.prod(t.solid.size))
        )
        x, y, _ = thing.solid.base.tolist()
        pan = model.pan_toward(thing.solid.base)
        outward = model.outward(pan - math.copysign(_ASIDE, pan))
        target = model.pan_axis * (1, 1, 0) + _REACH * outward + table.height * UP
        task = ThingPickPlace(ports, say)
        task.finish(f"the thing at {x:.4f} {y:.4f}", np.append(target[:2], 0.0), seen, None)
    if not task.distance <= _WORST:
        far = f"lies {task.distance * 1e3:.0f} mm from where it was sent"
        raise MisplacedError(
            "The thing was picked up and put down, but "
            f"{'could not be measured' if math.isnan(task.distance) else far}.",
            "Try a block that does not roll. If that fails too, tighten the arm's screws, and "
            "run 'so101 setup --again'.",
        )
    return Trial(thing.label, target, task.distance)
