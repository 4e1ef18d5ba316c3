"""A folder as the page finds it after a day's work."""

import shutil
from pathlib import Path

from so101.learning.folder import LearningFolder, LearningProgress, Round
from so101.learning.recipe import Recipe
from so101_act import shipped

DATASET = Path(__file__).parents[2] / "so101_bringup/test/released/0.1.0/dataset"


def furnish(folder):
    """With the dataset datasets/cube, and the run runs/first, which has done one of two rounds."""
    shutil.copytree(DATASET, folder / "datasets/cube")
    run = LearningFolder(folder / "runs/first")
    run.run(1).mkdir(parents=True)
    done = Round(minutes=31, trials=30, unaided=25, within_10mm=21, corrections=4, takeovers={})
    run.save(LearningProgress(recipe=Recipe(), seconds=1900, rounds=[done]))
    rows = [f"{step},{step * 5},{0.1 + 4 / step},0," for step in range(5, 100, 5)]
    (run.run(1) / "losses.csv").write_text("\n".join(["step,seconds,l1,kl,validation_l1", *rows]))
    run.policy.symlink_to(shipped.FOLDER)
    return folder
