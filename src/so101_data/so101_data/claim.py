"""Whether we may write in a folder. Nothing here changes what is in it."""

from pathlib import Path

from so101_core.errors import BadInputError
from so101_core.shell import quoted
from so101_data import layout, notes, tables
from so101_data.folder import Folder
from so101_data.journal import DRAFT, FileJournal
from so101_data.metadata import Info
from so101_data.reader import Dataset
from so101_data.spec import Spec


def is_unused(root: Path) -> bool:
    return {path.name for path in root.iterdir()} <= {DRAFT, "lost+found"}


def earlier_work(root: Path, spec: Spec) -> Dataset | None:
    """The dataset to go on with; None if its first files have yet to move into place."""
    folder, pending = Folder(root), FileJournal(root).pending()
    if layout.SPEC not in pending and not folder.has(layout.SPEC):
        raise BadInputError(
            f"{root} holds files that so101 did not record.", "Name a new or empty folder."
        )
    recorded = notes.load_spec(pending.get(layout.SPEC) or folder.file(layout.SPEC))
    cameras = {name: tuple(size) for name, size in spec.cameras.items()}
    for what, old, new in (
        ("cameras", recorded.cameras, cameras),
        ("rate", recorded.fps, spec.fps),
        ("units", recorded.units, spec.units),
        ("calibration", recorded.calibration, spec.calibration),
    ):
        if old != new:
            raise BadInputError(
                f"{root} was recorded with {what} {old}, not {new}.",
                "Go back to that, or name a new folder.",
            )
    if layout.INFO in pending and not folder.has(layout.INFO):
        return None
    dataset = Dataset(root)
    count, frames = len(dataset.episodes), sum(episode.length for episode in dataset.episodes)
    expected = tables.info(spec, count, frames, dataset.info.total_tasks)
    if dataset.info != Info.model_validate(expected):
        raise changed(root, f"{layout.INFO} is not as we left it")
    if not pending and folder.has(layout.own_file(layout.DATA_PATH, count)):
        raise changed(root, "it has a table that is not listed")
    return dataset


def changed(root: Path, sign: str) -> BadInputError:
    return BadInputError(
        f"{root} was changed after so101 recorded it: {sign}.",
        f"See 'so101 dataset check {quoted(root)}', and record in a new folder.",
    )
