"""Usage: ./so101 test [--json] [PYTEST_ARGUMENT ...]

Runs ruff check, ruff format --check, mypy, lint-imports and pytest on the whole workspace, each
even if an earlier one fails. With arguments it runs only pytest, in the current folder.

  --json      print one JSON object with each step's result; all else goes to standard error
  -h, --help  show this text (for pytest's: ./so101 exec pytest --help)

Exit status: 0 if every step passed, 1 if one failed, 2 if pytest refused the arguments.

Examples:
  ./so101 test
  ./so101 test src/so101_core -k kinematics
  ./so101 test -m "not ros"
"""

import json
import subprocess
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TextIO

ROOT = Path(__file__).resolve().parent.parent
STEPS = {
    "ruff check": [],
    "ruff format": ["--check"],
    "mypy": [],
    "lint-imports": ["--no-logo"],
    "pytest": [],
}
PYTEST_USAGE_ERROR = 4
INTERRUPTED = 130


@dataclass(frozen=True)
class Result:
    name: str
    passed: bool
    exit_status: int
    duration_s: float


def run(step: str, arguments: list[str], cwd: Path, out: TextIO) -> Result:
    print(f"== {step}", file=out, flush=True)
    start = time.monotonic()
    command = [*step.split(), *arguments]
    with subprocess.Popen(command, cwd=cwd, stdout=out) as process:
        try:
            status = process.wait()
        except KeyboardInterrupt:
            # Ctrl-C reached the step too. Tests need time to end the processes they started.
            process.wait()
            raise
    return Result(step, status == 0, status, round(time.monotonic() - start, 2))


def main(arguments: list[str]) -> int:
    if {"-h", "--help"} & set(arguments):
        print(__doc__, end="")
        return 0
    as_json = "--json" in arguments
    for_pytest = [argument for argument in arguments if argument != "--json"]
    out = sys.stderr if as_json else sys.stdout

    if for_pytest:
        results = [run("pytest", for_pytest, Path.cwd(), out)]
    else:
        results = [run(step, options, ROOT, out) for step, options in STEPS.items()]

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
