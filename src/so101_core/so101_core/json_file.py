"""Reads the small JSON files that users keep, however their editor saved them."""

import json
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from so101_core.errors import BadInputError
from so101_core.files import write_whole

MAX_BYTES = 64 * 1024  # many times any calibration or alignment
MAX_DEPTH = 8  # levels; more than our formats have, and far from Python's recursion limit

Model = TypeVar("Model", bound=BaseModel)


def read_json(path: Path, what: str, remedy: str, max_bytes: int = MAX_BYTES) -> Any:
    """The content, with keys in lower case. `what` names the kind of file: "a calibration"."""

    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result: dict[str, Any] = {}
        for key, value in ((key.strip().lower(), value) for key, value in pairs):
            if key in result:
                raise BadInputError(f"{path}: {key[:40]!r} is given twice. Keep one.")
            result[key] = value
        return result

    if not path.is_file():
        raise BadInputError(f"{path} is not a file. Name {what}'s JSON file.")
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
        if len(data) > max_bytes:
            raise BadInputError(f"{path}: {what} may have at most {max_bytes // 1024} KiB.")
        content = json.loads(data, object_pairs_hook=mapping)
        if _depth(content) > MAX_DEPTH:
            raise RecursionError
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}. Name a readable file.") from None
    except RecursionError:
        raise BadInputError(f"{path}: values may nest at most {MAX_DEPTH} deep.") from None
    except ValueError as error:
        raise BadInputError(f"{path} is not JSON ({error}). {remedy}") from None
    return content


def load_versioned(
    path: Path,
    schema: type[Model],
    name: str,
    version: int,
    what: str,
    remedy: str,
    max_bytes: int = MAX_BYTES,
) -> Model:
    """A file of this format, whose keys fit the schema. So must those of every earlier version."""
    content = read_json(path, what, remedy, max_bytes)
    if not isinstance(content, dict) or str(content.pop("format", "")).lower() != name:
        raise BadInputError(f'{path} is not {what}, whose "format" is "{name}". {remedy}')
    if objection := version_objection(content.pop("version", None), version, remedy):
        raise BadInputError(f"{path} {objection}")
    try:
        return schema.model_validate(content)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))[:60]
        raise BadInputError(f"{path}: {key}: {problem['msg']}. {remedy}") from None


def version_objection(found: Any, version: int, remedy: str) -> str | None:
    """What follows the file's name, if its version is not this one."""
    if found is None:
        return f"has no format version. {remedy}"
    if any(found in (known, str(known)) for known in range(1, version + 1)):
        return None
    return (
        f"has format version {str(found)[:20]}, and this so101 reads version {version}"
        f"{' and earlier' if version > 1 else ''}. Upgrade so101."
    )


def save_versioned(path: Path, content: BaseModel, name: str, version: int) -> None:
    whole = {"format": name, "version": version, **content.model_dump()}
    write_whole(path, json.dumps(whole, indent=1) + "\n")


def _depth(value: Any) -> int:
    if not isinstance(value, dict | list):
        return 0
    return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)
