"""examples/sort_by_colour.py, unchanged, on 15 `homemade` tables of 15 rigs.

./so101 exec python benchmarks/sorting.py [FIRST_SEED] [TABLES]
"""

import runpy
import shutil
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from unittest.mock import patch

import so101
from so101.robot import Robot
from so101.session.twin import twin_fits
from so101.target import Target
from so101_core.errors import So101Error
from so101_eval.alignments import fits_for
from so101_eval.episode import Setup
from so101_sim.judge import Verdict

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "sort_by_colour.py"
ROLLING = 5.0  # s in which a ball comes to rest in its bowl


def sort(seed: int) -> tuple[Verdict, str]:
    """The judge's verdict as the script ends, and the error that ended it."""
    verdicts, trouble = [], ""

    class Judged(Robot):
        def __exit__(self, *exception: object) -> None:
            self._session.twin.advance(0 if exception[0] else ROLLING)
            verdicts.append(self._session.twin.verdict())
            self.close()

    aligned = fits_for(Setup("homemade", align=True), seed)
    shutil.copytree(aligned, twin_fits("homemade", seed, None), dirs_exist_ok=True)
    robot = Judged(Target(sim=True, profile="homemade", scene="sorting", seed=seed))
    try:
        with patch.object(so101, "connect", return_value=robot), redirect_stdout(StringIO()):
            runpy.run_path(str(EXAMPLE))
    except So101Error as error:
        trouble = str(error)
    return verdicts[0], trouble


def main(first: int = 140009, tables: int = 15) -> None:
    right = 0
    for seed in range(first, first + 10 * tables, 10):
        verdict, trouble = sort(seed)
        right += verdict.placed and not trouble
        outcome = "right" if verdict.placed else f"wrong, {verdict.others_moved} bowls moved"
        print(f"{seed}: {outcome}, hardest hit {verdict.peak_force_n:.1f} N. {trouble}", flush=True)
    print(f"{right} of {tables} tables are wholly right.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
