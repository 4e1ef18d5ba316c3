"""What lies on the table, by the fixed camera. Without one, the arm looks over the table."""

from dataclasses import dataclass, replace

from so101.session.base import Session
from so101_core.holding import require_empty_jaws
from so101_core.objects import DetectedObject
from so101_core.ports import Image
from so101_core.workcell import Workcell
from so101_perception.intrinsics.rectify import Rectifier
from so101_perception.scene.survey import require_table, survey
from so101_perception.things.contact_sheet import contact_sheet
from so101_perception.things.finder import ThingFinder
from so101_perception.things.inventory import Inventory
from so101_perception.things.matching import ranked
from so101_perception.things.namer import namer_for
from so101_perception.things.words import bare, describe
from so101_pick_place.journal import Journal
from so101_pick_place.motion import PickMotion
from so101_pick_place.objects.base import TableView
from so101_pick_place.objects.registry import find_objects
from so101_pick_place.requests import in_words, watching
from so101_pick_place.things.finding import look_over_the_table

_SAME = 0.02  # m between a registered object and an outline that is taken for it


@dataclass(frozen=True, eq=False)
class Listing:
    objects: list[DetectedObject]
    picture: Image
    """Rectified, as their boxes are."""


_Seen = tuple[Inventory, list[DetectedObject], Image]


def objects(session: Session, find: str | None = None) -> Listing:
    """Those of registered types come first. With `find`, only those that fit it, best first."""
    wanted = (
        None if find is None else in_words(find, to_pick=True) and describe(find, to_pick=False)
    )
    workcell = session.workcell()
    by_wrist = watching(workcell) == {"wrist"}
    table, known, picture = _by_the_wrist(session) if by_wrist else _by_the_fixed(session, workcell)
    things = [
        thing
        for thing in table.untagged()
        if thing.is_container or not any(thing.solid.covers(k.pose[:3, 3], _SAME) for k in known)
    ]
    if wanted is not None:
        known, things = (
            [],
            [thing for _, thing in ranked(wanted, things, namer_for(workcell.config), final=True)],
        )
    elif find is not None:
        known, things = [each for each in known if each.label == bare(find)], []
    return Listing([*known, *(thing.detected() for thing in things)], picture)


def _by_the_fixed(session: Session, workcell: Workcell) -> _Seen:
    name = session.config.cameras.require("fixed")
    with session.job() as job:
        fixed = workcell.unmirrored(name, session.camera(name))
        with session.scenes(workcell, job) as scenes:
            require_table(scene := survey(scenes, job, need_plate=False))
        view, joints = TableView(scene, fixed), session.joints()
        table = Inventory.of(ThingFinder(workcell), view.frame, scene, joints)
    known = [table.boxed(each) for each in find_objects(workcell.config, view)]
    return table, known, Rectifier()(view.frame.rgb, view.frame.lens).copy()


def _by_the_wrist(session: Session) -> _Seen:
    """The picture holds several views, side by side."""
    with session.picking({"wrist"}) as ports:
        motion = PickMotion(ports, Journal(lambda _phase: None))
        require_empty_jaws(ports.arm, ports.clock, ports.workcell.config)
        table, looks = look_over_the_table(motion, ThingFinder(ports.workcell))
        motion.among(table.obstacles()).go_home()
    picture, boxes = contact_sheet(looks, [thing.solid for thing in table.things])
    things = (replace(thing, box=box) for thing, box in zip(table.things, boxes, strict=True))
    return replace(table, things=tuple(things)), [], picture
