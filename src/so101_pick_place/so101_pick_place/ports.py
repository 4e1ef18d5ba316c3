"""What a pick works with."""

from collections.abc import Callable
from dataclasses import dataclass

from so101_core.ports import Arm, Camera, Clock, FreePlanner, SceneSource, Servoer, TagCamera
from so101_core.workcell import Workcell


@dataclass(frozen=True)
class PickPorts:
    """The cameras' readings have the workcell's alignment in them already."""

    workcell: Workcell
    clock: Clock
    arm: Arm
    scenes: SceneSource | None = None
    fixed: Camera | None = None
    """Without this camera and its scenes, the arm can only go from point to point."""
    wrist: TagCamera | None = None
    """Without it, nothing is placed by sight, and calibration drift goes unnoticed."""
    servoer: Servoer | None = None
    """For a thing with tags. None descends without looking."""
    verify_cameras: Callable[[], None] = lambda: None
    planner: FreePlanner | None = None
    """For the hover, the carry and the way home. None is our own."""
