"""For a benchmark that runs beside another checkout, in this one's environment."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parents[2]


def parse_checkouts(parser: argparse.ArgumentParser) -> tuple[argparse.Namespace, dict[str, Path]]:
    """Adds the argument that names the other. Returns the options, and the checkouts by label."""
    parser.add_argument("other", type=Path, nargs="?", help="the root of another checkout")
    parser.add_argument("--rounds", type=int, default=1)
    given, checkouts = parser.parse_args(), {"This checkout": HERE}
    if given.other is not None:
        if not any(given.other.glob("src/*/setup.py")):
            parser.error(f"{given.other} is no checkout of so101")
        checkouts["The other"] = given.other.resolve()
    return given, checkouts


def command_in(checkout: Path, *arguments: str) -> dict[str, Any]:
    """Keyword arguments for subprocess, to run that checkout's `so101`."""
    sources = [str(setup.parent) for setup in sorted(checkout.glob("src/*/setup.py"))]
    path = os.pathsep.join([*sources, os.environ.get("PYTHONPATH", "")])
    return {
        "args": [sys.executable, "-m", "so101_bringup.cli", *arguments],
        "cwd": checkout,
        "env": os.environ | {"PYTHONPATH": path},
    }
