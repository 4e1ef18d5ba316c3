"""Messages between so101 and LeRobot's environment: JSON and arrays, and never a pickle.

lerobot_plugin ships this same file, so it imports nothing of so101.
"""

import json
import socket
import subprocess
import sys
from collections.abc import Mapping
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

VERSION = 1  # of what the messages mean; both ends must have the same
LARGEST = 256 * 2**20  # bytes of one message; dozens of full-HD pictures
_FIELDS = "json"

Arrays = dict[str, NDArray[Any]]


def handing_over(end: socket.socket) -> dict[str, Any]:
    """Popen's arguments for a child that inherits this socket, and does not hear Ctrl-C."""
    if sys.platform == "win32":
        end.set_inheritable(True)
        inherited = subprocess.STARTUPINFO(lpAttributeList={"handle_list": [end.fileno()]})
        return {"startupinfo": inherited, "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"pass_fds": [end.fileno()], "start_new_session": True}


def send(
    link: Connection, fields: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]] | None = None
) -> None:
    text = json.dumps({**fields, "version": VERSION}).encode()
    whole = {name: np.ascontiguousarray(array) for name, array in (arrays or {}).items()}
    link.send_bytes(safetensors.numpy.save(whole | {_FIELDS: np.frombuffer(text, np.uint8)}))


def receive(link: Connection) -> tuple[dict[str, Any], Arrays]:
    """Raises ConnectionError if the other end has gone, or sends anything else."""
    try:
        arrays = safetensors.numpy.load(link.recv_bytes(LARGEST))
        fields = json.loads(arrays.pop(_FIELDS).tobytes())
        version = fields["version"]
    except (EOFError, OSError):
        raise ConnectionError("the other end has gone") from None
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError, RecursionError):
        raise ConnectionError("the other end does not speak so101's protocol") from None
    if version != VERSION:
        raise ConnectionError("so101 and its LeRobot plugin are of different versions")
    return fields, arrays
