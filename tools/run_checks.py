"""Usage: ./so101 test [--all] [--json] [--lanes N] [PYTEST_ARGUMENT ...]

Runs ruff check, ruff format --check, mypy, lint-imports and pytest on the whole workspace, each
even if an earlier one fails. With arguments it runs only pytest, in the current folder.

  --all       include the tests marked slow, which a run without arguments leaves out
  --json      print one JSON object with each step's result; all else goes to standard error
  --lanes N   share the tests among N processes (default: 2 without arguments, given two cores)
  -h, --help  show this text (for pytest's: ./so101 exec pytest --help)

Exit status: 0 if every step passed, 1 if one failed, 2 if pytest refused the arguments.

Examples:
  ./so101 test
  ./so101 test src/so101_core -k kinematics
  ./so101 test -m "not ros"
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TextIO

ROOT = Path(__file__).resolve().parent.parent
STEPS = {
    "ruff check": [],
    "ruff format": ["--check"],
    "mypy": [],
    "lint-imports": ["--no-logo"],
    "pytest": ["-m", "not slow"],
}
PYTEST_USAGE_ERROR = 4
INTERRUPTED = 130
MOST_LANES = 8


@dataclass(frozen=True)
class Result:
    name: str
    passed: bool
    exit_status: int
    duration_s: float


def run(step: str, arguments: list[str], cwd: Path, out: TextIO, lanes: int = 1) -> Result:
    print(f"== {step}", file=out, flush=True)
    start = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="so101-") as claims:
        commands = [[*step.split(), *arguments]]
        if step == "pytest" and lanes > 1:
            lane = sys.executable, str(ROOT / "tools/lane.py"), claims
            commands = [[*lane, str(index), *arguments] for index in range(lanes)]
        status = side_by_side(commands, cwd, out)
    return Result(step, status == 0, status, round(time.monotonic() - start, 2))


def side_by_side(commands: list[list[str]], cwd: Path, out: TextIO) -> int:
    """The first failure's status, or 0. All output but the first command's is shown at the end."""
    with ExitStack() as stack:
        logs = [
            stack.enter_context(tempfile.TemporaryFile("w+", errors="replace"))
            for _ in commands[1:]
        ]
        processes = [
            subprocess.Popen(command, cwd=cwd, stdout=log)
            for command, log in zip(commands, [out, *logs], strict=True)
        ]
        try:
            statuses = [process.wait() for process in processes]
        finally:
            # Ctrl-C reached them too. Tests need time to end the processes they started.
            for process in processes:
                process.wait()
            for log in logs:
                log.seek(0)
                shutil.copyfileobj(log, out)
    return next(filter(None, statuses), 0)


def take_lanes(arguments: list[str]) -> int | None:
    """Removes the option from the arguments. None if its value is bad."""
    if "--lanes" not in arguments:
        return 1 if arguments else min(2, len(os.sched_getaffinity(0)))
    at = arguments.index("--lanes")
    value = "".join(arguments[at + 1 : at + 2])
    del arguments[at : at + 2]
    return int(value) if value in map(str, range(1, MOST_LANES + 1)) else None


def main(arguments: list[str]) -> int:
    if {"-h", "--help"} & set(arguments):
        print(__doc__, end="")
        return 0
    as_json = "--json" in arguments
    for_pytest = [argument for argument in arguments if argument not in ("--json", "--all")]
    out = sys.stderr if as_json else sys.stdout
    if (lanes := take_lanes(for_pytest)) is None:
        print(f"so101 test: --lanes takes a number from 1 to {MOST_LANES}.", file=sys.stderr)
        return 2

    if for_pytest:
        results = [run("pytest", for_pytest, Path.cwd(), out, lanes)]
    else:
        steps = {**STEPS, "pytest": []} if "--all" in arguments else STEPS
        results = [run(step, options, ROOT, out, lanes) for step, options in steps.items()]

    print(file=out)
    for result in results:
        verdict = "passed" if result.passed else "FAILED"
        print(f"{verdict}  {result.name:<14}{result.duration_s:7.1f} s", file=out)
    passed = all(result.passed for result in results)
    if as_json:
        print(json.dumps({"passed": passed, "steps": [asdict(result) for result in results]}))
    if for_pytest and results[0].exit_status == PYTEST_USAGE_ERROR:
        return 2
    return 0 if passed else 1


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
