"""What one overhead picture shows."""

from dataclasses import replace
from functools import cache

import numpy as np

from so101_core.config import Config
from so101_core.frames import Array, apply, inverse
from so101_core.ports import Frame, Image, Scene, Tag, TagFrame
from so101_perception.intrinsics.rectify import Rectifier
from so101_perception.objects.cube import CubeLocator
from so101_perception.objects.plate import PlateFinder
from so101_perception.scene.table import CameraLocator
from so101_perception.tags.detector import grey_of
from so101_perception.tags.small_tags import SecondLook


class SceneEstimator:
    def __init__(self, config: Config, aligned: Array | None = None) -> None:
        """`aligned` is the camera's pose as it was calibrated."""
        self._config, self._rectify = config, Rectifier()
        self._camera = CameraLocator(config, aligned)
        self._aligned = aligned
        self._cube = CubeLocator(config.cube)
        self._plate = PlateFinder(config)
        self._second_look = SecondLook(config.tags.family)
        self.looked_twice = False
        self.tags: list[Tag] = []
        """Those that the last scene rests on, with the corner tags that it remembered."""

    def estimate(self, frame: Frame, tags: TagFrame) -> Scene:
        @cache
        def grey() -> Image:
            return self._rectify(grey_of(frame.rgb), frame.lens)

        height = self._config.table.height + self._config.cube.size / 2
        has_tags = self._config.table.corner_tags
        camera = None if has_tags else self._aligned
        for again in (False, True):
            self.looked_twice = again
            if again:
                more = self._second_look.more_tags(grey(), tags.tags)
                tags = replace(tags, tags=(*tags.tags, *more))
            camera = self._camera.update(tags, grey) if has_tags else camera
            cube = None if camera is None else self._cube.lying_flat(tags, camera, height)
            if cube is not None:
                break
        self.tags = list(({tag.id: tag for tag in tags.tags} | self._camera.known).values())
        if camera is None:
            return Scene(frame.stamp)
        plate = self._plate.find(frame, camera)
        if cube is not None and plate is not None:
            offset = apply(inverse(plate), cube[:3, 3])[:2]
            if np.abs(offset).max() < self._config.plate.size / 2:
                cube = self._cube.lying_flat(tags, camera, height + self._config.plate.thickness)
        return Scene(frame.stamp, camera, cube, plate)
