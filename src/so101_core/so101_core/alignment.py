"""How one arm and its cameras differ from the nominal URDF, as `so101 align` has fitted it.

It takes effect in three places. The driver corrects the joints that it reports. The Workcell's
model gets the base's tilt and the wrist camera's mount, and its configuration the table's place.

So base_link stays level, with its x along the table's. A turn of the base cannot be told from
shoulder_pan's zero, and is counted there.
"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from so101_core.config import ArmConfig, Config, MeasuredTable, Real, Section, Whole
from so101_core.errors import BadInputError
from so101_core.fitted_with import SIZE_SLACK, FittedWith
from so101_core.frames import Array, from_rotation_vector, from_rpy, transform, turn_z
from so101_core.json_file import load_versioned, save_versioned
from so101_core.kinematics import ArmModel
from so101_core.mounts import DEFAULT_MOUNT

FORMAT = "so101-alignment"
VERSION = 3  # 1 lacks `fitted_with`, and 2 what a table without corner tags needs

_SEATING_TORQUE = 0.02
"""N*m under which a joint's free play is not pressed to either side."""

_UNMARKED_MARGIN = (
    0.1  # m more of table.size; without corner tags, nothing says where the square is
)

_Angle = Annotated[Real, Field(ge=-0.35, le=0.35)]
_Turn = Annotated[Real, Field(ge=-6.3, le=6.3)]
_TagShift = tuple[
    Annotated[Real, Field(ge=-0.06, le=0.06)], Annotated[Real, Field(ge=-0.06, le=0.06)], _Turn
]
_Give = Annotated[Real, Field(ge=-0.1, le=0.1)]
_Shift = Annotated[Real, Field(ge=-0.06, le=0.06)]
_Pixels = Annotated[Real, Field(ge=-100, le=100)]
_Place = Annotated[Real, Field(ge=-10, le=10)]


class Alignment(Section):
    """The defaults are those of the nominal arm. Units are SI."""

    calibration: str = Field(default="", max_length=64)
    """The identity of the calibration whose angles this corrects; empty if none was fitted."""
    created: str = Field(default="", max_length=64)
    fitted_with: FittedWith | None = None
    """What the shifts and scales below are counted from. Version 1 lacks it."""
    zeros: tuple[_Angle, _Angle, _Angle, _Angle, _Turn] = (0, 0, 0, 0, 0)
    """Added to the measured angles. LeRobot's zero of the roll is wherever the wrist was held."""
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
    """The wrist camera's true pose in its nominal optical frame: position, and roll, pitch, yaw."""
    picture_turns: Whole = Field(default=0, ge=0, le=3)
    """Quarter turns of the wrist camera about its axis, after that."""
    mirrored: tuple[Literal["wrist", "overhead"], ...] = ()
    """The cameras whose pictures come flipped left to right: the wrist's, the first fixed one."""
    corner_tags: tuple[_TagShift, _TagShift, _TagShift, _TagShift] | None = None
    """Where each really lies: x, y and yaw, from its configured place."""
    stamp_delay: Annotated[Real, Field(ge=-0.05, le=0.25)] | None = None
    tag_scale: Real = Field(default=1.0, ge=0.9, le=1.1)
    """How large the wrist camera finds the printed tags, against the configuration."""
    overhead: tuple[_Place, _Place, _Place, _Place, _Place, _Place] | None = None
    """Where the overhead camera stood in base_link: position, and rotation vector."""
    showing: tuple[_Turn, _Turn, _Turn, _Turn, _Turn] | None = None
    """Without corner tags: a pose in which that camera sees the jaw well, and so can be checked."""
    jaw_bias: tuple[_Pixels, _Pixels] = (0, 0)
    """From where the model has the jaw in that picture, to where it shows."""
    table_shade: Annotated[Real, Field(gt=0, le=2)] | None = None
    """The table's brightness beside paper, where there are no corner tags to compare it with."""
    error: Annotated[Real, Field(ge=0, le=1)] | None = None
    """Metres, RMS, on the poses that were left out of the fit."""

    @property
    def fitted(self) -> bool:
        return bool(self.calibration)

    @property
    def overhead_pose(self) -> Array | None:
        if self.overhead is None:
            return None
        return transform(self.overhead[:3], from_rotation_vector(np.array(self.overhead[3:])))

    def joint_correction(self, model: ArmModel, measured: Array) -> Array:
        """Add this to the five or six measured angles to get the true ones."""
        zeros = self._joint_terms[0, : len(measured)]
        if not (any(self.sag) or any(self.play)):
            return np.asarray(zeros)
        return self.correction_under(model.gravity_torque(measured + zeros)[: len(measured)])

    def correction_under(self, torques: Array) -> Array:
        """The same, given gravity's torques: one row of them, or many."""
        zeros, sag, play = self._joint_terms[:, : torques.shape[-1]]
        return np.asarray(zeros - sag * torques - play * np.tanh(torques / _SEATING_TORQUE))

    def model(self, config: Config) -> ArmModel:
        """For corrected angles. A wrong zero costs travel, since a servo keeps to its range."""
        base = from_rpy((0, 0, 0), (*self.base_tilt, 0))
        mount = from_rpy(self.camera_shift, self.camera_turn) @ turn_z(
            self.picture_turns * np.pi / 2
        )
        return self.arm(config).nominal.as_built(base, mount, self._joint_terms[0])

    def arm(self, config: Config) -> ArmConfig:
        """A command that is given no configuration must still allow for the arm's camera mount."""
        arm, then = config.arm, self.fitted_with
        if then is None or arm.camera_mount != DEFAULT_MOUNT or arm.camera_pose:
            return arm
        return arm.model_copy(update=then.model_dump(include={"camera_mount", "camera_pose"}))

    def config(self, config: Config) -> Config:
        """For perception and planning, never for the twin.

        What was measured stands, so correcting the configuration afterwards changes nothing.
        """
        then, (x, y, z) = self.fitted_with or FittedWith.of(config), self.base_shift
        table = then.table.model_copy(
            update={
                "size": config.table.size + (0 if then.table.corner_tags else _UNMARKED_MARGIN),
                "centre": (then.table.centre[0] - x, then.table.centre[1] - y),
                "height": then.table.height - z,
            }
        )
        if then.change(config, self.base_shift):  # Only free moves are made, and they keep high.
            table = table.model_copy(update={"height": max(table.height, config.table.height)})
        if self.corner_tags is not None:
            values: dict[str, Any] = dict(table) | {"tag_size": table.tag_size * self.tag_scale}
            table = MeasuredTable.model_construct(**values, tag_shifts=self.corner_tags)
        config = config.model_copy(update={"arm": self.arm(config), "table": table})
        if abs(config.cube.tag_size / then.cube_tag_size - 1) <= SIZE_SLACK:  # or it is a new cube
            config = config.changed("cube", tag_size=then.cube_tag_size * self.tag_scale)
        if self.stamp_delay is None:
            return config
        return config.changed("pbvs", stamp_delay=self.stamp_delay)

    def require_same_rig(self, config: Config) -> None:
        """Call before any job that goes near the table."""
        if self.fitted_with and (change := self.fitted_with.change(config, self.base_shift)):
            raise BadInputError(
                f"{change}. Give the --config that it was aligned with, or run 'so101 align' again."
            )

    @property
    def _joint_terms(self) -> Array:
        return np.array([(*row, 0.0) for row in (self.zeros, self.sag, self.play)], dtype=float)


def alignment_path(folder: Path, calibration: str) -> Path:
    return folder / f"alignment-{calibration}.json"


def load_alignment(path: Path) -> Alignment:
    remedy = "Delete it, or run 'so101 align' again."
    return load_versioned(path, Alignment, FORMAT, VERSION, "an alignment", remedy)


def stored_alignment(
    folder: Path | None, calibration: str, bind: Config | None = None
) -> Alignment:
    """That of this calibration, or the defaults if it has none.

    One of version 1 does not say what it was fitted with. It is bound to `bind`, and saved so.
    """
    path = folder and alignment_path(folder, calibration)
    if not (path and path.exists()):
        return Alignment()
    alignment = load_alignment(path)
    if alignment.calibration != calibration:
        raise BadInputError(
            f"{path} was fitted to calibration {alignment.calibration!r}, and this arm has "
            f"{calibration}. Delete it, or run 'so101 align' again."
        )
    if alignment.fitted_with is None and bind is not None:
        # That version knew only one mount, whatever the configuration has learned since.
        then = FittedWith.of(bind.changed("arm", camera_mount=DEFAULT_MOUNT, camera_pose=()))
        alignment = alignment.model_copy(update={"fitted_with": then})
        with suppress(OSError):  # It still works, and is bound again at the next start.
            save_alignment(alignment, path)
    return alignment


def save_alignment(alignment: Alignment, path: Path) -> None:
    save_versioned(path, alignment, FORMAT, VERSION)
