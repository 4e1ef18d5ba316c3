"""How often the doctor's first finding is right, on twins with seeded faults, and on healthy ones.

./so101 exec python benchmarks/doctor.py --cases 200 --healthy 100 --seed 82000
"""

import argparse
import os
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import numpy as np

from harness.doctor_trial import POSTURES, Trial, run_trial
from so101_bringup.commands.output import progress
from so101_core.config import load_config
from so101_core.joints import JOINTS
from so101_sim.faults.fault_names import FAULT_KINDS
from so101_sim.world.profiles import PROFILES

KINDS = [name for name, kind in FAULT_KINDS.items() if kind.code]
TWO_FAULTS = 0.25
# These change the servos' registers, so with the arm's file in hand they are a mismatch too.
REWRITTEN = {"inverted", "mirrored", "range_too_wide"}


def draw(seed: int, healthy: bool) -> Trial:
    rng = np.random.default_rng([9, seed])
    names = [] if healthy else [KINDS[seed % len(KINDS)]]
    if names and rng.random() < TWO_FAULTS:
        names.append(str(rng.choice([name for name in KINDS if name != names[0]])))
    faults, taken = [], set()
    for name in names:
        if not FAULT_KINDS[name].joints:
            faults.append(name)
        elif free := [joint for joint in FAULT_KINDS[name].joints if joint not in taken]:
            joint = int(rng.choice(free))
            taken.add(joint)
            faults.append(f"{name}:{JOINTS[joint]}")
    return Trial(
        faults + ["echo"] * (rng.random() < 0.15),
        "homemade" if healthy else str(rng.choice(list(PROFILES))),
        seed,
        str(rng.choice(POSTURES)),
        operator=not healthy or rng.random() < 0.5,
        camera=rng.random() < 0.5,
        file=rng.random() < 0.5 and not REWRITTEN & set(names),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=200)
    parser.add_argument("--healthy", type=int, default=100)
    parser.add_argument("--seed", type=int, default=82000)
    parser.add_argument("--jobs", type=int, default=2)
    options, config = parser.parse_args(), load_config()
    total = options.cases + options.healthy
    trials = [draw(options.seed + n, healthy=n >= options.cases) for n in range(total)]
    table: dict[str, Counter[str]] = defaultdict(Counter)
    right: Counter[str] = Counter()
    longest, harmed = 0.0, 0
    with progress("cases", total) as advance, ProcessPoolExecutor(options.jobs) as pool:
        outcomes = pool.map(partial(run_trial, config=config), trials)
        for trial, outcome in zip(trials, outcomes, strict=True):
            found = next((f.code for f in outcome.diagnosis.findings), "healthy")
            codes = [str(code) for code, _ in trial.answers()] or ["healthy"]
            ok = trial.is_right(outcome.diagnosis)
            truth = found if found in codes else codes[0]
            table[truth][found if ok or found != truth else "another joint"] += 1
            group = ("healthy", "one fault", "two faults")[len(set(trial.faults) - {"echo"})]
            right[group] += ok
            right[f"of {group}"] += 1
            harmed += outcome.tripped
            if not outcome.asked or outcome.asked == ("jaws_shut",):
                longest = max(longest, outcome.seconds)
            if not ok or outcome.tripped:
                print(trial, outcome, sep="\n  ", flush=True)
            advance()

    print("| Cause | Cases | Named rightly | Named instead |\n|---|---|---|---|")
    for truth, row in sorted(table.items()):
        others = ", ".join(f"{n} {found}" for found, n in row.items() if found != truth)
        print(f"| `{truth}` | {row.total()} | {row[truth]} | {others} |")
    for group in ("one fault", "two faults", "healthy"):
        print(f"{group}: {right[group]} of {right[f'of {group}']} right")
    print(f"longest without hands: {longest:.1f} s simulated; protection trips: {harmed}")


if __name__ == "__main__":
    main()
