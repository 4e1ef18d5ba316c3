"""Our own files in a dataset: what LeRobot's format has no place for."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, NonNegativeInt

from so101_core.json_file import load_versioned
from so101_data.geometry import PickGeometry
from so101_data.spec import Spec
from so101_data.units import Units

VERSION = 1  # of our three kinds of file: the newest that can be read, and the one written
SPEC_FORMAT, NOTE_FORMAT, CAPTURE_FORMAT = "so101-dataset", "so101-episode", "so101-capture"
_REMEDY = "Restore the file from a copy."
_NOTE_BYTES = 16 * 2**20  # bytes; bounds a note that is read. Each camera adds a few KiB

Outcome = Literal["success", "failure", "reset", "unjudged"]

_Item = TypeVar("_Item")
_Six = Annotated[tuple[_Item, ...], Field(min_length=6, max_length=6)]
_Levels = Annotated[list[NonNegativeInt], Field(min_length=256, max_length=256)]


class Gains(BaseModel, frozen=True):
    """The six servos' position-loop registers."""

    p: _Six[int]
    i: _Six[int]
    d: _Six[int]


class Note(BaseModel, frozen=True):
    """What we know of one episode."""

    digest: str
    """Of its joint values, so that a note is not taken for an edited or renumbered episode's."""
    calibration: str
    gains: Gains
    outcome: Outcome
    failure_class: str | None
    started: str
    places: dict[str, tuple[float, float]] = {}
    """Where things lay at the start, by name: x and y in base_link."""
    geometry: PickGeometry | None = None
    """For a pick by our recorder."""
    levels: dict[str, Annotated[list[_Levels], Field(min_length=3, max_length=3)]]
    """For each camera, how many sampled pixels had each level of red, green and blue."""

    @property
    def is_correction(self) -> bool:
        """It begins where a policy had gone wrong, and `failure_class` says how."""
        return self.outcome == "success" and self.failure_class is not None


class _SpecFile(BaseModel):
    calibration: str
    cameras: dict[str, tuple[int, int]]
    fps: int
    units: Units


@dataclass(frozen=True)
class Summary:
    """What a recorder that resumes needs to know of an episode."""

    outcome: Outcome
    places: dict[str, tuple[float, float]]


def digest(state: NDArray[Any], action: NDArray[Any]) -> str:
    return hashlib.sha256(np.hstack([state, action]).astype("<f4").tobytes()).hexdigest()[:16]


def spec_text(spec: Spec) -> str:
    return _text(SPEC_FORMAT, vars(spec) | {"cameras": dict(spec.cameras)})


def note_text(note: Note) -> str:
    return _text(NOTE_FORMAT, note.model_dump())


def load_spec(path: Path) -> Spec:
    found = load_versioned(path, _SpecFile, SPEC_FORMAT, VERSION, "a dataset's record", _REMEDY)
    return Spec(**found.model_dump())


def load_note(path: Path) -> Note:
    return load_versioned(
        path, Note, NOTE_FORMAT, VERSION, "an episode's note", _REMEDY, _NOTE_BYTES
    )


def _text(name: str, content: dict[str, Any]) -> str:
    """One key to a line."""
    pairs = ({"format": name, "version": VERSION} | content).items()
    return "{\n" + ",\n".join(f' "{key}": {json.dumps(value)}' for key, value in pairs) + "\n}\n"
