"""Reads the meta folder of a v3.0 or v2.1 dataset."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, ValidationError

from so101_core.errors import BadInputError
from so101_data import layout
from so101_data.folder import DamagedError, Folder, fill

MOST_EPISODES = 1_000_000  # episodes; bounds the memory that their list takes
MOST_FRAMES = 1_000_000  # frames of one episode; bounds the memory that its table takes
MOST_FEATURES = 1000  # features; bounds the columns and videos that each episode lists

_Count = Annotated[int, Field(ge=0, le=2**53)]
_Seconds = Annotated[float, Field(ge=0, le=1e7)]
_Model = TypeVar("_Model", bound=BaseModel)


class Feature(BaseModel):
    dtype: str
    shape: Annotated[tuple[Annotated[int, Field(ge=0, le=2**20)], ...], Field(max_length=8)]
    names: Any = None

    @property
    def labels(self) -> list[str]:
        """Older datasets wrap the names: {"motors": [...]}."""
        names = self.names
        if isinstance(names, dict):
            names = next(iter(names.values()), None)
        return [str(name) for name in names] if isinstance(names, list) else []

    @property
    def is_numeric(self) -> bool:
        return self.dtype.startswith(("float", "int", "uint", "bool"))

    @property
    def is_camera(self) -> bool:
        return self.dtype in ("video", "image")


class Info(BaseModel):
    codebase_version: Literal["v3.0", "v2.1"]
    fps: Annotated[float, Field(ge=0.1, le=10_000)]
    features: Annotated[dict[str, Feature], Field(max_length=MOST_FEATURES)]
    total_episodes: Annotated[int, Field(ge=0, le=MOST_EPISODES)]
    total_frames: _Count
    total_tasks: _Count = 0
    chunks_size: Annotated[int, Field(ge=1)] = layout.FILES_IN_A_CHUNK
    data_path: Annotated[str, Field(max_length=1000)] = layout.DATA_PATH
    video_path: Annotated[str, Field(max_length=1000)] | None = None

    @property
    def videos(self) -> list[str]:
        return [key for key, feature in self.features.items() if feature.dtype == "video"]


@dataclass(frozen=True)
class Clip:
    file: str
    start: float = 0.0
    end: float | None = None
    """Seconds within the file; None if the episode has the file to itself."""


@dataclass(frozen=True)
class Episode:
    index: int
    length: int
    tasks: tuple[str, ...]
    file: str
    clips: dict[str, Clip]
    span: tuple[int, int] | None = None
    """The range of the column `index` that v3.0 claims for it."""


class _Row(BaseModel):
    episode_index: Annotated[int, Field(ge=0, le=MOST_EPISODES)]
    length: Annotated[int, Field(ge=0, le=MOST_FRAMES)]
    tasks: tuple[str, ...] = ()


class _Span(BaseModel):
    dataset_from_index: _Count
    dataset_to_index: _Count


class _EpisodeLocation(BaseModel):
    chunk_index: _Count
    file_index: _Count


class _Times(BaseModel):
    from_timestamp: _Seconds
    to_timestamp: _Seconds


class _Task(BaseModel):
    task_index: _Count
    task: str


def read_info(folder: Folder) -> Info:
    if not folder.has(layout.INFO):
        raise BadInputError(
            f"{folder.root} is not a LeRobot dataset: it has no {layout.INFO}.",
            "Name the folder that holds meta and data.",
        )
    content = folder.json(layout.INFO)
    version = content.get("codebase_version") if isinstance(content, dict) else None
    if isinstance(version, str) and version not in ("v3.0", "v2.1"):
        raise BadInputError(
            f"{folder.root} has format {version[:20]!r}, and so101 reads v3.0 and v2.1.",
            "Convert it with LeRobot.",
        )
    info = _parse(Info, content, layout.INFO)
    if info.videos and info.video_path is None:
        raise DamagedError(layout.INFO, "lists videos, and has no video_path")
    numbers = (
        ("chunk_index", "file_index") if version == "v3.0" else ("episode_chunk", "episode_index")
    )
    folder.path(fill(info.data_path, **dict.fromkeys(numbers, 0)))
    for key in info.videos:
        folder.path(fill(info.video_path or "", video_key=key, **dict.fromkeys(numbers, 0)))
    return info


def read_episodes(folder: Folder, info: Info) -> list[Episode]:
    """In the order in which they are listed."""
    if info.codebase_version == "v2.1":
        name = "meta/episodes.jsonl"
        if not info.total_episodes and not folder.has(name):
            return []
        return [_old_episode(info, _parse(_Row, row, name)) for row in folder.json_lines(name)]
    names = folder.names("meta/episodes/*/*.parquet")
    if info.total_episodes and not names:
        raise DamagedError("meta/episodes", "has no table of the episodes")
    wanted = [
        *_Row.model_fields,
        *_Span.model_fields,
        *(f"data/{f}" for f in _EpisodeLocation.model_fields),
    ]
    for key in info.videos:
        wanted += [
            f"videos/{key}/{f}" for f in (*_EpisodeLocation.model_fields, *_Times.model_fields)
        ]
    episodes: list[Episode] = []
    for name in names:
        rows = _rows(folder, name, wanted, MOST_EPISODES - len(episodes))
        episodes += [_episode(info, row, name) for row in rows]
    return episodes


def read_tasks(folder: Folder, info: Info) -> dict[int, str]:
    old = info.codebase_version == "v2.1"
    name = "meta/tasks.jsonl" if old else layout.TASKS
    if not info.total_episodes and not folder.has(name):
        return {}
    if old:
        rows = folder.json_lines(name)
    else:
        unnamed = "__index_level_0__"
        rows = _rows(folder, name, [*_Task.model_fields, unnamed], MOST_EPISODES)
        rows = [{"task": row.get(unnamed)} | row for row in rows]
    return {task.task_index: task.task for task in (_parse(_Task, row, name) for row in rows)}


def _rows(folder: Folder, name: str, wanted: list[str], most: int) -> list[dict[str, Any]]:
    table = folder.table(name, wanted)
    if len(table) > most:
        raise DamagedError(name, f"brings the rows to over {MOST_EPISODES:,}")
    with folder.reading(name):
        return list(table.to_pylist())


def _episode(info: Info, content: dict[str, Any], name: str) -> Episode:
    def part(model: type[_Model], prefix: str) -> _Model:
        values = {field: content.get(prefix + field) for field in model.model_fields}
        return _parse(model, values, name, prefix)

    row, span, clips = _parse(_Row, content, name), part(_Span, ""), {}
    for key in info.videos:
        place, times = part(_EpisodeLocation, f"videos/{key}/"), part(_Times, f"videos/{key}/")
        video = fill(info.video_path or "", video_key=key, **place.model_dump())
        clips[key] = Clip(video, times.from_timestamp, times.to_timestamp)
    file = fill(info.data_path, **part(_EpisodeLocation, "data/").model_dump())
    claimed = span.dataset_from_index, span.dataset_to_index
    return Episode(row.episode_index, row.length, row.tasks, file, clips, claimed)


def _old_episode(info: Info, row: _Row) -> Episode:
    index = row.episode_index
    numbers = {"episode_index": index, "episode_chunk": index // info.chunks_size}
    clips = {
        key: Clip(fill(info.video_path or "", video_key=key, **numbers)) for key in info.videos
    }
    return Episode(index, row.length, row.tasks, fill(info.data_path, **numbers), clips)


def _parse(model: type[_Model], content: Any, name: str, prefix: str = "") -> _Model:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        problem = error.errors()[0]
        if not problem["loc"]:
            raise DamagedError(name, "does not hold names with values") from None
        key = prefix + ".".join(map(str, problem["loc"]))
        raise DamagedError(name, f"has no valid {key[:100]!r} ({problem['msg']})") from None
