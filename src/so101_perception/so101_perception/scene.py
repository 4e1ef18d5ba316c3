"""What one overhead picture shows."""

import numpy as np

from so101_core.config import Config
from so101_core.frames import apply, inverse
from so101_core.ports import Frame, Scene, TagFrame
from so101_perception.cube import CubeLocator
from so101_perception.plate import PlateFinder
from so101_perception.table import CameraLocator


class SceneEstimator:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._camera = CameraLocator(config.table)
        self._cube = CubeLocator(config.cube)
        self._plate = PlateFinder(config)

    def estimate(self, frame: Frame, tags: TagFrame) -> Scene:
        camera = self._camera.update(tags)
        if camera is None:
            return Scene(frame.stamp)
        plate = self._plate.find(frame, camera)
        height = self._config.table.height + self._config.cube.size / 2
        cube = self._cube.lying_flat(tags, camera, height)
        if cube is not None and plate is not None:
            offset = apply(inverse(plate), cube[:3, 3])[:2]
            if np.abs(offset).max() < self._config.plate.size / 2:
                cube = self._cube.lying_flat(tags, camera, height + self._config.plate.thickness)
        return Scene(frame.stamp, camera, cube, plate)
