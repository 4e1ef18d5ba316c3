"""The arm, its table and its cameras, with the alignment applied. Only this module applies it."""

from dataclasses import dataclass
from functools import cached_property

from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.kinematics import ArmModel
from so101_core.mirroring import Unmirrored
from so101_core.paths import PathPlanner
from so101_core.ports import Camera

_NOMINAL = Alignment()


@dataclass(frozen=True, eq=False)
class Workcell:
    """For planning and perception, never for the twin. Its joints are the driver's, corrected."""

    configured: Config
    """As the user wrote it."""
    alignment: Alignment = _NOMINAL

    @property
    def aligned(self) -> bool:
        return self.alignment.fitted

    @cached_property
    def config(self) -> Config:
        """With the table, the tags and the cameras' delay as they were measured."""
        return self.alignment.config(self.configured)

    @cached_property
    def model(self) -> ArmModel:
        return self.alignment.model(self.configured)

    @cached_property
    def paths(self) -> PathPlanner:
        return PathPlanner(self.model, self.config, roll_in_doubt=not self.aligned)

    def is_mirrored(self, camera: str) -> bool:
        cameras, mirrored = self.configured.cameras, self.alignment.mirrored
        if camera == cameras.wrist_name:
            return "wrist" in mirrored
        return camera == cameras.fixed_name and "overhead" in mirrored

    def unmirrored(self, name: str, camera: Camera) -> Camera:
        return Unmirrored(camera, self.is_mirrored(name))

    def require_same_rig(self) -> None:
        """Call before any job that goes near the table."""
        self.alignment.require_same_rig(self.configured)
