"""Runs things in LeRobot's own environment."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

HELP = "the Python of an environment with LeRobot and lerobot_plugin; see docs/lerobot.md"


def run(python: Path, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
    ours = ("PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH")
    with tempfile.TemporaryDirectory() as cache:
        variables = {name: value for name, value in os.environ.items() if name not in ours}
        variables |= {"HF_LEROBOT_HOME": cache, "HF_DATASETS_CACHE": cache}
        variables["SO101_COMMAND"] = str(Path(__file__).resolve().parents[1] / "so101")
        command = [python, *map(str, arguments)]
        try:
            done = subprocess.run(
                command, env=variables, capture_output=True, text=True, check=False
            )
        except OSError as error:
            raise SystemExit(f"{python}: {error.strerror}. Name {HELP}.") from None
    if check and done.returncode:
        raise SystemExit(f"LeRobot failed:\n{done.stderr[-3000:]}")
    return done


def command(python: Path, name: str, options: dict[str, object], check: bool = True) -> str:
    """One of LeRobot's commands, as it is installed. Returns all that it has printed."""
    arguments = (f"--{option}={value}" for option, value in options.items())
    done = run(python.with_name(f"lerobot-{name}"), *arguments, check=check)
    return done.stdout + done.stderr


def ask(python: Path, job: str, **arguments: object) -> Any:
    """One of the jobs in lerobot_side.py."""
    script = str(Path(__file__).with_name("lerobot_side.py"))
    done = run(python, script, job, json.dumps(arguments, default=str))
    return json.loads(done.stdout.splitlines()[-1])
