"""How one arm and its cameras differ from their drawings, as `so101 align` has fitted it.

It takes effect in three places. The driver corrects the joints that it reports. The movers' model
gets the base's tilt and the wrist camera's mount. Their configuration gets the table's place.

So base_link stays level, with its x along the table's. A turn of the base cannot be told from
shoulder_pan's zero, and is counted there.
"""

from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from so101_core.config import Config, Real, Section
from so101_core.frames import Array, from_rpy
from so101_core.json_file import load_versioned, save_versioned
from so101_core.kinematics import ArmModel, load_model

FORMAT, VERSION = "so101-alignment", 1

_SEATING_TORQUE = 0.02
"""N*m under which a joint's free play is not pressed to either side."""

_Angle = Annotated[Real, Field(ge=-0.35, le=0.35)]
_Give = Annotated[Real, Field(ge=-0.1, le=0.1)]
_Shift = Annotated[Real, Field(ge=-0.06, le=0.06)]
_Place = Annotated[Real, Field(ge=-10, le=10)]


class Alignment(Section):
    """The defaults are those of an arm that is as drawn. Units are SI."""

    calibration: str = Field(default="", max_length=64)
    """The identity of the calibration whose angles this corrects; empty if none was fitted."""
    created: str = Field(default="", max_length=64)
    zeros: tuple[_Angle, _Angle, _Angle, _Angle, _Angle] = (0, 0, 0, 0, 0)
    """Added to the measured angles."""
    sag: tuple[_Give, _Give, _Give, _Give, _Give] = (0, 0, 0, 0, 0)
    """Radians by which each link gives under one N*m, unseen by its encoder."""
    play: tuple[_Give, _Give, _Give, _Give, _Give] = (0, 0, 0, 0, 0)
    """Radians of backlash that gravity takes up, unseen by the encoder."""
    base_shift: tuple[_Shift, _Shift, _Shift] = (0, 0, 0)
    """From where the configuration has the base on the table, to where it is."""
    base_tilt: tuple[_Angle, _Angle] = (0, 0)
    """About x and y."""
    camera_shift: tuple[_Shift, _Shift, _Shift] = (0, 0, 0)
    camera_turn: tuple[_Angle, _Angle, _Angle] = (0, 0, 0)
    """The wrist camera's true pose in its drawn optical frame: position, and roll, pitch, yaw."""
    stamp_delay: Annotated[Real, Field(ge=-0.05, le=0.25)] | None = None
    tag_scale: Real = Field(default=1.0, ge=0.9, le=1.1)
    """How large the wrist camera finds the printed tags, against the configuration."""
    overhead: tuple[_Place, _Place, _Place, _Place, _Place, _Place] | None = None
    """Where the overhead camera stood in base_link: position, and rotation vector."""
    error: Annotated[Real, Field(ge=0, le=1)] | None = None
    """Metres, RMS, on the poses that were left out of the fit."""

    @property
    def fitted(self) -> bool:
        return bool(self.calibration)

    def joint_correction(self, model: ArmModel, measured: Array) -> Array:
        """Add this to the five or six measured angles to get the true ones."""
        zeros, sag, play = self._joint_terms[:, : len(measured)]
        if not (any(self.sag) or any(self.play)):
            return np.asarray(zeros)
        torque = model.gravity_torque(measured + zeros)[: len(measured)]
        return np.asarray(zeros - sag * torque - play * np.tanh(torque / _SEATING_TORQUE))

    def model(self, config: Config) -> ArmModel:
        """For corrected angles. A wrong zero costs travel, since a servo keeps to its range."""
        base = from_rpy((0, 0, 0), (*self.base_tilt, 0))
        mount = from_rpy(self.camera_shift, self.camera_turn)
        return load_model(config.arm.model).as_built(base, mount, self._joint_terms[0])

    def config(self, config: Config) -> Config:
        """For perception and planning, never for the twin."""
        table, (x, y, z) = config.table, self.base_shift
        centre = table.centre[0] - x, table.centre[1] - y
        delay = config.pbvs.stamp_delay if self.stamp_delay is None else self.stamp_delay
        changes = {
            "table": {"centre": centre, "height": table.height - z},
            "cube": {"tag_size": config.cube.tag_size * self.tag_scale},
            "pbvs": {"stamp_delay": delay},
        }
        sections = {key: getattr(config, key).model_copy(update=c) for key, c in changes.items()}
        return config.model_copy(update=sections)

    @property
    def _joint_terms(self) -> Array:
        return np.array([(*row, 0.0) for row in (self.zeros, self.sag, self.play)], dtype=float)


def alignment_path(folder: Path, calibration: str) -> Path:
    return folder / f"alignment-{calibration}.json"


def load_alignment(path: Path) -> Alignment:
    remedy = "Delete it, or run 'so101 align' again."
    return load_versioned(path, Alignment, FORMAT, VERSION, "an alignment", remedy)


def stored_alignment(folder: Path | None, calibration: str) -> Alignment:
    """That of this calibration, or the defaults if it has none."""
    path = folder and alignment_path(folder, calibration)
    return load_alignment(path) if path and path.exists() else Alignment()


def save_alignment(alignment: Alignment, path: Path) -> None:
    save_versioned(path, alignment, FORMAT, VERSION)
