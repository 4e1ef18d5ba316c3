"""A second program at the driver's port, which takes no lock, as LeRobot does not."""

import errno
import os
import pty
import subprocess
import sys
import termios
from contextlib import closing

import pytest

from so101_core.errors import BusLostError
from so101_hardware.bus.link import SerialLink

BAUD = 1_000_000
# The kernel lets root through, so this becomes an ordinary user.
OPENER = """
import os, sys, serial
if not os.geteuid():
    os.setuid(65534)
try:
    serial.Serial(sys.argv[1]).close()
except serial.SerialException as error:
    sys.exit(error.errno)
"""


def opening_status(path):
    return subprocess.run([sys.executable, "-c", OPENER, path], check=False).returncode


@pytest.fixture
def terminal():
    """The device's end, and the port's path."""
    device, port = pty.openpty()
    os.fchmod(port, 0o666)
    yield device, os.ttyname(port)
    os.close(port)
    os.close(device)


def test_a_second_program_cannot_open_the_port_until_it_is_lent_or_closed(terminal):
    _, path = terminal
    with closing(SerialLink(path, BAUD)) as link:
        assert opening_status(path) == errno.EBUSY
        link.close()
        assert opening_status(path) == 0
        link.write(b"back")
        assert opening_status(path) == errno.EBUSY
    assert opening_status(path) == 0


@pytest.mark.skipif(os.geteuid() != 0, reason="only root gets past the kernel")
def test_nothing_is_sent_while_a_program_of_roots_has_the_port(terminal):
    device, path = terminal
    script = "import serial, sys; port = serial.Serial(sys.argv[1], 9600); print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with closing(SerialLink(path, BAUD)) as link:
        speeds = termios.tcgetattr(device)[4:6]
        with subprocess.Popen([sys.executable, "-c", script, path], **pipes) as other:
            other.stdout.readline()
            for _ in range(2):
                with pytest.raises(BusLostError, match=rf"opened by .* \(process {other.pid}\)"):
                    link.write(b"lost")
            other.communicate(b"\n")
        link.write(b"sent")
        assert os.read(device, 99) == b"sent"
        assert termios.tcgetattr(device)[4:6] == speeds
