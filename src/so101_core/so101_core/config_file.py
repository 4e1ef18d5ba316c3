"""Reads YAML files into a pydantic model, and words what is wrong with them."""

import difflib
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from so101_core.errors import BadInputError

MAX_BYTES = 64 * 1024
MAX_DEPTH = 8

Model = TypeVar("Model", bound=BaseModel)


def load_layers(schema: type[Model], defaults: Path, overlay: Path | None) -> Model:
    values = read_mapping(defaults)
    if overlay is not None:
        values = _merge(values, read_mapping(overlay))
    try:
        return schema.model_validate(values)
    except ValidationError as error:
        # A list with one bad item also fails its length check; the first word on a key is enough.
        problems: dict[tuple[str, ...], str] = {}
        for problem in error.errors():
            keys = tuple(part for part in problem["loc"] if isinstance(part, str))
            problems.setdefault(keys, _explain(schema, keys, problem))
        lines = [f"{overlay or defaults}: {text}" for text in problems.values()]
        raise BadInputError("\n".join(lines[:10])) from None


def read_mapping(path: Path) -> dict[str, Any]:
    """A YAML mapping with its keys in lower case. UTF-8 or, with a byte-order mark, UTF-16."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}. Name a readable YAML file.") from None
    if len(data) > MAX_BYTES:
        raise BadInputError(f"{path}: a configuration may have at most {MAX_BYTES // 1024} KiB.")
    try:
        _check_shape(path, data)
        loader = yaml.SafeLoader(data)
        documents = []
        while loader.check_node():
            documents.append(_build(path, loader, loader.get_node()))
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "reason", error)
        raise BadInputError(
            f"{path}{f', line {mark.line + 1}' if mark else ''}: not valid YAML ({cause}). "
            "Write 'key: value' lines, indent with spaces, and save as UTF-8."
        ) from None
    documents = [document for document in documents if document is not None] or [{}]
    if len(documents) > 1 or not isinstance(documents[0], dict):
        raise BadInputError(f"{path}: expected one set of 'key: value' lines, such as 'arm:'.")
    return documents[0]


def _check_shape(path: Path, data: bytes) -> None:
    depth = 0
    for event in yaml.parse(data, Loader=yaml.SafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise BadInputError(f"{path}: values may nest at most {MAX_DEPTH} deep.")
        if isinstance(event, yaml.AliasEvent):
            raise BadInputError(f"{path}: aliases (*{event.anchor}) are not read. Write the value.")


def _build(path: Path, loader: yaml.SafeLoader, node: Any) -> Any:
    if isinstance(node, yaml.SequenceNode):
        return [_build(path, loader, item) for item in node.value]
    if not isinstance(node, yaml.MappingNode):
        # Numbers stay text for the schema to read: YAML 1.1 takes 012 for ten and 1:30 for ninety.
        numeric = node.tag.endswith((":int", ":float"))
        return node.value if numeric else loader.construct_object(node)
    mapping: dict[str, Any] = {}
    for key_node, value_node in node.value:
        key = str(_build(path, loader, key_node)).strip().lower()
        if key in mapping:
            line = key_node.start_mark.line + 1
            raise BadInputError(f"{path}, line {line}: '{key}' is given twice. Keep one.")
        mapping[key] = _build(path, loader, value_node)
    return mapping


def _merge(base: Any, overlay: Any) -> Any:
    if isinstance(base, dict) and overlay is None:
        return base
    if isinstance(base, dict) and isinstance(overlay, dict):
        return base | {key: _merge(base.get(key), value) for key, value in overlay.items()}
    return overlay


def _explain(schema: Any, keys: tuple[str, ...], problem: Any) -> str:
    cause = problem["msg"].removeprefix("Value error, ")
    if not keys or (isinstance(problem["input"], dict) and problem["type"] == "value_error"):
        return f"{cause}."
    for key in keys[:-1]:
        schema = schema.model_fields[key].annotation
    name, known = ".".join(keys), list(schema.model_fields)
    if keys[-1] not in known:
        hint = "".join(
            f" Did you mean '{k}'?" for k in difflib.get_close_matches(keys[-1], known, 1)
        )
        return f"unknown key '{name}'.{hint} Allowed here: {', '.join(known)}."
    allowed = _allowed(schema.model_fields[keys[-1]], cause, problem["type"] == "value_error")
    return f"{name} is {str(problem['input'])[:60]!r}. Allowed: {allowed}."


def _allowed(field: FieldInfo, cause: str, custom: bool) -> str:
    bounds = {
        name: getattr(rule, name)
        for rule in field.metadata
        for name in ("ge", "le", "min_length")
        if hasattr(rule, name)
    }
    if "ge" in bounds:
        kind = "whole number" if field.annotation is int else "number"
        return f"a {kind} from {bounds['ge']} to {bounds['le']}"
    if "min_length" in bounds:
        detail = f"; {cause.replace('Input', 'each')}" if custom or "than" in cause else ""
        return f"a list of {bounds['min_length']} numbers{detail}"
    if keys := getattr(field.annotation, "model_fields", None):
        return f"a section with the keys {', '.join(keys)}"
    return cause.removeprefix("Input should be ")
