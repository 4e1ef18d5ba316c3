"""`align --port` and `pick --port` as an owner runs them, on the twin's serial port and cameras.

./so101 exec python benchmarks/port.py [--rigs N] [--first-rig N]

All of it runs against the wall clock, so the computer should be idle.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

SO101 = sys.executable, "-m", "so101_bringup.cli"


def one_rig(rig: int, folder: Path) -> list[dict[str, Any]]:
    """The results of align, of pick, and of the twin."""
    link, cameras = folder / "arm", folder / "cameras"
    environment = os.environ | {"XDG_DATA_HOME": str(folder)}
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "env": environment}
    twin = f"twin --json --profile homemade --seed {10 * rig} --link {link} --cameras {cameras}"
    with subprocess.Popen([*SO101, *twin.split()], **quiet) as server:
        try:
            while not link.exists() and server.poll() is None:
                time.sleep(0.1)
            options = f"--json --port {link} --config {cameras / 'twin.yaml'}".split()
            outputs = [
                subprocess.run([*SO101, command, *options], check=False, **quiet).stdout
                for command in ("align", "pick")
            ]
        finally:
            server.terminate()
        return [json.loads(text) for text in (*outputs, server.communicate()[0])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rigs", type=int, default=4)
    parser.add_argument("--first-rig", type=int, default=4000)
    given = parser.parse_args()
    print("| Rig | Aligned | Longest gap | Picked | Longest gap | True error | Hardest hit |")
    print("|---|---|---|---|---|---|---|")
    for rig in range(given.first_rig, given.first_rig + given.rigs):
        with tempfile.TemporaryDirectory() as folder:
            align, pick, twin = one_rig(rig, Path(folder))
        cells = (
            rig,
            f"in {align['arm_time_s']:.0f} s" if align.get("accepted") else "no",
            f"{align.get('longest_gap_ms')} ms",
            f"in {pick['duration_s']:.1f} s" if pick["code"] == "success" else pick["code"],
            f"{pick.get('longest_gap_ms')} ms",
            f"{twin['judge']['error_mm']:.1f} mm",
            f"{twin['judge']['peak_force_n']:.1f} N",
        )
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
