"""A learning run on disk: its recipe, its datasets, its training runs and its curve."""

import shutil
from collections import Counter
from pathlib import Path

from matplotlib.figure import Figure
from pydantic import BaseModel

from so101.learning.recipe import Recipe
from so101_core.errors import BadInputError
from so101_core.files import replacing
from so101_core.json_file import load_versioned, save_versioned
from so101_data.layout import INFO
from so101_recorder.corrections.trials import Trial

FORMAT, TRIALS_FORMAT, VERSION = "so101-learning", "so101-trials", 1
_REMEDY = "Restore it from a copy, or give --out another folder."
_PRECISE = 0.01  # m
_MOST_BYTES = 16 * 2**20  # more than the trials of the longest run take


class Round(BaseModel):
    minutes: float
    """Since the run began, without its pauses."""
    trials: int
    unaided: int
    within_10mm: int
    corrections: int
    takeovers: dict[str, int]

    @classmethod
    def of(cls, trials: list[Trial], minutes: float) -> "Round":
        return cls(
            minutes=round(minutes, 1),
            trials=len(trials),
            unaided=sum(trial.takeover is None for trial in trials),
            within_10mm=sum(t.error is not None and t.error <= _PRECISE for t in trials),
            corrections=sum(trial.corrected for trial in trials),
            takeovers=Counter(str(trial.takeover) for trial in trials if trial.takeover),
        )

    @property
    def rate(self) -> float:
        return self.unaided / max(self.trials, 1)


class LearningProgress(BaseModel):
    recipe: Recipe
    seconds: float = 0.0
    rounds: list[Round] = []


class _TrialsFile(BaseModel):
    trials: list[Trial]


class LearningFolder:
    def __init__(self, root: Path) -> None:
        self.root, self.policy = root, root / "policy"
        self._file = root / "learning.json"

    def progress(self, recipe: Recipe) -> LearningProgress:
        """Raises BadInputError if the folder holds anything else."""
        if not self._file.exists():
            if others := [p for p in sorted(self.root.glob("*")) if not p.name.startswith(".")]:
                raise BadInputError(f"{others[0]} is in the way.", "Give --out a new folder.")
            return LearningProgress(recipe=recipe)
        found = load_versioned(self._file, LearningProgress, FORMAT, VERSION, "a run", _REMEDY)
        for key, value in recipe:
            if (earlier := getattr(found.recipe, key)) != value:
                raise BadInputError(
                    f"The run in {self.root} has {key} {earlier!r}, and this one {value!r}.",
                    "Give the same options to resume it, or give --out another folder.",
                )
        return found

    def save(self, progress: LearningProgress) -> None:
        save_versioned(self._file, progress, FORMAT, VERSION)

    def dataset(self, round_: int, job: int) -> Path:
        name = f"corrections-{round_}" if round_ else "demonstrations"
        return self.root / "data" / f"{name}-{job + 1}"

    def datasets(self, before: int, jobs: int) -> list[Path]:
        every = (self.dataset(round_, job) for round_ in range(before) for job in range(jobs))
        return [folder for folder in every if (folder / INFO).exists()]

    def run(self, round_: int) -> Path:
        return self.root / "training" / str(round_)

    def trials(self, round_: int, job: int) -> list[Trial]:
        if not (path := self._trials_file(round_, job)).exists():
            return []
        return load_versioned(
            path, _TrialsFile, TRIALS_FORMAT, VERSION, "trials", _REMEDY, _MOST_BYTES
        ).trials

    def save_trials(self, round_: int, job: int, trials: list[Trial]) -> None:
        file = _TrialsFile(trials=trials)
        save_versioned(self._trials_file(round_, job), file, TRIALS_FORMAT, VERSION)

    def publish(self, model: Path) -> None:
        """It is copied from its training run, so a copy that was cut short is made again."""
        shutil.rmtree(draft := self.root / ".policy", ignore_errors=True)
        shutil.copytree(model, draft)
        shutil.rmtree(self.policy, ignore_errors=True)
        draft.rename(self.policy)

    def draw(self, rounds: list[Round]) -> None:
        figure = Figure(figsize=(6, 3.5), layout="constrained")
        axes, minutes = figure.subplots(), [each.minutes for each in rounds]
        axes.plot(minutes, [100 * each.rate for each in rounds], "o-", label="without a takeover")
        if any(each.within_10mm for each in rounds):
            precise = [100 * each.within_10mm / max(each.trials, 1) for each in rounds]
            axes.plot(minutes, precise, "s--", label="and within 10 mm")
        for each in rounds:
            place, text = (each.minutes, 100 * each.rate), f"{each.unaided} of {each.trials}"
            axes.annotate(text, place, (0, 7), textcoords="offset points", ha="center")
        axes.set(
            xlabel="minutes", ylabel="trials, %", xlim=(0, 1.1 * minutes[-1] + 0.1), ylim=(0, 110)
        )
        axes.legend(loc="upper left")
        with replacing(self.root / "curve.png") as draft:
            figure.savefig(draft, dpi=100)

    def _trials_file(self, round_: int, job: int) -> Path:
        return self.run(round_) / f"trials-{job + 1}.json"
