"""One run of `dataset fix`. The new folder is no dataset until its info.json is written, last."""

import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from so101_core.errors import BadInputError
from so101_core.files import locked, replacing, write_whole
from so101_core.results import job_identity
from so101_data import layout, notes, tables
from so101_data.fix.episode import EpisodeWriter, Written, statistics
from so101_data.fix.plan import Planned, common_info, common_spec, plan_episodes
from so101_data.fix.request import FixRequest
from so101_data.folder import DamagedError, Folder
from so101_data.metadata import Info
from so101_data.reader import Dataset, numbers_of
from so101_data.stats import FeatureStats

LOG = "so101/fix.json"
_UNFINISHED = ".so101-"  # and the job's identity: the folder with a record of each finished episode

Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]


def fix(
    sources: Sequence[Dataset],
    out: Path,
    request: FixRequest,
    progress: Progress = lambda _what, _total: nullcontext(lambda: None),
) -> dict[str, Any]:
    """Returns the log, which is also kept in the new dataset. The same call resumes."""
    _require_apart(sources, out)
    info, job = common_info(sources, request), _identity(sources, request)
    for key in info["features"]:
        Folder(out).path(layout.own_file(layout.VIDEO_PATH, 0, key))  # It must not lead outside.
    work = out / f"{_UNFINISHED}{job}"
    if (log := _finished(out, job)) is not None:
        shutil.rmtree(work, ignore_errors=True)
        return log
    _require_room(out, work)
    checked = sum(len(source.episodes) for source in sources) * request.drop_flagged
    with progress("checked", checked) as advance:
        plan = plan_episodes(sources, request, advance)
    with locked(out, "dataset fix"):
        _require_room(out, work)
        work.mkdir(exist_ok=True)
        spec = common_spec(sources, request)
        writer = EpisodeWriter(out, request, with_notes=spec is not None)
        with progress("episodes", len(plan)) as advance:
            changes = list(_write_episodes(plan, writer, work, advance))
        log = {"format": "so101-fix", "version": 1, "job": job, "episodes": writer.episodes}
        log |= {"frames": writer.frames, "remarks": _remarks(sources), "changes": changes}
        (out / LOG).parent.mkdir(exist_ok=True)
        write_whole(out / LOG, json.dumps(log, indent=1))
        if spec is not None:
            write_whole(out / layout.SPEC, notes.spec_text(spec))
        _write_meta(out, info, writer, work)
        shutil.rmtree(work)
    return log


def _write_episodes(
    plan: list[Planned], writer: EpisodeWriter, work: Path, advance: Callable[[], None]
) -> Iterator[dict[str, Any]]:
    for planned in plan:
        name, index = planned.source.folder.root.resolve().name, planned.episode.index
        change: dict[str, Any] = {"dataset": name, "episode": index, "new_episode": None}
        if planned.dropped:
            yield change | {"did": [f"dropped ({planned.dropped})"]}
        else:
            written = _written(planned, writer, work / f"{writer.episodes}.json")
            kept = [written.first, written.first + written.length]
            yield change | {"new_episode": writer.episodes, "frames": kept, "did": written.said}
            writer.count(written)
        advance()


def _written(planned: Planned, writer: EpisodeWriter, record: Path) -> Written:
    if record.exists():
        return Written(**json.loads(record.read_bytes()))
    try:
        written = writer.write(planned)
    except DamagedError as error:
        for path in record.parents[1].iterdir():  # It would keep the next try out.
            shutil.rmtree(path)
        raise BadInputError(
            f"Episode {planned.episode.index} of {planned.source.folder.root}: {error.cause}",
            "Copy the dataset again, or add --drop-flagged.",
        ) from None
    write_whole(record, json.dumps(asdict(written)))
    return written


def _write_meta(out: Path, info: dict[str, Any], writer: EpisodeWriter, work: Path) -> None:
    for draft in [*out.glob("[!.]*/**/.*")]:  # of a run that was killed
        draft.unlink()
    stats: dict[str, FeatureStats] = {}
    folder, described = Folder(out), Info.model_validate(info)
    for index in range(writer.episodes):
        columns = numbers_of(folder, described, layout.own_file(layout.DATA_PATH, index))
        statistics(columns, json.loads((work / f"{index}.json").read_bytes())["levels"], stats)
    results = {key: each.result() for key, each in stats.items()}
    write_whole(out / layout.STATS, json.dumps(results, indent=4))
    with replacing(out / layout.TASKS) as draft:
        pq.write_table(tables.tasks(list(writer.tasks)), draft)
    counts = {"total_episodes": writer.episodes, "total_frames": writer.frames}
    totals = {"total_tasks": len(writer.tasks), "splits": {"train": f"0:{writer.episodes}"}}
    write_whole(out / layout.INFO, json.dumps(info | counts | totals, indent=4))


def _remarks(sources: Sequence[Dataset]) -> list[str]:
    remarks = ["The statistics, the timestamps and the numbering are computed anew."]
    if any(source.info.codebase_version == "v2.1" for source in sources):
        remarks.append("Format v2.1 is converted to v3.0.")
    calibrations = {source.spec and source.spec.calibration for source in sources}
    if len(calibrations) > 1:
        remarks.append("The sources may have different calibrations. Check the new dataset.")
    return remarks


def _identity(sources: Sequence[Dataset], request: FixRequest) -> str:
    """It changes with any file of a source, so that no resumed run mixes two states of one."""
    files = [
        [(name, (source.folder.root / name).lstat().st_mtime_ns) for name in _files(source)]
        for source in sources
    ]
    chosen = sorted(request.drop), None if request.keep is None else sorted(request.keep)
    rest = replace(request, drop=frozenset(), keep=None)
    return job_identity("fix", [s.folder.root.resolve() for s in sources], files, chosen, rest)


def _files(source: Dataset) -> list[str]:
    return [
        name for part in ("meta", "data", "videos") for name in source.folder.names(f"{part}/**/*")
    ]


def _finished(out: Path, job: str) -> dict[str, Any] | None:
    folder = Folder(out)
    if not (folder.has(layout.INFO) and folder.has(LOG)):
        return None
    log = folder.json(LOG)
    return log if isinstance(log, dict) and log.get("job") == job else None


def _require_room(out: Path, work: Path) -> None:
    if out.is_dir() and not work.is_dir() and any(out.iterdir()):
        unfinished = any(out.glob(f"{_UNFINISHED}fix-*"))
        what = "the unfinished work of another fix" if unfinished else "other files"
        raise BadInputError(f"{out} holds {what}.", "Name a new or empty folder.")


def _require_apart(sources: Sequence[Dataset], out: Path) -> None:
    roots = [source.folder.root.resolve() for source in sources]
    if len(set(roots)) < len(roots):
        raise BadInputError("A dataset is named twice.", "Name each once.")
    for root in roots:
        if out.resolve().is_relative_to(root):
            raise BadInputError(
                f"{out} is within {root}, which is never changed.", "Name a new folder beside it."
            )
