"""What a run of `learn` or `train` has on disk so far: its policy and its curves."""

import csv
import math
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from so101_act.checkpoint import find_checkpoint
from so101_core.errors import BadInputError, So101Error
from so101_core.json_file import load_versioned
from so101_data.folder import Folder
from so101_data.metadata import read_info

if TYPE_CHECKING:
    from so101.learning.folder import LearningProgress

_MOST_POINTS = 200  # of each round's losses


def policy_of(run: Path) -> Path | None:
    for folder in filter(Path.is_dir, (run / "policy", run)):
        with suppress(BadInputError):
            return find_checkpoint(folder)
    return None


def progress_of(run: Path) -> "LearningProgress | None":
    """None for a run that `learn` did not make."""
    if not (path := run / "learning.json").is_file():
        return None
    from so101.learning.folder import FORMAT, VERSION, LearningProgress

    return load_versioned(path, LearningProgress, FORMAT, VERSION, "a run", "Restore the file.")


def summary(name: str, run: Path) -> dict[str, Any]:
    return {
        "name": name,
        "has_policy": policy_of(run) is not None,
        "learned": (run / "learning.json").is_file(),
    }


def curves(run: Path) -> dict[str, Any]:
    if (progress := progress_of(run)) is None:
        raise BadInputError(f"{run.name} is no run of 'so101 learn'.", "Choose one from the list.")
    from so101.learning.folder import LearningFolder

    recipe, folder, demonstrations = progress.recipe, LearningFolder(run), 0
    for dataset in folder.datasets(1, recipe.jobs):
        with suppress(So101Error):
            demonstrations += read_info(Folder(dataset)).total_episodes
    return progress.model_dump() | {
        "task": recipe.task,
        "demonstrations": demonstrations,
        "has_policy": policy_of(run) is not None,
        "losses": [_losses(folder.run(number + 1)) for number in range(recipe.rounds)],
    }


def _losses(training: Path) -> list[tuple[float, float]]:
    """Minutes of training, and the L1 error then."""
    try:
        with (training / "losses.csv").open() as file:
            rows = [(float(row["seconds"]) / 60, float(row["l1"])) for row in csv.DictReader(file)]
    except (OSError, ValueError, KeyError, TypeError, csv.Error):
        return []
    rows = [row for row in rows if all(map(math.isfinite, row))]
    return rows[:: math.ceil(max(len(rows), 1) / _MOST_POINTS)]
