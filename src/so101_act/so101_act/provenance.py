"""LeRobot's checkpoints store no units, rate, task or start pose. Their training data tell."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from so101_act.metadata import PolicyMetadata
from so101_act.tensors import Tensors
from so101_core.errors import BadInputError
from so101_core.hub import recorded_by_lerobot
from so101_core.json_file import read_json
from so101_data import layout
from so101_data.reader import Dataset

_SAMPLED = 20  # episodes whose first states give the start pose; bounds the reading
_MOST_TASKS = 100  # that are kept; a policy with more is told its task anyway


def with_training_data(known: PolicyMetadata, folder: Path, statistics: Tensors) -> PolicyMetadata:
    """Unchanged, unless that dataset is on this computer and still has the same statistics."""
    with suppress(BadInputError, LookupError, TypeError, ValueError):
        named = read_json(folder / "train_config.json", "a training run's settings", "")["dataset"]
        root = Path(named["root"]) if named["root"] else recorded_by_lerobot(named["repo_id"])
        dataset = Dataset(root.absolute())
        mean = dataset.folder.json(layout.STATS)[layout.STATE]["mean"]
        if dataset.episodes and np.allclose(mean, statistics[f"{layout.STATE}.mean"], atol=1e-3):
            return PolicyMetadata.model_validate(known.model_dump() | _told_by(dataset))
    return known


def _told_by(dataset: Dataset) -> dict[str, object]:
    some = dataset.episodes[:: 1 + len(dataset.episodes) // _SAMPLED]
    firsts = [dataset.table(episode)[layout.STATE][0] for episode in some]
    told: dict[str, object] = {
        "fps": dataset.info.fps,
        "joints": dataset.info.features[layout.STATE].labels,
        "start": np.median(firsts, axis=0).tolist(),
        "tasks": list(dataset.tasks.values())[:_MOST_TASKS],
    }
    if dataset.spec is not None:
        told |= {"units": dataset.spec.units, "calibration": dataset.spec.calibration}
    return told
