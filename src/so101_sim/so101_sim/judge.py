"""Scores an episode from the twin's true state, which no controller may read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import mujoco
import numpy as np

from so101_core.config import Config
from so101_core.frames import BASE_FRAME, TOOL_FRAME, Array, apply, inverse
from so101_core.layout import lean
from so101_sim.servos.servo import TRIPS
from so101_sim.world.plant import Plant
from so101_sim.world.scenario import Scenario

SUCCESS_MM = 40.0  # from the target; the cube then lies on the plate
TIME_LIMIT = 40.0  # s for an episode; room for a few attempts
REST_TIME = 0.5  # s for which the cube must lie still, so that it is not merely passing
MAX_FORCE = 10.0  # N; a harder touch counts as a collision

_LIFT_HEIGHT = 0.01  # m; more than tipping it over an edge raises its centre
_MAX_LEAN = math.radians(5)  # from flat; one that leans more rests on something else
STILL_SPEED = 0.02  # m/s; above the jitter of a resting contact
_STILL_SPIN = 0.2  # rad/s; likewise
# Kinds of geom, numbered so that the sum of two tells which kinds touch.
_SCENERY = 0
_ARM = 1
_CUBE = 3


@dataclass(frozen=True)
class Verdict:
    lifted: bool
    placed: bool
    error_mm: float
    """From the cube's centre to the plate's, horizontally, wherever the cube is."""
    violation: str | None
    """protection_trip or collision; either fails the episode."""
    peak_force_n: float
    cube_start_m: tuple[float, float]
    target_m: tuple[float, float]
    """Both in the true base frame."""
    disturbance: str | None = None
    disturbed: bool = False
    disturbed_at_s: float | None = None
    """From the episode's start. Twin.verdict fills these three in."""
    others_moved: int = 0
    """In a scene without tags: the things that were not asked for, and have moved by 10 mm."""
    grasped: bool = False
    """In such a scene: whether the arm has touched any thing."""


class Judge:
    time_limit, rest_time = TIME_LIMIT, REST_TIME

    def __init__(
        self, plant: Plant, config: Config, scenario: Scenario, subjects: Sequence[str] = ("cube",)
    ) -> None:
        """`subjects` are the bodies that are to be carried, each with a geom of its name."""
        self.subject = subjects[0]
        self._plant, self._config, self._scenario = plant, config, scenario
        model = plant.model
        self._kind = np.full(model.ngeom, _SCENERY)
        self._kind[model.body_rootid[model.geom_bodyid] == model.body(BASE_FRAME).id] = _ARM
        self._kind[[model.geom(name).id for name in subjects]] = _CUBE
        self.arm_geoms = np.flatnonzero(self._kind == _ARM)
        self._touching = b""
        self._kinds: list[int] = []
        self.held = False
        """Whether the arm touches the cube."""
        self._cube = plant.data.body(self.subject)
        self._velocity = plant.data.joint(self.subject).qvel
        self._lying = config.table.height + config.cube.size / 2
        self.begin()

    def begin(self) -> None:
        """Start the episode's clock."""
        self.started: float = self._plant.data.time
        self._start = self._in_base(*self._cube.xpos[:2])
        self._lifted = self._tripped = False
        self._peak_force = 0.0
        self._resting_since: float | None = None

    def watch(self) -> None:
        """Call after every physics step."""
        data = self._plant.data
        pairs = data.contact.geom
        if (touching := pairs.tobytes()) != self._touching:  # It seldom changes.
            self._touching, self._kinds = touching, self._kind[pairs].sum(axis=1).tolist()
        kinds = self._kinds
        for hit in (_ARM + _SCENERY, _ARM + _ARM):
            if hit in kinds:
                rows = data.contact.efc_address[np.array(kinds) == hit]
                force = float(data.efc_force[rows[rows >= 0]].sum())
                self._peak_force = max(self._peak_force, force)
        for servo in self._plant.servos:
            if servo.status & TRIPS:
                self._tripped = True

        held, supported = _CUBE + _ARM in kinds, _CUBE + _SCENERY in kinds
        self.held = held
        if held and not supported and not self._lifted:
            self._lifted = bool(self._cube.xpos[2] > self._lying + _LIFT_HEIGHT)
        if held or not self._lifted or not self._still():
            self._resting_since = None
        elif self._resting_since is None and supported:
            self._resting_since = data.time

    def verdict(self) -> Verdict:
        now = min(self._plant.data.time, self.started + self.time_limit)
        rested = self._resting_since is not None and now - self._resting_since >= REST_TIME
        flat = lean(self._cube.xmat.reshape(3, 3)) <= _MAX_LEAN
        violation = "collision" if self._peak_force > MAX_FORCE else None
        violation = "protection_trip" if self._tripped else violation
        plate = self._plant.data.geom("plate").xpos[:2]
        return Verdict(
            lifted=self._lifted,
            placed=rested and flat and violation is None,
            error_mm=round(1e3 * math.dist(self._cube.xpos[:2], plate), 2),
            violation=violation,
            peak_force_n=round(self._peak_force, 2),
            cube_start_m=self._start,
            target_m=self._in_base(self._scenario.plate.x, self._scenario.plate.y),
        )

    def tool_point(self) -> Array:
        """Where gripper_frame_link truly is, in the world frame, to which the table is fixed."""
        mujoco.mj_kinematics(self._plant.model, self._plant.data)
        return np.array(self._plant.data.body(TOOL_FRAME).xpos)

    def _still(self) -> bool:
        velocity = self._velocity.tolist()
        return math.hypot(*velocity[:3]) < STILL_SPEED and math.hypot(*velocity[3:]) < _STILL_SPIN

    def _in_base(self, x: float, y: float) -> tuple[float, float]:
        point: Array = apply(inverse(self._scenario.rig.base.matrix()), (x, y, 0))
        return round(float(point[0]), 4), round(float(point[1]), 4)
