"""Reads the calibrations that ROS and OpenCV programs write, and writes ROS's."""

import json
import math
import re
import xml.etree.ElementTree as ET
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from so101_core.errors import BadInputError
from so101_core.files import write_whole
from so101_core.frames import Array
from so101_core.ports import Lens

MAX_BYTES = 512 * 1024  # room for a file that also lists its views' corners
_MAX_DEPTH = 16  # levels; real files have three or four
_REMEDY = "Name a ROS or OpenCV calibration, or make one with 'so101 camera calibrate'."
# ROS's name for each entry, then those that OpenCV's samples and common scripts use.
_SPELLINGS = {
    "camera_matrix": ("K", "mtx", "intrinsic_matrix"),
    "distortion_coefficients": ("dist_coeffs", "dist_coeff", "dist", "D", "distortion"),
    "image_width": ("width",),
    "image_height": ("height",),
    "image_size": ("resolution", "camera_resolution"),
    "projection_matrix": ("P",),
    "rectification_matrix": (),
    "distortion_model": (),
    "fisheye_model": (),
    "so101_focus": (),
}


@dataclass(frozen=True)
class Intrinsics:
    lens: Lens
    notes: tuple[str, ...]
    """What the file holds that is not used."""
    focus: str | None = None
    """The camera's `focus` key when so101 calibrated it, if it has a focus to set."""


class _FileError(Exception):
    """What is wrong, for the reader to put the file's name to."""


def read_intrinsics(path: Path) -> Intrinsics:
    """Raises BadInputError unless the file is whole. Whether it is plausible is not judged."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise _FileError(f"a calibration may have at most {MAX_BYTES // 1024} KiB. {_REMEDY}")
        return _interpret(_entries(_parse(data)))
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}. {_REMEDY}") from None
    except _FileError as error:
        raise BadInputError(f"{path}: {error}") from None


def write_intrinsics(path: Path, lens: Lens, name: str, focus: str | None = None) -> None:
    def matrix(values: Array) -> dict[str, Any]:
        rows, columns = np.atleast_2d(values).shape
        return {"rows": rows, "cols": columns, "data": values.ravel().tolist()}

    entries = {
        "image_width": lens.width,
        "image_height": lens.height,
        "camera_name": name,
        "camera_matrix": matrix(lens.matrix),
        "distortion_model": lens.model,
        "distortion_coefficients": matrix(lens.distortion),
        "rectification_matrix": matrix(np.eye(3)),
        "projection_matrix": matrix(np.column_stack([lens.rectified, np.zeros(3)])),
    }
    if focus is not None:
        entries["so101_focus"] = focus
    write_whole(path, yaml.safe_dump(entries, sort_keys=False, default_flow_style=None))


def _parse(data: bytes) -> list[tuple[str, Any]]:
    """The outermost keys, each with its text or with a list of the texts in its matrix."""
    try:
        text = data.decode(json.detect_encoding(data)).lstrip()
        if not text:
            raise _FileError(f"the file is empty. {_REMEDY}")
        if text.startswith("<"):
            return [(item.tag, _xml_value(item)) for item in ET.fromstring(text)]
        if text.startswith("{"):  # JSON is YAML, but for its tabs and OpenCV's comments
            text = re.sub(r"(?<=[\s,])//.*", "", text).replace("\t", " ")
        text = re.sub(r"^%YAML.*", "", text)  # OpenCV's first line is not valid YAML
        _check_shape(text)
        documents = [node for node in yaml.compose_all(text, yaml.BaseLoader) if node.value]
    except (UnicodeError, ET.ParseError, yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"line {mark.line + 1}: {getattr(error, 'problem', '')}" if mark else error
        cause = "it is not UTF-8 text" if isinstance(error, UnicodeError) else cause
        raise _FileError(
            f"not whole YAML, JSON or XML ({str(cause).splitlines()[0]}). {_REMEDY}"
        ) from None
    if len(documents) != 1 or not isinstance(documents[0], yaml.MappingNode):
        raise _FileError(f"expected one set of keys, such as camera_matrix. {_REMEDY}")
    return [(key.value, node) for key, node in documents[0].value if isinstance(key.value, str)]


def _check_shape(text: str) -> None:
    depth = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _MAX_DEPTH:
            raise _FileError(f"values may nest at most {_MAX_DEPTH} deep. {_REMEDY}")


def _xml_value(item: ET.Element) -> list[str]:
    data = item.find("data")
    return " ".join((item if data is None else data).itertext()).replace('"', "").split()


def _words(node: Any, depth: int = 0) -> list[str]:
    """A scalar, nested lists or a matrix with its `data`, flattened row by row."""
    if isinstance(node, list):
        return node
    if isinstance(node, yaml.ScalarNode):
        return [node.value]
    if depth > 3 or len(node.value) > 16:
        return ["(too many values)"]
    items = node.value
    if isinstance(node, yaml.MappingNode):
        items = [value for key, value in items if _plain(str(key.value)[:20]) == "data"]
    return [word for item in items for word in _words(item, depth + 1)]


def _plain(key: str) -> str:
    return re.sub(r"[\W_]", "", key).lower()


def _entries(pairs: Iterable[tuple[str, Any]]) -> dict[str, list[str]]:
    names = {_plain(form): name for name, forms in _SPELLINGS.items() for form in (name, *forms)}
    entries: dict[str, list[str]] = {}
    for key, node in pairs:
        if name := names.get(_plain(key)):
            words = [word.strip() for word in _words(node)]
            if entries.setdefault(name, words) != words:
                raise _FileError(f"{name} is given twice, the second time as {key!r}. Keep one.")
    return entries


def _numbers(entries: dict[str, list[str]], name: str, *counts: int) -> Array:
    if name not in entries:
        raise _FileError(f"{name} is missing. Add it. {_REMEDY}")
    values = []
    for word in entries[name]:
        try:
            values.append(float(word))
        except ValueError:
            values.append(math.nan)
        if not abs(values[-1]) < 1e9:
            raise _FileError(f"{name} holds {word[:30]!r}. Allowed: numbers, such as 0.25.")
    if len(values) not in counts:
        allowed = " or ".join(map(str, counts))
        raise _FileError(f"{name} has {len(values)} numbers, and needs {allowed}. {_REMEDY}")
    return np.array(values)


def _interpret(entries: dict[str, list[str]]) -> Intrinsics:
    matrix = rectified = _pinhole("camera_matrix", _numbers(entries, "camera_matrix", 9))
    if "image_size" in entries and "image_width" not in entries:
        size = _numbers(entries, "image_size", 2)
    else:
        size = np.hstack([_numbers(entries, f"image_{side}", 1) for side in ("width", "height")])
    if not all(side.is_integer() and 16 <= side <= 16384 for side in size):
        raise _FileError(
            f"its size is {size[0]:g}x{size[1]:g}. Allowed: whole numbers from 16 to 16384."
        )
    if "projection_matrix" in entries:
        projection = _numbers(entries, "projection_matrix", 12).reshape(3, 4)
        if projection.any():
            rectified = _pinhole("projection_matrix", projection[:, :3])
    notes = []
    if "rectification_matrix" in entries:
        turn = _numbers(entries, "rectification_matrix", 9).reshape(3, 3)
        if turn.any() and not np.allclose(turn, np.eye(3), atol=1e-6):
            notes.append("Its rectification_matrix is for a stereo pair, and is not used.")
    lens = Lens(int(size[0]), int(size[1]), matrix, _distortion(entries), rectified)
    return Intrinsics(lens, tuple(notes), "".join(entries.get("so101_focus", []))[:30] or None)


def _pinhole(name: str, values: Array) -> Array:
    matrix = values.reshape(3, 3).copy()
    if min(matrix[0, 0], matrix[1, 1]) < 1 or matrix[1, 0] or list(matrix[2]) != [0, 0, 1]:
        raise _FileError(
            f"{name} must have the rows (fx 0 cx), (0 fy cy) and (0 0 1), in pixels. "
            "If it is transposed, turn it; otherwise calibrate the camera again."
        )
    return matrix


def _distortion(entries: dict[str, list[str]]) -> Array:
    model = "".join(entries.get("distortion_model", [])).lower()
    if fisheye := entries.get("fisheye_model"):
        model = model or ("plumb_bob" if fisheye[0].lower() in ("0", "false") else "fisheye")
    if model not in ("", "plumb_bob", "rational_polynomial"):
        raise _FileError(
            f"its lens model is {model[:30]!r}. Allowed: plumb_bob or rational_polynomial. "
            "Calibrate the camera with 'so101 camera calibrate'."
        )
    values = _numbers(entries, "distortion_coefficients", 4, 5, 8, 12, 14)
    if len(values) == 4 and not model:
        raise _FileError(
            "four distortion coefficients may be a fisheye's. If they are k1, k2, p1 and p2, add "
            "'distortion_model: plumb_bob'; otherwise run 'so101 camera calibrate'."
        )
    if values[8:].any():
        raise _FileError(
            "it has thin-prism or tilt coefficients, which camera_info cannot carry. "
            "Calibrate the camera with 'so101 camera calibrate'."
        )
    return values[:8] if values[5:].any() else np.append(values, 0.0)[:5]
