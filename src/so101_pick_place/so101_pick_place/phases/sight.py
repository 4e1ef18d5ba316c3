"""What the wrist camera tells of the held cube, and of the plate beneath it."""

import itertools

import numpy as np

from so101_core.frames import Array, apply, blend, from_rpy, inverse, transform
from so101_core.joints import ROLL
from so101_core.layout import CUBE_TURNS
from so101_core.ports import Frame, TagCamera
from so101_perception.objects.cube import CubeLocator
from so101_perception.objects.held_cube import HeldCubeFinder
from so101_perception.objects.plate_edges import Blinds, edges_in_view, find_plate
from so101_pick_place.run import Run

_CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
_PADDING = 0.002
_RECENT = 0.25
_TIPS = (0.0, -0.15, 0.15)
_ANY_TIPS = np.radians([0, 30, 60])  # With _TIPS, a quarter turn in steps that the fit bridges.
_USUAL_DEPTH = -0.003  # m of the cube's centre along the jaws, from their tips


class Sight:
    def __init__(self, run: Run, wrist: TagCamera) -> None:
        self._run, self._wrist = run, wrist
        self._finder = HeldCubeFinder(run.config)
        self._frame: Frame | None = None

    def held_cube(self, expected: Array) -> Array | None:
        """tool_from_cube, just after the lift. Closing may have squared the cube to the jaws."""
        self._frame = self._wrist.next_frame(self._run.clock.now() - _RECENT)
        rotation = expected[:3, :3]
        side = rotation[:, np.argmax(np.abs(rotation[0]))]
        side = side * np.sign(side[0])
        square = from_rpy((0, 0, 0), (0, np.arcsin(side[2]), 0)) @ from_rpy(
            (0, 0, 0), (0, 0, -np.arctan2(side[1], side[0]))
        )
        flush = transform(expected[:3, 3], square[:3, :3] @ rotation)
        flush[0, 3] = -self._run.config.cube.size / 2
        count = 1 + round(float(np.arccos(min(1.0, side[0]))) / 0.18)
        poses = [blend(flush, expected, share) for share in np.linspace(0, 1, count)]
        return self._find(poses)

    def cube_in_jaws(self) -> Array | None:
        """tool_from_cube, for jaws that were found holding something. None unless it is the cube.

        One face lies on the fixed jaw. Which, and how far it is turned there, is searched for.
        """
        run = self._run
        self._frame = self._wrist.next_frame(run.clock.now() + run.config.pbvs.stamp_delay)
        centre = (-run.config.cube.size / 2, 0, _USUAL_DEPTH)
        poses = [
            transform(centre, from_rpy((0, 0, 0), (tip, 0, 0))[:3, :3] @ turn)
            for tip, turn in itertools.product(_ANY_TIPS, CUBE_TURNS)
        ]
        run.clock.spent("fitting")
        return self._find(poses)

    def way_to_loose_cube(self, held: Array) -> Array:
        """In the base's axes, from where the cube should be held to where its tags show, if any."""
        run = self._run
        tags, q = self._wrist.next_tags(run.clock.now() - _RECENT), run.arm.joints()
        camera = run.camera_pose(q)
        if (seen := CubeLocator(run.config.cube).in_camera(tags, camera[2, :3])) is None:
            return np.zeros(3)
        return np.asarray((camera @ seen - run.paths.model.tool_pose(q) @ held)[:3, 3])

    def plate_in_view(self, q: Array, held: Array, plate: Array) -> float:
        """Metres of the plate's edges that would show from this pose, in the poorer direction."""
        self._frame = self._frame or self._wrist.next_frame(self._run.clock.now() - _RECENT)
        lens, camera = self._frame.lens, self._run.camera_pose(q)
        free = self._blinds(held).mask(lens)
        return edges_in_view(inverse(camera) @ plate, self._run.config.plate.size, lens, free)

    def look(self, held: Array, plate: Array | None) -> tuple[Array | None, Array | None]:
        """From rest: tool_from_cube again, and the plate's centre as the arm's model finds it."""
        run, delay = self._run, self._run.config.pbvs.stamp_delay
        self._frame = self._wrist.next_frame(run.clock.now() + delay - 0.04)
        found = self._find([held])
        return found, None if plate is None else self._centre(
            plate, held if found is None else found
        )

    def plate_under(self, cube: Array, plate: Array) -> Array | None:
        """From rest: the plate's centre, with the cube lying on it."""
        run = self._run
        self._frame = self._wrist.next_frame(run.clock.now() - _RECENT)
        return self._centre(plate, inverse(run.paths.model.tool_pose(run.arm.joints())) @ cube)

    def _centre(self, plate: Array, tool_from_cube: Array) -> Array | None:
        run, frame = self._run, self._frame
        assert frame is not None
        camera = run.camera_pose(run.arm.joints_at(frame.stamp - run.config.pbvs.stamp_delay))
        free = self._blinds(tool_from_cube).mask(frame.lens)
        centre = find_plate(frame, inverse(camera) @ plate, run.config.plate.size, free)
        run.clock.spent("sighting")
        return None if centre is None else apply(camera, centre)

    def _find(self, poses: list[Array]) -> Array | None:
        assert self._frame is not None
        tool_from_camera = self._run.tool_from_camera()
        # Between two small pads the cube turns most easily about the line that joins them.
        guesses = [
            inverse(tool_from_camera)
            @ transform(pose[:3, 3], from_rpy((0, 0, 0), (tip, 0, 0))[:3, :3] @ pose[:3, :3])
            for pose, tip in itertools.product(poses, _TIPS)
        ]
        found = self._finder.find(self._frame, guesses)
        self._run.clock.spent("sighting")
        return None if found is None else tool_from_camera @ found

    def _blinds(self, held: Array) -> Blinds:
        run, q = self._run, self._run.arm.joints()
        model, camera = run.paths.model, inverse(run.camera_pose(q))
        boxes = [(model.tool_pose(q) @ held, np.full(3, run.config.cube.size / 2))]
        for name, link in model.description.links.items():
            if model.mounts[name][0] > ROLL:
                pose = model.link_pose(q, name)
                boxes += [(pose @ box.link_from_box, box.half_size) for box in link.boxes]
        return Blinds([apply(camera @ pose, _CORNERS * (half + _PADDING)) for pose, half in boxes])
