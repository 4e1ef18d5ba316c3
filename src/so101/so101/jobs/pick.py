"""Picking and placing, and the ports for it where the driver runs in this process."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from so101.jobs.pick_request import PickRequest
from so101.session.base import Session
from so101_core.config import Role
from so101_core.errors import Code, So101Error
from so101_core.ports import Camera, Clock
from so101_core.workcell import Workcell
from so101_hardware.driver.direct_arm import DirectArm
from so101_hardware.driver.driver import Driver
from so101_pbvs.servo import VisualServo
from so101_perception.scene.direct import DirectSceneSource, DirectTagCamera
from so101_perception.scene.survey import verify_cameras
from so101_pick_place.choosing import task_for
from so101_pick_place.ports import PickPorts
from so101_pick_place.recovery.setbacks import first_class
from so101_pick_place.report import Report
from so101_pick_place.requests import check_destination, check_source, in_words, watching
from so101_pick_place.state import Held
from so101_pick_place.task import PickPlace
from so101_pick_place.things.holding import HeldThing
from so101_pick_place.things.task import ThingPickPlace


def pick_place(session: Session, request: PickRequest, on_phase: Callable[[str], None]) -> Report:
    """Input that can be refused without the arm raises. Any later failure is in the report."""
    # Only points, words and a lone camera need the alignment, and finding that takes the bus.
    usual = not (request.source or request.destination) and len(session.config.cameras.roles) != 1
    workcell, phases = Workcell(session.config) if usual else session.workcell(), []
    roles = {
        *check_source(workcell, request.source, request.open_loop),
        *check_destination(workcell, request.destination),
    }

    def enter(phase: str) -> None:
        phases.append(phase)
        on_phase(phase)

    task = None
    try:
        with session.picking(roles, request.open_loop) as ports:
            task, started = (
                task_for(ports, request.source, request.destination, enter),
                ports.clock.now(),
            )
            try:
                code, message = Code.SUCCESS, task.run(request.source, request.destination)
            finally:
                duration = ports.clock.now() - started
    except So101Error as error:
        if task is None or error.code == Code.INTERNAL_ERROR:
            raise
        code, message = error.code, str(error)
    setbacks = tuple(task.setbacks)
    return Report(
        code, message, duration, tuple(phases), task.attempts, first_class(setbacks), setbacks
    )


def pick(session: Session, source: Any) -> Held | HeldThing:
    with session.picking(check_source(session.workcell(), source)) as ports:
        return task_for(ports, source, None).pick(source)


def place(session: Session, destination: Any, held: Held | HeldThing | None) -> str:
    roles = check_destination(session.workcell(), destination)
    if isinstance(held, HeldThing) or in_words(destination, to_pick=False):
        with session.picking(watching(session.workcell())) as ports:
            return ThingPickPlace(ports).place(destination, held)
    with session.picking(roles) as ports:
        return PickPlace(ports).place(destination, held)


def scene_source(session: Session, workcell: Workcell, clock: Clock) -> DirectSceneSource:
    """Raises if the arm was aligned on another rig than this configuration's."""
    workcell.require_same_rig()
    name = session.config.cameras.require("fixed")
    camera = workcell.unmirrored(name, session.camera(name))
    return DirectSceneSource(camera, clock, workcell.config, workcell.alignment.overhead_pose)


@contextmanager
def own_pick_ports(
    session: Session, roles: Collection[Role], open_loop: bool
) -> Iterator[PickPorts]:
    cameras = pick_cameras(session, roles, open_loop)
    with session.driving() as (driver, job):
        yield pick_ports(session, driver, job, cameras)


def pick_cameras(
    session: Session, roles: Collection[Role], open_loop: bool = False
) -> dict[Role, Camera]:
    """Opens those with these roles, and the others too where they have been set up."""
    configured, cameras = session.config.cameras, {}
    names: dict[Role, str | None] = {"fixed": configured.fixed_name, "wrist": configured.wrist_name}
    for role, name in names.items():
        if role in roles:
            cameras[role] = session.camera(configured.require(role))
        elif name is not None and not (open_loop and role == "wrist"):
            camera = configured.named(name)
            if session.simulated or (camera.device and camera.intrinsics):
                cameras[role] = session.camera(name)
    return cameras


def pick_ports(
    session: Session, driver: Driver, clock: Clock, cameras: dict[Role, Camera]
) -> PickPorts:
    """`clock` must keep the driver ticking."""
    workcell, arm = driver.workcell, DirectArm(driver, clock)
    workcell.require_same_rig()
    require, config = workcell.config.cameras.require, workcell.config
    ports = PickPorts(workcell, clock, arm)
    if "fixed" in cameras:
        scenes = scene_source(session, workcell, clock)
        fixed = workcell.unmirrored(require("fixed"), cameras["fixed"])
        ports = replace(ports, scenes=scenes, fixed=fixed)
    if "wrist" in cameras:
        tags = DirectTagCamera(
            workcell.unmirrored(require("wrist"), cameras["wrist"]), clock, config
        )
        ports = replace(ports, wrist=tags, servoer=VisualServo(workcell, clock, arm, tags))
        if "fixed" in cameras:
            ports = replace(
                ports, verify_cameras=partial(verify_cameras, tags, scenes, clock, config)
            )
    return ports
