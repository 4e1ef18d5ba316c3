"""What the wrist camera tells of the held cube, and of the plate beneath it."""

import itertools

import numpy as np

from so101_core.config import Config
from so101_core.frames import Array, apply, blend, from_rpy, inverse, transform
from so101_core.joints import ROLL
from so101_core.layout import CUBE_TURNS
from so101_core.ports import Frame, TagCamera
from so101_perception.objects.cube import CubeLocator
from so101_perception.objects.held_cube import HeldCubeFinder
from so101_perception.objects.plate_edges import Blinds, edges_in_view, find_plate
from so101_pick_place.motion import PickMotion

_CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
_PADDING = 0.002  # m around the jaws and the cube, whose blurred edges are not the plate's
_RECENT = 0.25  # s; the age of a picture that still shows how the cube is held
_SETTLING = 0.04  # s before a move's end, from which the camera hardly moves
_TURN_STEP = 0.18  # rad between two guesses, which the fit of the edges bridges
_TIPS = (0.0, -0.15, 0.15)  # rad about the line between the pads; likewise
_ANY_TIPS = np.radians([0, 30, 60])  # With _TIPS, a quarter turn in steps that the fit bridges.
_USUAL_DEPTH = -0.003  # m of the cube's centre along the jaws, from their tips


class Sight:
    def __init__(self, config: Config, wrist: TagCamera) -> None:
        self._wrist, self._finder = wrist, HeldCubeFinder(config)
        self._frame: Frame | None = None

    def held_cube(self, motion: PickMotion, expected: Array) -> Array | None:
        """tool_from_cube, just after the lift. Closing may have squared the cube to the jaws."""
        self._frame = self._wrist.next_frame(motion.clock.now() - _RECENT)
        rotation = expected[:3, :3]
        side = rotation[:, np.argmax(np.abs(rotation[0]))]
        side = side * np.sign(side[0])
        square = from_rpy((0, 0, 0), (0, np.arcsin(side[2]), 0)) @ from_rpy(
            (0, 0, 0), (0, 0, -np.arctan2(side[1], side[0]))
        )
        flush = transform(expected[:3, 3], square[:3, :3] @ rotation)
        flush[0, 3] = -motion.config.cube.size / 2
        count = 1 + round(float(np.arccos(min(1.0, side[0]))) / _TURN_STEP)
        poses = [blend(flush, expected, share) for share in np.linspace(0, 1, count)]
        return self._find(motion, poses)

    def cube_in_jaws(self, motion: PickMotion) -> Array | None:
        """tool_from_cube, for jaws that were found holding something. None unless it is the cube.

        One face lies on the fixed jaw. Which, and how far it is turned there, is searched for.
        """
        self._frame = self._wrist.next_frame(motion.clock.now() + motion.config.pbvs.stamp_delay)
        centre = (-motion.config.cube.size / 2, 0, _USUAL_DEPTH)
        poses = [
            transform(centre, from_rpy((0, 0, 0), (tip, 0, 0))[:3, :3] @ turn)
            for tip, turn in itertools.product(_ANY_TIPS, CUBE_TURNS)
        ]
        motion.clock.spent("fitting")
        return self._find(motion, poses)

    def way_to_loose_cube(self, motion: PickMotion, held: Array) -> Array:
        """In the base's axes, from where the cube should be held to where its tags show, if any."""
        tags, q = self._wrist.next_tags(motion.clock.now() - _RECENT), motion.arm.joints()
        camera = motion.camera_pose(q)
        if (seen := CubeLocator(motion.config.cube).in_camera(tags, camera[2, :3])) is None:
            return np.zeros(3)
        return np.asarray((camera @ seen - motion.paths.model.tool_pose(q) @ held)[:3, 3])

    def plate_in_view(self, motion: PickMotion, q: Array, held: Array, plate: Array) -> float:
        """Metres of the plate's edges that would show from this pose, in the poorer direction."""
        self._frame = self._frame or self._wrist.next_frame(motion.clock.now() - _RECENT)
        lens, camera = self._frame.lens, motion.camera_pose(q)
        free = self._blinds(motion, held).mask(lens)
        return edges_in_view(inverse(camera) @ plate, motion.config.plate.size, lens, free)

    def look(
        self, motion: PickMotion, held: Array, plate: Array | None
    ) -> tuple[Array | None, Array | None]:
        """From rest: tool_from_cube again, and the plate's centre as the arm's model finds it."""
        delay = motion.config.pbvs.stamp_delay
        self._frame = self._wrist.next_frame(motion.clock.now() + delay - _SETTLING)
        found = self._find(motion, [held])
        return found, None if plate is None else self._centre(
            motion, plate, held if found is None else found
        )

    def plate_under(self, motion: PickMotion, cube: Array, plate: Array) -> Array | None:
        """From rest: the plate's centre, with the cube lying on it."""
        self._frame = self._wrist.next_frame(motion.clock.now() - _RECENT)
        return self._centre(
            motion, plate, inverse(motion.paths.model.tool_pose(motion.arm.joints())) @ cube
        )

    def _centre(self, motion: PickMotion, plate: Array, tool_from_cube: Array) -> Array | None:
        frame = self._frame
        assert frame is not None
        camera = motion.camera_pose(
            motion.arm.joints_at(frame.stamp - motion.config.pbvs.stamp_delay)
        )
        free = self._blinds(motion, tool_from_cube).mask(frame.lens)
        centre = find_plate(frame, inverse(camera) @ plate, motion.config.plate.size, free)
        motion.clock.spent("sighting")
        return None if centre is None else apply(camera, centre)

    def _find(self, motion: PickMotion, poses: list[Array]) -> Array | None:
        assert self._frame is not None
        tool_from_camera = motion.tool_from_camera()
        # Between two small pads the cube turns most easily about the line that joins them.
        guesses = [
            inverse(tool_from_camera)
            @ transform(pose[:3, 3], from_rpy((0, 0, 0), (tip, 0, 0))[:3, :3] @ pose[:3, :3])
            for pose, tip in itertools.product(poses, _TIPS)
        ]
        found = self._finder.find(self._frame, guesses)
        motion.clock.spent("sighting")
        return None if found is None else tool_from_camera @ found

    def _blinds(self, motion: PickMotion, held: Array) -> Blinds:
        q = motion.arm.joints()
        model, camera = motion.paths.model, inverse(motion.camera_pose(q))
        boxes = [(model.tool_pose(q) @ held, np.full(3, motion.config.cube.size / 2))]
        for name, link in model.description.links.items():
            if model.mounts[name][0] > ROLL:
                pose = model.link_pose(q, name)
                boxes += [(pose @ box.link_from_box, box.half_size) for box in link.boxes]
        return Blinds([apply(camera @ pose, _CORNERS * (half + _PADDING)) for pose, half in boxes])
