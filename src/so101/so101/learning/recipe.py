"""What a learning run is asked to be, and how its budgets are shared among its rounds."""

from pydantic import BaseModel, Field

from so101_recorder.plan import task_for

SIZE = 160, 120  # pixels; all that the compact policy looks at
FPS = 15  # Hz; likewise
_FIRST_TRAINING = 0.35  # of the minutes; later rounds begin with its weights
_LAST_TRIALS = 20  # no round follows to learn from them, so they only tell the rate


class Recipe(BaseModel, frozen=True, allow_inf_nan=False):
    """All that must stay the same for a run to resume."""

    what: str = ""
    where: str = ""
    """Words for a thing without tags and its destination. Empty for the cube and the plate."""
    episodes: int = Field(250, ge=2, le=100_000)
    """Demonstrations and trials together."""
    demonstrations: int = Field(200, ge=1, le=100_000)
    minutes: float = Field(24.0, gt=0, le=100_000)
    """Of training, in all."""
    rounds: int = Field(2, ge=1, le=50)
    rest_every: int = Field(2, ge=0, le=100_000)
    jobs: int = Field(1, ge=1, le=64)
    """Twins that record side by side, each in datasets of its own."""
    arm: str = ""
    """Says which: a calibration, or a twin's rig and seed."""

    @property
    def task(self) -> str:
        return task_for(self.what, self.where)

    def seconds_in(self, round_: int) -> float:
        """Of training. Rounds count from 1."""
        later = (1 - _FIRST_TRAINING) / max(self.rounds - 1, 1)
        share = 1.0 if self.rounds == 1 else _FIRST_TRAINING if round_ == 1 else later
        return 60 * self.minutes * share

    def episodes_in(self, round_: int) -> int:
        """Round 0 has the demonstrations, and each later one its trials."""
        if round_ == 0:
            return self.demonstrations
        trials = self.episodes - self.demonstrations
        last = min(_LAST_TRIALS, trials // self.rounds) if self.rounds > 1 else trials
        return (
            last if round_ == self.rounds else share_of(trials - last, round_ - 1, self.rounds - 1)
        )


def share_of(total: int, index: int, parts: int) -> int:
    """Whole numbers that add up to the total."""
    return (total + parts - 1 - index) // parts
