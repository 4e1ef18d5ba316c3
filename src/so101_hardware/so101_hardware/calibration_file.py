"""Calibration files: LeRobot's, and ours, which wrap the same table with a version and a date."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from so101_core import json_file
from so101_core.config import Whole
from so101_core.errors import BadInputError
from so101_core.joints import JOINTS
from so101_hardware.bus import sts3215 as sts
from so101_hardware.calibration.joint_map import SERVO_IDS, Calibration, JointCalibration

FORMAT = "so101-calibration"
VERSION = 1  # the newest that can be read, and the one that is written

_ANEW = "Run 'so101 calibrate' on the arm."
_Tick = Annotated[Whole, Field(ge=0, lt=sts.TICKS)]
_ALLOWED = {
    "id": "a whole number",
    "drive_mode": "0 or 1",
    "homing_offset": "a whole number from -2047 to 2047",
    "range_min": "a whole number from 0 to 4095",
    "range_max": "a whole number from 0 to 4095",
}


class UnusableCalibrationError(BadInputError):
    """A calibration of a kind that we know, which cannot drive the arm."""

    def __init__(self, kind: str, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.kind = kind


class _Entry(BaseModel):
    id: Whole
    drive_mode: Whole = Field(ge=0, le=1)
    homing_offset: Whole = Field(ge=-2047, le=2047)
    range_min: _Tick
    range_max: _Tick


@dataclass(frozen=True)
class Record:
    calibration: Calibration
    kind: str = "so101"
    """so101 or lerobot."""
    created: str = ""
    origin: str = ""
    """calibrated, applied, or found in the servos."""
    replaces: str = ""


def lerobot_table(calibration: Calibration) -> dict[str, dict[str, int]]:
    rows = zip(JOINTS, SERVO_IDS, calibration.joints, strict=True)
    return {name: {"id": i, "drive_mode": 0} | asdict(joint) for name, i, joint in rows}


def record_json(record: Record) -> dict[str, Any]:
    history = {key: getattr(record, key) for key in ("created", "origin", "replaces")}
    head = {"format": FORMAT, "version": VERSION, "identity": record.calibration.identity}
    return {**head, **history, "joints": lerobot_table(record.calibration)}


def load_record(path: Path | str) -> Record:
    content = _read_json(path := Path(path))
    if str(content.get("format")).lower() == FORMAT:
        if objection := json_file.version_objection(content.get("version"), VERSION, _ANEW):
            raise UnusableCalibrationError("so101", f"{path} {objection}")
        history = (str(content.get(key, "")) for key in ("created", "origin", "replaces"))
        return Record(_table(path, content.get("joints")), "so101", *history)
    if {"motor_names", "start_pos"} <= content.keys():
        raise UnusableCalibrationError(
            "lerobot_old",
            f"{path} is in LeRobot's format of before June 2025. It holds no limits of travel, and "
            f"its zero is the stretched-out arm, so it cannot be converted.",
            _ANEW,
        )
    if "servos_offsets" in content:
        raise UnusableCalibrationError(
            "phosphobot",
            f"{path} is phosphobot's calibration. It holds two poses, but neither the limits of "
            f"travel nor the servos' homing offsets, so it cannot be converted.",
            _ANEW,
        )
    return Record(_table(path, content), "lerobot")


def _read_json(path: Path) -> dict[str, Any]:
    """A JSON object with its keys in lower case."""
    remedy = "Name the file as LeRobot or so101 wrote it."
    content = json_file.read_json(path, "a calibration", remedy)
    if not isinstance(content, dict):
        raise _not_a_calibration(path)
    return content


def _not_a_calibration(path: Path) -> BadInputError:
    return BadInputError(
        f"{path} is not a calibration of this arm. That has an entry for each of "
        f"{', '.join(JOINTS)}."
    )


def _table(path: Path, table: Any) -> Calibration:
    if not isinstance(table, dict) or not table.keys() & set(JOINTS):
        raise _not_a_calibration(path)
    if missing := [name for name in JOINTS if not isinstance(table.get(name), dict)]:
        raise BadInputError(f"{path} has no entry for {', '.join(missing)}.", _ANEW)
    joints = []
    for name, servo in zip(JOINTS, SERVO_IDS, strict=True):
        try:
            entry = _Entry.model_validate(table[name])
        except ValidationError as error:
            key = str(error.errors()[0]["loc"][0])
            value = repr(table[name][key])[:40] if key in table[name] else "missing"
            raise BadInputError(
                f"{path}: {name}.{key} is {value}. Allowed: {_ALLOWED[key]}.", _ANEW
            ) from None
        if entry.id != servo:
            raise BadInputError(
                f"{path}: {name}.id is {entry.id}, and must be {servo}.",
                "Give the servos their ids with 'so101 setup-motors', then calibrate.",
            )
        if entry.range_min >= entry.range_max:
            raise BadInputError(f"{path}: {name}.range_min must be below its range_max.", _ANEW)
        joints.append(JointCalibration(**entry.model_dump(exclude={"id"})))
    return Calibration(tuple(joints))
