"""Whether the tables agree with what the meta folder says of them."""

import numpy as np

from so101_data import layout
from so101_data.check.findings import DatasetFindings
from so101_data.folder import DamagedError, MissingError
from so101_data.metadata import Episode
from so101_data.reader import Columns, Dataset
from so101_data.stats import FeatureStats

_STATS_SLACK = 0.1  # share of the true standard deviation; a smaller error hardly affects training


def blame_file(
    found: DatasetFindings, episodes: list[int], error: DamagedError, subject: str
) -> None:
    code = "missing_file" if isinstance(error, MissingError) else "damaged_file"
    found.add(code, episodes, error.cause, subject)


def check_listing(dataset: Dataset, found: DatasetFindings) -> None:
    info, episodes = dataset.info, dataset.episodes
    if not episodes:
        found.add("empty", [], "The dataset has no episodes.")
    frames = sum(episode.length for episode in episodes)
    if (info.total_episodes, info.total_frames) != (len(episodes), frames):
        evidence = (
            f"{layout.INFO} counts {info.total_episodes} episodes and {info.total_frames} frames, "
            f"and {len(episodes)} with {frames} are listed."
        )
        found.add("metadata_mismatch", [], evidence, "totals")
    if any(layout.in_old_convention(feature.labels) for feature in info.features.values()):
        found.add("old_convention", [], f"The joints are in {layout.OLD_CONVENTION}.")
    if info.codebase_version == "v2.1":
        return
    for place, episode in enumerate(episodes):
        if episode.index != place:
            evidence = f"it is row {place} of the list, and LeRobot finds an episode by its row."
            found.of(episode.index, "metadata_mismatch", evidence, "order")
    if not dataset.is_mid_commit():
        listed = {episode.file for episode in episodes}
        for name in dataset.folder.names("data/*/*.parquet"):
            if name not in listed:
                evidence = f"No episode is listed in {name}, and LeRobot loads it all the same."
                found.add("metadata_mismatch", [], evidence, "unlisted")


def check_table(
    dataset: Dataset, episode: Episode, table: Columns, first: int, found: DatasetFindings
) -> bool:
    """Whether its values can be judged. `first` counts the frames listed before it."""
    rows = np.arange(len(table["index"]))
    problem = None
    if len(rows) != episode.length or not len(rows):
        problem = f"it is listed with {episode.length} frames, and its table has {len(rows)}."
    elif not np.array_equal(table["frame_index"], rows):
        problem = "frame_index does not count from 0 in steps of 1."
    elif episode.span not in (None, (first, first + len(rows))):
        problem = f"it is listed at frames {episode.span}, and the one before ends at {first}."
    elif episode.span is not None and not np.array_equal(table["index"], first + rows):
        problem = f"index does not count from {first} in steps of 1."
    elif not all(task in dataset.tasks for task in np.unique(table["task_index"]).tolist()):
        problem = "its task_index is not in the list of tasks."
    if problem is not None:
        found.of(episode.index, "metadata_mismatch", problem, "rows")
    due = table["frame_index"] / dataset.info.fps
    slack = layout.TIME_TOLERANCE + np.abs(due) * np.finfo(np.float32).eps
    if len(off := np.flatnonzero(~(np.abs(table["timestamp"] - due) <= slack))):
        row = off[0]
        evidence = f"frame {row} is stamped {table['timestamp'][row]:.4f} s, not {due[row]:.4f}."
        found.of(episode.index, "bad_timestamps", evidence)
    broken = [key for key in _learned(table) if not np.all(np.abs(table[key]) < 1e30)]
    for key in broken:
        found.of(episode.index, "not_finite", f"{key} holds NaN or infinity.", key)
    return bool(len(rows)) and not broken


class StatsCheck:
    """Compares stats.json with the joint values. v2.1 has no such file."""

    def __init__(self) -> None:
        self._true: dict[str, FeatureStats] = {}
        self._episodes = 0

    def add(self, table: Columns) -> None:
        self._episodes += 1
        for key in (layout.STATE, layout.ACTION):
            if key in table and 0 < table[key][0].size <= 64:
                self._true.setdefault(key, FeatureStats()).add_column(table[key])

    def finish(self, dataset: Dataset, found: DatasetFindings) -> None:
        if dataset.info.codebase_version == "v2.1" or not dataset.episodes:
            return
        try:
            stated = dataset.folder.json(layout.STATS)
        except DamagedError as error:
            found.add("stats_wrong", [], error.cause)
            return
        if self._episodes < len(dataset.episodes) or dataset.is_mid_commit():
            return
        for key, stats in self._true.items():
            true = stats.result()
            slack = _STATS_SLACK * np.array(true["std"]) + 1e-3 * np.abs(true["mean"]) + 1e-3
            for name in ("mean", "std"):
                try:
                    given = np.array(stated[key][name], dtype=float).reshape(len(slack))
                except (LookupError, TypeError, ValueError, OverflowError):
                    found.add("stats_wrong", [], f"{layout.STATS} has no {name} of {key}.")
                    continue
                for at in np.flatnonzero(~(np.abs(given - true[name]) <= slack)):
                    evidence = f"The {name} of {key}[{at}] is {true[name][at]:.4g}"
                    found.add(
                        "stats_wrong", [], f"{evidence}, and {layout.STATS} says {given[at]:.4g}."
                    )


def _learned(table: Columns) -> list[str]:
    return [key for key in table if key.startswith(("observation", "action"))]
