"""Finds the thing and its destination, by the fixed camera and, if need be, the wrist's."""

import math
from dataclasses import dataclass

import numpy as np

from so101_core.frames import Array
from so101_core.ports import Scene
from so101_perception.scene.survey import LOOKS, require_table, survey
from so101_pick_place.destinations import Destination, Spot
from so101_pick_place.motion import PickMotion
from so101_pick_place.objects.base import TableView
from so101_pick_place.objects.registry import find_objects, object_type
from so101_pick_place.phases.search import (
    looked_over,
    not_found_from_the_wrist,
    searched,
    uncovered,
)
from so101_pick_place.ports import PickPorts
from so101_pick_place.requests import Source
from so101_pick_place.state import Held

_AT_HOME = 0.15  # rad, within which going home would uncover nothing more


@dataclass(frozen=True, eq=False)
class Survey:
    """The answer so far, to a question whose parts may each be None."""

    source: Source | None
    destination: Destination | None
    scene: Scene
    pose: Array | None = None
    spot: Spot | None = None
    """A plate that was seen once need not be seen again, with the cube on it."""

    @property
    def complete(self) -> bool:
        has_pose = self.source is None or self.pose is not None
        return has_pose and (self.destination is None or self.spot is not None)

    def again(self, ports: PickPorts, looks: int = LOOKS, age: float = 0.0) -> "Survey":
        if ports.scenes is None:
            return self.of(ports, Scene(ports.clock.now()))
        need_plate = (
            self.spot is None and self.destination is not None and self.destination.must_be_seen
        )
        return self.of(ports, survey(ports.scenes, ports.clock, need_plate, looks, age))

    def of(self, ports: PickPorts, scene: Scene) -> "Survey":
        pose = None if self.source is None else _detect(ports, self.source, scene)
        spot = (self.destination and self.destination.find(scene)) or self.spot
        return Survey(self.source, self.destination, scene, pose, spot)

    def require(self, ports: PickPorts) -> None:
        if ports.scenes is None and not self.complete:
            raise not_found_from_the_wrist(cube=self.source is not None and self.pose is None)
        if self.source is not None and self.pose is None:
            require_table(self.scene)
            raise self.source.kind.not_seen()
        if self.destination is not None and self.spot is None:
            self.destination.require(self.scene)


def uncover(motion: PickMotion, found: Survey, start: Array) -> Survey:
    """If something is unseen, and the arm was not at home at the `start`, it looks from there."""
    at_home = np.abs(start[:5] - motion.paths.home).max() <= _AT_HOME
    if found.complete or at_home or motion.ports.scenes is None:
        return found
    if found.source is not None:
        motion = motion.avoiding(found.source.kind.model, found.pose)
    motion.go_home()
    return found.again(motion.ports)


def search(motion: PickMotion, found: Survey, held: Held | None) -> Survey:
    ports, first = motion.ports, found
    lost = ports.scenes is not None and found.scene.camera is None
    alone = not motion.has_wrist_camera and ports.scenes is not None
    if found.complete or lost or not motion.aligned or (ports.wrist is None and not alone):
        return found
    if ports.wrist is None:
        scenes = uncovered(motion, found.scene, lambda: first.again(ports).scene)
    elif ports.scenes is None:
        wants_plate = found.destination is not None and found.spot is None
        scenes = looked_over(motion, ports.wrist, found.source is not None, wants_plate, held)
    else:
        scenes = searched(motion, ports.wrist, found.scene, lambda: first.again(ports, 1).scene)
    for scene in scenes:
        if (found := found.of(ports, scene)).complete:
            return found
    motion.go_home()
    return found


def recognise(ports: PickPorts, source: Source, scene: Scene) -> Source:
    """For a point: the known thing that lies around it, or else the source as it is."""
    if source.kind.detectable or source.pose is None or ports.fixed is None or scene.camera is None:
        return source
    config = ports.workcell.config
    for thing in find_objects(config, TableView(scene, ports.fixed)):
        if math.dist(thing.position, source.pose[:3, 3]) <= math.hypot(*thing.size) / 2:
            return Source(object_type(config, thing.label), thing.pose)
    return source


def _detect(ports: PickPorts, source: Source, scene: Scene) -> Array | None:
    if not source.kind.detectable:
        return source.pose
    if ports.fixed is None:
        return scene.cube if source.kind.tagged else None
    if scene.camera is None:
        return None
    poses, near = source.kind.detect(TableView(scene, ports.fixed)), source.pose
    if near is not None:
        poses.sort(key=lambda pose: math.dist(pose[:3, 3], near[:3, 3]))
    return next(iter(poses), None)
