"""What needs no ROS 2 must not come to need what Windows lacks."""

import subprocess
import sys
from pathlib import Path

TOOL = Path(__file__).resolve().parents[1] / "check_platforms.py"


def test_every_module_that_needs_no_ros_imports_without_what_windows_lacks():
    done = subprocess.run(
        [sys.executable, TOOL, "hidden"], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
