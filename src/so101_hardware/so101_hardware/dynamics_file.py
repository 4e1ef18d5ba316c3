"""What `so101 characterize` has measured of one arm, as a file. Units are SI; None is unknown."""

from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from so101_core.config import Real, Section
from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS
from so101_core.json_file import load_versioned, save_versioned

FORMAT = "so101-dynamics"
VERSION = 2  # the newest that can be read, and the one that is written

_Scale = Annotated[Real, Field(ge=0.3, le=3)]
_Zero = Annotated[Real, Field(ge=-0.6, le=0.6)]


class Drive(Section):
    """One joint's servo and gear, at the output shaft."""

    strength: _Scale | None = None
    """Torque for a given duty and voltage, as a share of the datasheet's."""
    inertia: Annotated[Real, Field(ge=0.005, le=0.1)] | None = None
    damping: Annotated[Real, Field(ge=0.1, le=3)] | None = None
    """With the back-EMF's."""
    friction: Annotated[Real, Field(ge=0, le=0.6)] | None = None
    """With no load."""
    load_friction: Annotated[Real, Field(ge=0, le=2)] | None = None
    """Further friction, as a share of the load. Version 1 lacks this and the dead time."""
    dead_time: Annotated[Real, Field(ge=0, le=0.1)] | None = None
    backlash: Annotated[Real, Field(ge=0, le=0.05)] | None = None
    """The part that the encoder sees."""


class Dynamics(Section):
    """The defaults are those of the nominal URDF, with the datasheet's servos."""

    calibration: str = Field(default="", max_length=64)
    created: str = Field(default="", max_length=64)
    supply: Annotated[Real, Field(ge=4, le=14)] | None = None
    weighed: bool = False
    """Without a known weight, only the ratio of masses to strengths was measured."""
    masses: tuple[_Scale, _Scale, _Scale] | None = None
    """Upper arm, forearm and hand, as shares of the URDF's."""
    zeros: tuple[_Zero, _Zero, _Zero] | None = None
    """Of shoulder_lift, elbow_flex and wrist_flex, as gravity shows them. For gravity only."""
    heat_capacity: Annotated[Real, Field(ge=1, le=200)] | None = None
    shoulder_pan: Drive = Drive()
    shoulder_lift: Drive = Drive()
    elbow_flex: Drive = Drive()
    wrist_flex: Drive = Drive()
    wrist_roll: Drive = Drive()

    def of_drives(self, quantity: str, defaults: ArrayLike) -> Array:
        """For the five arm joints, with the default where it is unknown."""
        values = np.array([getattr(getattr(self, name), quantity) for name in ARM_JOINTS], float)
        return np.where(np.isnan(values), defaults, values)


def dynamics_path(folder: Path, calibration: str) -> Path:
    return folder / f"dynamics-{calibration}.json"


def load_dynamics(path: Path) -> Dynamics:
    remedy = "Run 'so101 characterize', which writes one."
    return load_versioned(path, Dynamics, FORMAT, VERSION, "a dynamics file", remedy)


def stored_dynamics(folder: Path | None, calibration: str) -> Dynamics:
    """Those of this calibration, or the defaults if it has none."""
    path = folder and dynamics_path(folder, calibration)
    return load_dynamics(path) if path and path.exists() else Dynamics()


def save_dynamics(dynamics: Dynamics, path: Path) -> None:
    save_versioned(path, dynamics, FORMAT, VERSION)
