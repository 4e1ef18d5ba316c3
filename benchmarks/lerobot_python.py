"""Runs things in LeRobot's own environment, offline, for the dataset benchmarks."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

HELP = "the Python of an environment with lerobot[dataset]==0.6.1 and accelerate"


def run(python: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    ours = ("PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH")
    with tempfile.TemporaryDirectory() as cache:
        variables = {name: value for name, value in os.environ.items() if name not in ours}
        variables |= {"HF_HOME": cache, "HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}
        try:
            done = subprocess.run(
                [python, *arguments], env=variables, capture_output=True, text=True, check=False
            )
        except OSError as error:
            raise SystemExit(f"{python}: {error.strerror}. Name {HELP}.") from None
    if done.returncode:
        raise SystemExit(f"LeRobot failed:\n{done.stderr[-3000:]}")
    return done


def ask(python: Path, job: str, **arguments: object) -> Any:
    """One of the jobs in lerobot_side.py."""
    script = str(Path(__file__).with_name("lerobot_side.py"))
    done = run(python, script, job, json.dumps(arguments, default=str))
    return json.loads(done.stdout.splitlines()[-1])
