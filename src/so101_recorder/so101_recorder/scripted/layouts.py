"""How things lay before a pick, as an episode's note has it."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from so101_core.config import Role
from so101_core.frames import Array
from so101_core.ports import Lens, Scene
from so101_core.solids import Solid
from so101_data.geometry import CameraGeometry, PickGeometry
from so101_hardware.calibration.joint_map import Calibration, JointMap
from so101_perception.scene.survey import require_cube, require_plate, require_table
from so101_pick_place.ports import PickPorts

_SQUARE = 1.15  # of a thing's width; one that is no longer has four sides that look alike
_RECENT = 1.0  # s; any picture tells the lens


@dataclass(frozen=True)
class Layout:
    places: dict[str, tuple[float, float]] = field(default_factory=dict)
    geometry: PickGeometry | None = None

    def disturbed(self) -> "Layout":
        """For a thing that has been touched since."""
        return self._with(yaw=None)

    def measured(self, solid: Solid | None) -> "Layout":
        """The fixed camera tells a small thing's shape poorly, and the wrist's does better."""
        return self if solid is None else self._with(sides=_sides(solid))

    def _with(self, **changes: object) -> "Layout":
        return replace(self, geometry=self.geometry and self.geometry.model_copy(update=changes))


class Layouts:
    def __init__(self, ports: PickPorts, calibration: Calibration) -> None:
        self._ports, self._calibration = ports, calibration

    def of_cube(self, scene: Scene) -> Layout:
        cube, plate = require_cube(scene), require_plate(scene)[:3, 3]
        level = min(cube[:3, :3].T, key=lambda axis: abs(axis[2]))
        geometry = self._geometry(scene, cube[:3, 3], math.atan2(level[1], level[0]), 4, plate)
        return Layout(self.places_of_cube(scene), geometry)

    def places_of_cube(self, scene: Scene) -> dict[str, tuple[float, float]]:
        cube, plate = require_cube(scene), require_plate(scene)
        return {"cube": _place(cube[:3, 3]), "plate": _place(plate[:3, 3])}

    def of_thing(self, scene: Scene, solid: Solid, goal: tuple[str, Array] | None) -> Layout:
        """`goal` is the destination's name in the note, and its place."""
        places = {"thing": _place(solid.base)}
        if goal is None:
            return Layout(places)
        geometry = self._geometry(scene, solid.pose[:3, 3], None, _sides(solid), goal[1])
        return Layout(places | {goal[0]: _place(goal[1])}, geometry)

    def _geometry(
        self,
        scene: Scene,
        thing: Array,
        yaw: float | None,
        sides: Literal[2, 4],
        destination: Array,
    ) -> PickGeometry:
        workcell, config = self._ports.workcell, self._ports.workcell.config
        poses: dict[Role, Array] = {
            "wrist": workcell.model.tool_from_camera(),
            "fixed": require_table(scene),
        }
        cameras = {}
        for role, pose in poses.items():
            name = config.cameras.require(role)
            cameras[name] = CameraGeometry.of(
                self._lenses[role], pose, workcell.is_mirrored(name), on_wrist=role == "wrist"
            )
        return PickGeometry(
            model=config.arm.model,
            signs=JointMap(self._calibration, config.arm.nominal).sign[:5].tolist(),
            zeros=workcell.alignment.zeros,
            cameras=cameras,
            delay=config.pbvs.stamp_delay,
            thing=thing.round(4).tolist(),
            yaw=None if yaw is None else round(yaw, 3),
            sides=sides,
            destination=destination.round(4).tolist(),
        )

    @cached_property
    def _lenses(self) -> dict[str, Lens]:
        ports, since = self._ports, self._ports.clock.now() - _RECENT
        assert ports.wrist is not None
        assert ports.fixed is not None
        cameras = {"wrist": ports.wrist, "fixed": ports.fixed}
        return {role: camera.next_frame(since).lens for role, camera in cameras.items()}


def _sides(solid: Solid) -> Literal[2, 4]:
    return 4 if max(solid.size[:2]) < _SQUARE * min(solid.size[:2]) else 2


def _place(point: Array) -> tuple[float, float]:
    return round(float(point[0]), 4), round(float(point[1]), 4)
