"""What users ask to have picked, and where to. Bad input is refused before the arm is taken."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from so101_core.config import Role
from so101_core.errors import BadInputError
from so101_core.frames import Array, transform, turn_z
from so101_core.moves import Point, point
from so101_core.objects import DetectedObject
from so101_core.workcell import Workcell
from so101_perception.things.namer import namer_for
from so101_perception.things.words import Description, bare, describe, parse_task
from so101_pick_place.destinations import AtPoint, Destination, OnPlate, Spot
from so101_pick_place.grasps.grasp import ANY_PITCH
from so101_pick_place.grasps.release import USUAL_HOLD, plan_release
from so101_pick_place.objects import registry
from so101_pick_place.objects.base import ObjectType
from so101_pick_place.objects.cube import TaggedCube
from so101_pick_place.objects.registry import object_type
from so101_pick_place.objects.unseen import UnseenObject

_SAME_HEIGHT = 0.003  # m; no more than a thing may be dropped or pressed on as it is
_LOWEST_GRASP = 0.012  # m over the table; the fingertips then keep their clearance from it


@dataclass(frozen=True, eq=False)
class Source:
    kind: ObjectType
    pose: Array | None = None
    """Of several such things, the one nearest to this. One that cannot be detected lies here."""


def ends_of(
    source: Point | None,
    target: Point | None,
    what: str | None,
    where: str | None,
    task: str | None,
) -> tuple[Point | str | None, Point | str | None]:
    """The source and the destination, of which each may be given in one way only."""
    sources, destinations = (
        [e for e in ends if e is not None] for ends in ((source, what), (target, where))
    )
    if task is not None:
        thing, place = parse_task(task)
        sources, destinations = [*sources, thing], [*destinations, place]
    if len(sources) > 1 or len(destinations) > 1:
        raise BadInputError(
            "The thing or its destination is given twice.",
            "Give a whole task, or words or a point for each.",
        )
    return next(iter(sources), None), next(iter(destinations), None)


def in_words(given: Any, to_pick: bool) -> Description | None:
    """None unless it means a thing without tags: for a point, the plate, or a registered type."""
    names = {kind.name for kind in registry.OBJECT_TYPES} if to_pick else {"plate", "black plate"}
    if isinstance(given, DetectedObject) and given.label not in names:
        return Description(given.label, near=given.position[:2])
    if not isinstance(given, str) or bare(given) in names:
        return None
    wanted = describe(given, to_pick)
    return None if wanted.is_bare_point and not to_pick else wanted


def source_of(workcell: Workcell, what: Any) -> Source:
    """`what` is a type's name, a DetectedObject or a point. None is the cube."""
    config = workcell.config
    if what is None or isinstance(what, str):
        return Source(object_type(config, TaggedCube.name if what is None else bare(what)))
    if isinstance(what, DetectedObject):
        return Source(object_type(config, what.label), what.pose)
    x, y, z = point(what, "The source")
    above = max(_above_table(workcell, z, "source"), _LOWEST_GRASP)
    middle = np.array([x, y, config.table.height + above])
    outward = workcell.model.outward(workcell.model.pan_toward(middle))
    pose = transform(middle) @ turn_z(math.atan2(outward[1], outward[0]))
    return Source(UnseenObject(config, above), pose)


def destination_of(workcell: Workcell, where: Any) -> Destination:
    """`where` is "plate", "at X Y", or a point on a surface. None is the plate."""
    if isinstance(where, str) and (near := describe(where, to_pick=False).near):
        where = (*near, 0.0)
    if where is None or isinstance(where, str):
        return OnPlate()
    x, y, z = point(where, "The target")
    above = _above_table(workcell, z, "target")
    return AtPoint(Spot(np.array([x, y, workcell.config.table.height + above]), raised=above > 0))


def watching(workcell: Workcell) -> set[Role]:
    """The roles of the cameras by which a pick sees. One alone needs an aligned arm."""
    roles = workcell.config.cameras.roles
    return roles if roles and workcell.aligned else {"fixed", "wrist"}


def check_source(workcell: Workcell, what: Any, open_loop: bool = False) -> set[Role]:
    """Raises if it is malformed or out of reach. Returns the roles of the cameras that it needs."""
    if wanted := in_words(what, to_pick=True):
        return _check_words(workcell, wanted, open_loop)
    source = source_of(workcell, what)
    if source.kind.detectable:
        return watching(workcell) if source.kind.tagged and not open_loop else {"fixed"}
    assert source.pose is not None
    source.kind.grasp(workcell.paths, source.pose, ANY_PITCH)
    return set()


def check_destination(workcell: Workcell, where: Any) -> set[Role]:
    """As `check_source`."""
    if wanted := in_words(where, to_pick=False):
        return _check_words(workcell, wanted, False)
    destination = destination_of(workcell, where)
    if not isinstance(destination, AtPoint):
        return {"fixed"} if "fixed" in watching(workcell) else {"wrist"}
    paths, shape = workcell.paths, TaggedCube(workcell.config).model
    plan_release(
        paths, workcell.config, shape, paths.home, transform(USUAL_HOLD), destination.spot.point
    )
    return set()


def _check_words(workcell: Workcell, wanted: Description, open_loop: bool) -> set[Role]:
    if open_loop:
        raise BadInputError(
            "A thing without tags is measured by the wrist camera.", "Leave open loop out."
        )
    if not workcell.aligned:
        raise BadInputError(
            f"To find {wanted.text!r} by its outline, the arm must be aligned.",
            "Run 'so101 setup' first; or, with corner tags, 'so101 align'.",
        )
    if wanted.needs_model:
        namer_for(workcell.config).load(wanted.text)
    return watching(workcell)


def _above_table(workcell: Workcell, z: float, name: str) -> float:
    """A z of 0 stands for the table, whatever its height."""
    config = workcell.config
    table = config.table.height
    surfaces = (0.0, workcell.configured.table.height, table, table + config.plate.thickness)
    if any(abs(z - surface) <= _SAME_HEIGHT for surface in surfaces):
        return 0.0
    if z < table:
        raise BadInputError(
            f"The {name}'s z is {z:g} m, which is under the table at {table:.4f} m.",
            "Give 0 for the table, or a greater height.",
        )
    return z - table
