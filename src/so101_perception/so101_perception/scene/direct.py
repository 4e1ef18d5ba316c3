"""The TagCamera and SceneSource ports, on cameras in the same process."""

from so101_core.config import Config
from so101_core.frames import Array
from so101_core.ports import Camera, Clock, Frame, Scene, TagFrame, next_examined
from so101_perception.scene.estimator import SceneEstimator
from so101_perception.tags.detector import DECIMATION, TagDetector


class DirectTagCamera:
    def __init__(self, wrist: Camera, clock: Clock, config: Config) -> None:
        self._camera, self._clock = wrist, clock
        self._detector = TagDetector(config.tags.family, DECIMATION["wrist"])

    def next_frame(self, after: float) -> Frame:
        return self._camera.next_frame(after)

    def next_tags(self, after: float) -> TagFrame:
        _, tags = next_examined(self._camera, after, self._detector.detect)
        self._clock.spent("wrist_tags")
        return tags


class DirectSceneSource:
    def __init__(
        self, overhead: Camera, clock: Clock, config: Config, aligned: Array | None = None
    ) -> None:
        """`aligned` is the camera's pose as it was calibrated."""
        self._camera, self._clock = overhead, clock
        self._detector = TagDetector(config.tags.family, DECIMATION["fixed"])
        self.estimator = SceneEstimator(config, aligned)

    def next_tags(self, after: float) -> TagFrame:
        return self._next(after)[1]

    def next_scene(self, after: float) -> Scene:
        frame, tags = self._next(after)
        scene = self.estimator.estimate(frame, tags)
        if self.estimator.looked_twice:
            self._clock.spent("second_look")
        self._clock.spent("scene")
        return scene

    def _next(self, after: float) -> tuple[Frame, TagFrame]:
        seen = next_examined(self._camera, after, self._detector.detect)
        self._clock.spent("overhead_tags")
        return seen
