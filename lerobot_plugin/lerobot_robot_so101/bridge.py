"""Starts `so101 bridge`, and asks it things.

The driver then runs in so101's own process and environment. It keeps its rate whatever LeRobot
computes, and the arm holds if LeRobot is killed.
"""

import os
import shutil
import socket
import subprocess
from collections.abc import Sequence
from multiprocessing.connection import Connection
from typing import Any

from lerobot_robot_so101.messages import Arrays, handing_over, receive, send

COMMAND_VARIABLE = "SO101_COMMAND"
_LEROBOTS_OWN = ("PYTHONPATH", "PYTHONHOME", "VIRTUAL_ENV")


class BridgeError(RuntimeError):
    """so101 has refused or stopped. The message names the cause and the remedy."""


class Bridge:
    def __init__(self, options: Sequence[str]) -> None:
        named = os.path.expanduser(os.environ.get(COMMAND_VARIABLE) or "so101")  # noqa: PTH111
        if (command := shutil.which(named)) is None:
            raise BridgeError(
                f"There is no command {named!r}. Set {COMMAND_VARIABLE} to the file so101 in "
                "so101's checkout."
            )
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [command, "bridge", f"--socket={theirs.fileno()}", *options],
                env={name: v for name, v in os.environ.items() if name not in _LEROBOTS_OWN},
                stdin=subprocess.DEVNULL,
                **handing_over(theirs),  # Ctrl-C is for LeRobot, which then disconnects.
            )
        self._link, self._unanswered = Connection(ours.detach()), 0

    def ask(self, what: str, **fields: Any) -> tuple[dict[str, Any], Arrays]:
        try:
            while self._unanswered:  # since Ctrl-C
                receive(self._link)
                self._unanswered -= 1
            send(self._link, {"do": what, **fields})
            self._unanswered += 1
            answer, arrays = receive(self._link)
        except OSError:
            self.close()
            raise BridgeError("so101 has ended, for the reason that it has printed.") from None
        self._unanswered -= 1
        if "error" in answer:
            self.close()
            raise BridgeError(answer["error"])
        return answer, arrays

    @property
    def is_open(self) -> bool:
        return not self._link.closed

    def close(self) -> None:
        self._link.close()
        self._process.wait()
