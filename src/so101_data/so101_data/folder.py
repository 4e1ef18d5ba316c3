"""Opens the files of a folder that anyone may have made: none outside it, and none too large."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from so101_core.errors import BadInputError

MOST_JSON_BYTES = 256 * 2**20  # bytes of one file; bounds the memory that parsing it takes
MOST_TABLE_BYTES = 2**30  # bytes that one table may unpack to, for the same reason
MOST_VALUES = 100_000_000  # values in one table, since repeated ones pack to almost nothing
RESTORE = "Download or copy the dataset again."


class DamagedError(BadInputError):
    """One file cannot be used. The others may be sound."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"{name} {problem}.", RESTORE)
        self.file = name


class MissingError(DamagedError):
    pass


def fill(template: str, **values: int | str) -> str:
    """Like str.format, for `{name}` and `{name:03d}` alone."""

    def one(match: re.Match[str]) -> str:
        return str(values[match[1]]).zfill(int(match[2] or 0)) if match[1] in values else match[0]

    name = re.sub(r"\{(\w+)(?::(?:0(\d))?d)?\}", one, template)
    if "{" in name or "}" in name:
        raise BadInputError(
            f"meta/info.json has the path {template[:120]!r}, which cannot be filled in.",
            f"Use only {', '.join(f'{{{key}}}' for key in values)} in it.",
        )
    return name


class Folder:
    """Files are named by their paths within it."""

    def __init__(self, root: Path) -> None:
        self.root = root
        real = Path(os.path.realpath(root))
        # In Hugging Face's cache, every file of snapshots/<revision> is a link into blobs.
        self._homes = [
            real,
            *([real.parents[1] / "blobs"] if real.parent.name == "snapshots" else []),
        ]

    def path(self, name: str) -> Path:
        parts = PurePosixPath(name)
        if name.isprintable() and not parts.is_absolute() and ".." not in parts.parts:
            real = Path(os.path.realpath(self.root / name))
            if any(map(real.is_relative_to, self._homes)):
                return real
        raise BadInputError(
            f"{name[:200]!r} leads outside {self.root}.",
            "Mend the paths in meta/info.json, or put the files themselves in place of links.",
        )

    def has(self, name: str) -> bool:
        return os.path.lexists(self.path(name))

    def names(self, pattern: str) -> list[str]:
        return sorted(path.relative_to(self.root).as_posix() for path in self.root.glob(pattern))

    def file(self, name: str) -> Path:
        if not self.has(name):
            raise MissingError(name, "is missing")
        with self.reading(name):
            if not (path := self.path(name)).is_file():
                raise DamagedError(name, "is not a plain file")
            with path.open("rb") as file:
                if file.read(23) == b"version https://git-lfs":
                    raise MissingError(
                        name, "is a Git LFS pointer ('git lfs pull' fetches the file)"
                    )
        return path

    @contextmanager
    def reading(self, name: str, *more: type[Exception]) -> Iterator[None]:
        """Blames the file for what goes wrong meanwhile."""
        kinds = (OSError, ValueError, OverflowError, RecursionError, pa.ArrowException, *more)
        try:
            yield
        except kinds as error:
            words = " ".join(str(getattr(error, "strerror", None) or error).split())
            words = "".join(filter(str.isprintable, words))
            raise DamagedError(name, f"cannot be read ({words[:160].rstrip('.')})") from None

    def json(self, name: str) -> Any:
        """Unlike a settings file's, these keys keep their case: they name columns and folders."""
        with self.reading(name):
            return json.loads(self._text(name))

    def json_lines(self, name: str) -> list[Any]:
        with self.reading(name):
            return [json.loads(line) for line in self._text(name).split("\n") if line.strip()]

    @contextmanager
    def parquet(self, name: str) -> Iterator[Any]:
        with self.reading(name), pq.ParquetFile(self.file(name)) as file:
            yield file

    def table(self, name: str, wanted: list[str] | None = None) -> Any:
        """Those of the wanted columns that the file has."""
        with self.parquet(name) as file:
            names = file.schema_arrow.names
            columns = [column for column in names if wanted is None or column in wanted]
            return read_groups(file, range(file.num_row_groups), columns)

    def _text(self, name: str) -> str:
        path = self.file(name)
        if path.stat().st_size > MOST_JSON_BYTES:
            raise DamagedError(name, f"is larger than {MOST_JSON_BYTES >> 20} MiB")
        data = path.read_bytes()
        return data.decode(json.detect_encoding(data))


def read_groups(file: Any, groups: range, columns: list[str]) -> Any:
    """Row groups of a Parquet file, unless its footer says that they unpack to too much."""
    if len(set(columns)) < len(columns):
        raise ValueError("it has a column twice")
    starts = tuple(f"{column}." for column in columns)
    paths = (file.schema.column(place).path for place in range(file.metadata.num_columns))
    places = [place for place, path in enumerate(paths) if f"{path}.".startswith(starts)]
    parts = [file.metadata.row_group(group).column(place) for group in groups for place in places]
    if (
        sum(part.total_uncompressed_size for part in parts) > MOST_TABLE_BYTES
        or sum(part.num_values for part in parts) > MOST_VALUES
    ):
        raise ValueError(
            f"it unpacks to over {MOST_TABLE_BYTES >> 20} MiB or {MOST_VALUES:,} values"
        )
    table = file.read_row_groups(list(groups), columns, use_threads=False)
    table.validate(full=True)
    return table
