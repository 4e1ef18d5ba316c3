"""The wrist camera and the fixed one during `align`, which finds out whether each is mirrored."""

from so101_core.config import Config
from so101_core.mirroring import Unmirrored
from so101_core.ports import Camera, Clock, Scene, TagFrame
from so101_core.workcell import Workcell
from so101_perception.scene.direct import DirectSceneSource, DirectTagCamera
from so101_perception.scene.survey import survey, verify_cameras


def required_cameras(config: Config) -> tuple[str, str]:
    """The names of the wrist camera and the fixed one. Raises MissingCameraError."""
    return config.cameras.require("wrist"), config.cameras.require("fixed")


class AlignmentCameras:
    def __init__(self, config: Config, clock: Clock, wrist: Camera, fixed: Camera) -> None:
        """The cameras are those that `required_cameras` names, with their pictures as they come."""
        required_cameras(config)
        self._config, self._clock = config, clock
        self._wrist, self._fixed = Unmirrored(wrist, False), Unmirrored(fixed, False)
        self._wrist_is_known = False
        self.wrist = DirectTagCamera(self._wrist, clock, config)

    @property
    def mirrored(self) -> tuple[str, ...]:
        """For Alignment.mirrored, whose two words stand for the roles wrist and fixed."""
        cameras = {"wrist": self._wrist, "overhead": self._fixed}
        return tuple(role for role, camera in cameras.items() if camera.mirrored)

    def verify(self) -> None:
        scenes = DirectSceneSource(self._fixed, self._clock, self._config)
        verify_cameras(self.wrist, scenes, self._clock, self._config)

    def wrist_tags(self, after: float) -> TagFrame:
        """Until a picture has shown one of our tags, each is tried flipped as well."""
        ours = {*self._config.table.tag_ids, *self._config.cube.tag_ids}
        for _ in range(2):
            frame = self.wrist.next_tags(after)
            self._wrist_is_known |= any(tag.id in ours for tag in frame.tags)
            if self._wrist_is_known:
                break
            self._wrist.mirrored = not self._wrist.mirrored
        return frame

    def survey(self, known: Workcell | None = None) -> tuple[Scene, TagFrame]:
        """What the fixed camera shows, and the tags that this rests on.

        Without an alignment so far, a picture that shows no table is tried flipped.
        """
        config = (known or Workcell(self._config)).config
        for _ in range(1 if known else 2):
            scenes = DirectSceneSource(self._fixed, self._clock, config)
            scene = survey(scenes, self._clock, need_plate=False)
            if scene.camera is None and not known:
                self._fixed.mirrored = not self._fixed.mirrored
            else:
                break
        matrix = self._fixed.next_frame(scene.stamp - 1e-3).lens.rectified
        return scene, TagFrame(scene.stamp, tuple(scenes.estimator.tags), matrix)
