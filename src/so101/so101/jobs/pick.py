"""The direct wiring: driver, perception and controllers in one process."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from so101_calibration.alignment.cameras import AlignmentCameras
from so101_calibration.alignment.procedure import Aligner
from so101_calibration.alignment.validation import AlignResult
from so101_core.config import Config
from so101_core.errors import Code, So101Error
from so101_core.mirroring import Unmirrored
from so101_core.ports import Camera, Clock
from so101_hardware.driver.direct_arm import DirectArm
from so101_hardware.driver.driver import Driver
from so101_pbvs.servo import VisualServo
from so101_perception.scene.direct import DirectSceneSource, DirectTagCamera
from so101_perception.scene.survey import verify_cameras
from so101_pick_place.open_loop import OpenLoop
from so101_pick_place.recovery.setbacks import first_class
from so101_pick_place.report import Report
from so101_pick_place.run import PickPorts
from so101_pick_place.sequence import PickPlace


def overview_of(
    driver: Driver, clock: Clock, config: Config, overhead: Camera
) -> DirectSceneSource:
    """Raises if the arm was aligned on another rig than this configuration's."""
    alignment = driver.alignment
    alignment.require_same_rig(config)
    camera = Unmirrored(overhead, "overhead" in alignment.mirrored)
    return DirectSceneSource(camera, clock, alignment.config(config), alignment.overhead_pose)


def pick_ports(
    driver: Driver, clock: Clock, config: Config, wrist: Camera | None, overhead: Camera
) -> PickPorts:
    """`clock` must keep the driver ticking. Without a wrist camera, the descent is open loop."""
    arm, model = DirectArm(driver, clock), driver.paths.model
    alignment, overview = driver.alignment, overview_of(driver, clock, config, overhead)
    config = alignment.config(config)
    ports = PickPorts(clock, arm, overview, OpenLoop(driver.paths, arm), alignment=alignment)
    if wrist is None:
        return ports
    tags = DirectTagCamera(Unmirrored(wrist, "wrist" in alignment.mirrored), clock, config)
    servoer = VisualServo(model, config, clock, arm, tags, aligned=alignment.fitted)
    verify = partial(verify_cameras, tags, overview, clock, config)
    return replace(ports, servoer=servoer, verify_cameras=verify, wrist=tags)


def pick_place(
    driver: Driver,
    clock: Clock,
    config: Config,
    wrist: Camera | None,
    overhead: Camera,
    target: tuple[float, float] | None,
    on_phase: Callable[[str], None],
) -> Report:
    started, model = clock.now(), driver.paths.model
    ports = pick_ports(driver, clock, config, wrist, overhead)
    config = driver.alignment.config(config)
    phases: list[str] = []

    def enter(phase: str) -> None:
        phases.append(phase)
        on_phase(phase)

    task = PickPlace(model, config, ports, enter)
    try:
        code, message = Code.SUCCESS, task.run(target)
    except So101Error as error:
        if error.code == Code.INTERNAL_ERROR:
            raise
        driver.halt(error)
        code, message = error.code, str(error)
    history = task.attempts, first_class(task.setbacks), tuple(task.setbacks)
    return Report(code, message, clock.now() - started, tuple(phases), *history)


def align(
    driver: Driver,
    clock: Clock,
    config: Config,
    wrist: Camera,
    overhead: Camera,
    on_step: Callable[[str], None] = lambda _step: None,
) -> AlignResult:
    """The driver must have been started without an alignment."""
    eyes, arm = AlignmentCameras(config, clock, wrist, overhead), DirectArm(driver, clock)
    return Aligner(config, clock, arm, eyes, on_step).run(driver.calibration.identity)
