"""Follows the cube in the wrist camera."""

from so101_core.config import Config
from so101_core.frames import UP, Array, blend, length, transform
from so101_core.kinematics import ArmModel
from so101_core.layout import relabel
from so101_core.ports import Arm, TagFrame
from so101_perception.objects.cube import CubeLocator
from so101_perception.scene.offsets import Sighting

# The share of each new sighting in the estimate.
_POSITION_GAIN = 0.5  # The arm's own errors make the cube seem to drift, so this must not lag.
_ROTATION_GAIN = 0.2  # A tag's tilt is noisy.
_MOVED = 0.007  # m between two sightings, which the arm's errors do not explain
_JUMP = 0.02  # m, beyond which the estimate starts afresh


class CubeTracker:
    def __init__(self, model: ArmModel, config: Config, arm: Arm, expected: Array) -> None:
        self._model, self._arm = model, arm
        self._locator = CubeLocator(config.cube)
        self._stamp_delay = config.pbvs.stamp_delay
        self.cube = expected
        """base_from_cube by way of the measured joints, its axes named like the expected pose's."""
        self.sightings: list[Sighting] = []
        self.undisturbed: list[Sighting] = []
        """Those from before the cube was seen to move."""

    def update(self, frame: TagFrame) -> bool:
        """Whether the frame shows the cube."""
        joints = self._arm.joints_at(frame.stamp - self._stamp_delay)
        camera = self._model.camera_pose(joints)
        in_camera = self._locator.in_camera(frame, UP @ camera[:3, :3])
        if in_camera is None:
            return False
        in_camera = relabel(in_camera, transform(rotation=camera[:3, :3].T @ self.cube[:3, :3]))
        seen = camera @ in_camera
        shift = seen[:3, 3] - self.cube[:3, 3]
        if not self.sightings or length(shift) > _JUMP:
            self.cube = seen
        else:
            position = self.cube[:3, 3] + _POSITION_GAIN * shift
            self.cube = transform(position, blend(self.cube, seen, _ROTATION_GAIN)[:3, :3])
        still = len(self.undisturbed) == len(self.sightings)
        self.sightings.append(Sighting(joints, in_camera))
        if still and (len(self.sightings) == 1 or length(shift) < _MOVED):
            self.undisturbed.append(self.sightings[-1])
        return True
