"""`so101 twin` as a process, for tests that need a serial port."""

import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(port, *options):
    command = [sys.executable, "-m", "so101_bringup.cli", "twin", "--link", str(port), *options]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as twin:
        try:
            assert any("Serving the bus" in line for line in twin.stdout)
            yield port
        finally:
            twin.terminate()
