"""Asks for each thing by name in 27 real photographs of an SO-101's table.

./so101 exec python benchmarks/photographs.py ../shared/data/photos/objects

The boxes in harness/photograph_labels.json are model-labelled: a language model named each thing
and gave a point in it, and SAM 2.1 outlined what lay there.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from so101_core.config import load_config
from so101_perception.capture.image_files import read_picture
from so101_perception.things.namer import namer_for
from so101_perception.things.photograph import matching, things_in
from so101_perception.things.words import describe

LABELS = Path(__file__).with_name("harness") / "photograph_labels.json"
NAMES = ("purple cylinder", "orange cube", "blue block", "black wedge")
FOUND = 0.5  # intersection over union, of the first answer's box and the label's


class Answer(NamedTuple):
    photograph: str
    name: str
    present: bool
    overlaps: list[float]
    """Of each thing that is offered for that name, best first."""

    @property
    def found(self) -> bool:
        return bool(self.overlaps) and self.overlaps[0] >= FOUND


def overlap(first: Sequence[int], second: Sequence[int]) -> float:
    boxes = np.array([first, second])
    both = np.prod((boxes[:, 2:].min(axis=0) - boxes[:, :2].max(axis=0)).clip(0))
    return float(both / (np.prod(boxes[:, 2:] - boxes[:, :2], axis=1).sum() - both))


def answers(folder: Path) -> Iterator[Answer]:
    namer = namer_for(load_config())
    for photograph, labels in json.loads(LABELS.read_text()).items():
        things = things_in(read_picture(folder / f"{photograph}.jpg", upright=True))
        for name in NAMES:
            truth = labels.get(name, (0, 0, 1, 1))
            offered = matching(describe(name), things, namer)
            yield Answer(photograph, name, name in labels, [overlap(t.box, truth) for t in offered])


def main(folder: str) -> None:
    every = list(answers(Path(folder)))
    present, absent = ([a for a in every if a.present is there] for there in (True, False))
    print(f"Found: {sum(a.found for a in present)} of {len(present)}.")
    print(f"Absent, and nothing offered: {sum(not a.overlaps for a in absent)} of {len(absent)}.")
    wrong = sum(o < FOUND for a in every if a.name == "orange cube" for o in a.overlaps)
    print(f"Other things offered as the orange cube: {wrong}.")
    for answer in every:
        if not (answer.found if answer.present else not answer.overlaps):
            print(f"  {answer.photograph}, {answer.name}: {np.round(answer.overlaps, 2)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
