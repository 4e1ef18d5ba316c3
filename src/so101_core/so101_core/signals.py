"""The signals that end a program, as this system names them."""

import signal
import sys

if sys.platform == "win32":
    HANG_UP = signal.SIGBREAK  # Ctrl-Break, or a console that is closed
else:
    HANG_UP = signal.SIGHUP

ENDINGS = (signal.SIGINT, signal.SIGTERM, HANG_UP)
