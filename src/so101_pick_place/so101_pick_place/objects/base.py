"""What a kind of thing must supply to be picked: a model, a detector and a grasp sampler."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import cv2
import numpy as np

from so101_core.config import Config
from so101_core.errors import NoCubeError, So101Error
from so101_core.frames import Array
from so101_core.objects import ObjectModel
from so101_core.paths import PathPlanner
from so101_core.ports import Camera, Frame, Scene
from so101_pick_place.grasps.grasp import Grasp, GraspPlanner

_SAME_PICTURE = 1e-3  # s; less than lies between any two frames


@dataclass(frozen=True)
class TableView:
    """What the fixed camera shows. `scene.camera` is its pose, and is known."""

    scene: Scene
    camera: Camera

    @cached_property
    def frame(self) -> Frame:
        """The scene's picture, or a later one."""
        return self.camera.next_frame(self.scene.stamp - _SAME_PICTURE)

    def point_at(self, pixel: tuple[float, float], height: float) -> Array:
        """What this x and y of `frame` shows, in base_link, if its z is `height`."""
        lens, pose = self.frame.lens, self.scene.camera
        assert pose is not None
        x, y = cv2.undistortPoints(np.array([[pixel]], float), lens.matrix, lens.distortion).ravel()
        ray = pose[:3, :3] @ np.array([x, y, 1.0])
        return np.asarray(pose[:3, 3] + ray * (height - pose[2, 3]) / ray[2])


class ObjectType(ABC):
    name: ClassVar[str]
    """What users call it, in lower case."""
    tagged: ClassVar[bool] = False
    """It has the cube's tags, by which the wrist camera follows it. Others are taken open loop."""
    detectable: ClassVar[bool] = True

    def __init__(self, config: Config) -> None:
        self.config = config

    @property
    @abstractmethod
    def model(self) -> ObjectModel: ...

    @abstractmethod
    def detect(self, view: TableView) -> list[Array]:
        """The 4 x 4 pose in base_link of each one that is in view, best first."""

    def grasp(self, paths: PathPlanner, pose: Array, release_pitches: tuple[float, float]) -> Grasp:
        """By default, the best across two of the box's sides. Raises OutOfReachError."""
        return GraspPlanner(paths, self.config, self.model).plan(pose, release_pitches)

    def not_seen(self) -> So101Error:
        return NoCubeError(
            f"The fixed camera sees no {self.name} on the table.", "Put it inside the square."
        )
