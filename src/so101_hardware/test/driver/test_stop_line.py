"""`so101 stop` finds the processes that drive an arm, on every system."""

import subprocess
import sys
import threading
from pathlib import Path

from so101_core.folders import runtime_folder
from so101_hardware.driver.stop_line import listening, stop_arms

DIES_LISTENING = """
import os
from so101_hardware.driver.stop_line import listening
with listening("COM4", print):
    os._exit(0)
"""


def test_only_the_named_arm_is_stopped():
    stopped = threading.Event()
    with listening("COM3", stopped.set):
        assert stop_arms(Path("COM4")) == []
        assert not stopped.is_set()
        assert stop_arms(Path("COM3")) == stop_arms() == ["COM3"]
        assert stopped.is_set()
    assert list(runtime_folder().iterdir()) == []


def test_what_a_killed_process_has_left_is_removed():
    subprocess.run([sys.executable, "-c", DIES_LISTENING], check=True)
    assert len(list(runtime_folder().iterdir())) == 1
    assert stop_arms() == []
    assert list(runtime_folder().iterdir()) == []
