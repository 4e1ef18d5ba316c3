"""Reads YAML files into a pydantic model, and words what is wrong with them."""

import difflib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from so101_core.errors import BadInputError
from so101_core.json_file import MAX_BYTES, MAX_DEPTH

_MOST_LINES = 10  # mistakes named at once; they then fit on a screen

Model = TypeVar("Model", bound=BaseModel)


def load_layers(
    schema: type[Model],
    defaults: Path,
    overlay: Path | None,
    prepare: Callable[[dict[str, Any], dict[str, Any]], None],
) -> Model:
    """Validators find the folder that relative paths start from in their context.

    `prepare` may change the defaults and the overlay before they are merged.
    """
    values, source = read_mapping(defaults), overlay or defaults
    valid = list(_names(values))
    if overlay is not None:
        given = read_mapping(overlay)
        try:
            prepare(values, given)
        except BadInputError as error:
            raise BadInputError(f"{overlay}: {error}") from None
        values = _merge(values, given)
    try:
        return schema.model_validate(values, context={"folder": source.resolve().parent})
    except ValidationError as error:
        # A list with one bad item also fails its length check; the first word on a key is enough.
        problems: dict[tuple[str, ...], str] = {}
        for problem in error.errors():
            keys = tuple(part for part in problem["loc"] if isinstance(part, str))
            if keys not in problems and len(problems) < _MOST_LINES:
                problems[keys] = _explain(schema, keys, problem, values, valid)
        # Another version's keys are not mistakes of their own.
        texts = [problems["version",]] if ("version",) in problems else list(problems.values())
        raise BadInputError("\n".join(f"{source}: {text}" for text in texts)) from None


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
            documents.append(_build(path, loader.get_node()))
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


def _build(path: Path, node: Any) -> Any:
    if isinstance(node, yaml.SequenceNode):
        return [_build(path, item) for item in node.value]
    if not isinstance(node, yaml.MappingNode):
        # Values stay text for the schema to read: YAML 1.1 takes 012 for ten and 1:30 for ninety.
        return None if node.tag.endswith(":null") else node.value
    mapping: dict[str, Any] = {}
    for key_node, value_node in node.value:
        key = str(_build(path, key_node)).strip().lower()
        if key in mapping:
            line = key_node.start_mark.line + 1
            raise BadInputError(f"{path}, line {line}: {key[:60]!r} is given twice. Keep one.")
        mapping[key] = _build(path, value_node)
    return mapping


def _merge(base: Any, overlay: Any) -> Any:
    if isinstance(base, dict) and overlay is None:
        return base
    if isinstance(base, dict) and isinstance(overlay, dict):
        return base | {key: _merge(base.get(key), value) for key, value in overlay.items()}
    return overlay


def _at(values: Any, place: tuple[int | str, ...]) -> Any:
    """The value as the file has it, before any validator has changed it."""
    for step in place:
        try:
            values = values[step]
        except (LookupError, TypeError):
            break
    return values


def _explain(
    schema: Any, keys: tuple[str, ...], problem: Any, values: dict[str, Any], valid: list[str]
) -> str:
    cause = problem["msg"].removeprefix("Value error, ")
    if not keys:
        return f"{cause}."
    section = schema
    for key in keys[:-1]:
        section = _fields(section, key)[key].annotation
    fields = _fields(section, keys[-1])
    name, known = ".".join(keys), list(fields)
    if keys[-1] not in known:
        hint = _hint(valid, keys, known)
        return f"unknown key {name[:60]!r}.{hint} Allowed here: {', '.join(known)}."
    field, custom = fields[keys[-1]], problem["type"] == "value_error"
    if custom and hasattr(field.annotation, "model_fields"):
        return f"{cause}."
    allowed = _allowed(field, cause, custom)
    verb = "has an item that is" if isinstance(problem["loc"][-1], int) else "is"
    return f"{name} {verb} {_shown(_at(values, problem['loc']))}. Allowed: {allowed}."


def _fields(section: Any, key: str) -> dict[str, FieldInfo]:
    """A section whose keys the user names has a field for any key."""
    if section.model_config.get("extra") != "allow":
        return dict(section.model_fields)
    return {key: FieldInfo(annotation=get_args(section.__annotations__["__pydantic_extra__"])[1])}


def _shown(value: Any) -> str:
    if value is None:
        return "empty"
    text = f"[{', '.join(map(str, value))}]" if isinstance(value, list) else str(value)
    return repr(text[:60])


def _hint(everywhere: list[str], keys: tuple[str, ...], known: list[str]) -> str:
    """For a key that is indented wrongly, written with dots, or misspelt."""
    name = ".".join(keys)
    if name in everywhere:
        return " Put each part of it on a line of its own, indented under the one before."
    near = difflib.get_close_matches(keys[-1], known, 1)
    elsewhere = [other for other in everywhere if other.split(".")[-1] == keys[-1]]
    if elsewhere:
        return f" Check its indentation: there is {' and '.join(elsewhere)}."
    return f" Did you mean '{near[0]}'?" if near else ""


def _names(values: Any, prefix: str = "") -> Iterator[str]:
    for key, value in values.items() if isinstance(values, dict) else ():
        yield prefix + key
        yield from _names(value, f"{prefix}{key}.")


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
        item = get_args(get_args(field.annotation)[0])
        kind = "whole numbers" if item[0] is int else "numbers"
        ends = [rule for part in item for rule in getattr(part, "metadata", ())]
        limits = f" from {ends[0].ge} to {ends[1].le}" if ends else ""
        return f"a list of {bounds['min_length']} {kind}{limits}{f'; {cause}' if custom else ''}"
    if field.annotation is bool:
        return "true or false"
    if (keys := getattr(field.annotation, "model_fields", None)) == {}:
        return "a section with a name of your choice for each"
    if keys:
        return f"a section with the keys {', '.join(keys)}"
    return cause.removeprefix("Input should be ")
