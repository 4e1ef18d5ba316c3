"""Both cameras during `align`, which must first find out whether their pictures are mirrored."""

from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.frames import CAMERAS
from so101_core.mirroring import Unmirrored
from so101_core.ports import Camera, Clock, Scene, TagFrame
from so101_perception.scene.direct import DirectSceneSource, DirectTagCamera
from so101_perception.scene.survey import survey, verify_cameras


class AlignmentCameras:
    def __init__(self, config: Config, clock: Clock, wrist: Camera, overhead: Camera) -> None:
        self._config, self._clock = config, clock
        self._wrist, self._overhead = Unmirrored(wrist, False), Unmirrored(overhead, False)
        self._wrist_is_known = False
        self.wrist = DirectTagCamera(self._wrist, clock, config)

    @property
    def mirrored(self) -> tuple[str, ...]:
        cameras = zip(CAMERAS, (self._wrist, self._overhead), strict=True)
        return tuple(name for name, camera in cameras if camera.mirrored)

    def verify(self) -> None:
        overview = DirectSceneSource(self._overhead, self._clock, self._config)
        verify_cameras(self.wrist, overview, self._clock, self._config)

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

    def survey(self, known: Alignment | None = None) -> tuple[Scene, TagFrame]:
        """What the overhead camera shows, and the tags that this rests on.

        Without an alignment so far, a picture that shows no table is tried flipped.
        """
        config = (known or Alignment()).config(self._config)
        for _ in range(1 if known else 2):
            overview = DirectSceneSource(self._overhead, self._clock, config)
            scene = survey(overview, self._clock, need_plate=False)
            if scene.camera is None and not known:
                self._overhead.mirrored = not self._overhead.mirrored
            else:
                break
        matrix = self._overhead.next_frame(scene.stamp - 1e-3).lens.rectified
        return scene, TagFrame(scene.stamp, tuple(overview.estimator.tags), matrix)
