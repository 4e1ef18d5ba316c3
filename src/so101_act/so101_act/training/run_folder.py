"""A training run on disk. A step's folder appears whole, or not at all."""

import shutil
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from pydantic import BaseModel

from so101_act.checkpoint import AVERAGE, MODEL, STEPS, Checkpoint, save_checkpoint, saved_steps
from so101_act.tensors import Tensors, read_tensors, write_tensors
from so101_core.errors import BadInputError
from so101_core.files import flush_to_disk, replacing, write_whole
from so101_core.json_file import load_versioned, save_versioned
from so101_core.results import Results

FORMAT, VERSION = "so101-training", 1
_STATE, _PROGRESS, _MOMENTS = "training_state", "progress.json", "moments.safetensors"
_MOST_BYTES = 16 * 2**20  # far more than the progress file of any run holds


class Point(BaseModel):
    """The training losses are means since the point before."""

    step: int
    seconds: float
    l1: float
    kl: float
    validation_l1: float | None


class TrainingProgress(BaseModel):
    recipe: dict[str, Any]
    """What must stay the same for a run to resume."""
    step: int = 0
    seconds: float = 0.0
    points: list[Point] = []
    interrupted: list[int] = []
    """The steps that were saved for that reason alone."""


class RunFolder:
    def __init__(self, root: Path) -> None:
        self.root = root

    def last(self) -> Path | None:
        return next(reversed(saved_steps(self.root).values()), None)

    def progress(self, recipe: dict[str, Any]) -> TrainingProgress:
        """Raises BadInputError if the folder holds another run."""
        if (last := self.last()) is None:
            Results((str(AVERAGE), "losses.csv", "losses.png")).require_room(self.root)
            return TrainingProgress(recipe=recipe)
        remedy = "Give --out another folder."
        if not (path := last / _STATE / _PROGRESS).exists():
            raise BadInputError(f"{last} has no state that so101 can resume from.", remedy)
        found = load_versioned(
            path, TrainingProgress, FORMAT, VERSION, "a run", remedy, _MOST_BYTES
        )
        for key, value in recipe.items():
            if found.recipe.get(key) != value:
                raise BadInputError(
                    f"{self.root} holds a run whose {key} is {found.recipe.get(key)}, and this "
                    f"one's is {value}.",
                    remedy,
                )
        return found

    def moments(self, step_folder: Path) -> Tensors:
        return read_tensors(step_folder / _STATE / _MOMENTS)

    def save(self, checkpoint: Checkpoint, moments: Tensors, progress: TrainingProgress) -> None:
        """Earlier steps keep their weights, and lose what only resuming needs."""
        earlier, draft = saved_steps(self.root), self._draft()
        save_checkpoint(checkpoint, draft / MODEL)
        (draft / _STATE).mkdir()
        write_tensors(moments, draft / _STATE / _MOMENTS)
        save_versioned(draft / _STATE / _PROGRESS, progress, FORMAT, VERSION)
        self._publish(draft, self.root / STEPS / f"{progress.step:06d}")
        for folder in earlier.values():
            shutil.rmtree(folder / _STATE, ignore_errors=True)
        self.draw(progress.points)

    def save_average(self, checkpoint: Checkpoint) -> None:
        save_checkpoint(checkpoint, draft := self._draft())
        self._publish(draft, self.root / AVERAGE)

    def _draft(self) -> Path:
        shutil.rmtree(draft := self.root / STEPS / ".draft", ignore_errors=True)
        return draft

    def _publish(self, draft: Path, folder: Path) -> None:
        """Whatever is new outdates the average."""
        for path in filter(Path.is_file, draft.rglob("*")):
            flush_to_disk(path)
        shutil.rmtree(self.root / AVERAGE, ignore_errors=True)
        draft.rename(folder)

    def draw(self, points: list[Point]) -> None:
        rows = [Point.model_fields, *(point.model_dump().values() for point in points)]
        lines = (",".join("" if cell is None else str(cell) for cell in row) for row in rows)
        write_whole(self.root / "losses.csv", "\n".join(lines) + "\n")
        figure = Figure(figsize=(9, 3.5), layout="constrained")
        errors, divergence = figure.subplots(1, 2)
        steps = [point.step for point in points]
        errors.semilogy(steps, [point.l1 for point in points], ".-", label="training")
        errors.semilogy(steps, [p.validation_l1 for p in points], ".-", label="episodes held out")
        errors.set(xlabel="step", ylabel="L1, in deviations of the action")
        errors.legend()
        divergence.semilogy(steps, [max(point.kl, 1e-9) for point in points], ".-")
        divergence.set(xlabel="step", ylabel="KL")
        with replacing(self.root / "losses.png") as draft:
            figure.savefig(draft, dpi=100)
