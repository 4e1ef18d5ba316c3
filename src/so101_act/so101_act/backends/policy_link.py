"""The link to so101-policy-server: one that is started here, or one that is running elsewhere.

Both are named by this process's environment and never by a goal, so that no peer in the graph can
have a program started, or the cameras' pictures sent away.
"""

import atexit
import hashlib
import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from so101_act.metadata import FILE as OUR_FILE
from so101_core import messages
from so101_core.errors import BadInputError, NodeLostError, So101Error
from so101_core.messages import Arrays

ENVIRONMENT, ADDRESS = "SO101_LEROBOT", "SO101_POLICY_SERVER"
_COMMAND = "so101-policy-server"
_SCRIPTS = "Scripts" if sys.platform == "win32" else "bin"
_OURS = ("PYTHONPATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX", "LD_LIBRARY_PATH", "VIRTUAL_ENV")
_GREETING = 10.0  # s in which a running server answers, also through a tunnel
_LONGEST_CHUNK = 300.0  # s; a large policy on one slow core takes a fifth of that
_BLOCK = 2**20  # bytes that are hashed at a time

_started: dict[tuple[Path, int], "PolicyLink"] = {}
"""At most one, by its checkpoint. It stays loaded for the next run."""


class PolicyLink:
    def __init__(self, end: socket.socket, process: "subprocess.Popen[bytes] | None") -> None:
        self._end, self._link, self._process = end, Connection(end.dup().detach()), process
        self._asking = threading.Lock()
        self.device = ""
        self.is_open = True

    @property
    def is_free(self) -> bool:
        """A server that has ended has left something to read."""
        return self.is_open and not self._asking.locked() and not self._link.poll()

    def greeted(self, patience: float | None) -> dict[str, Any]:
        with self._asking:
            fields, _ = self._answer(patience)
        self.device = f"{fields.get('device')!s:.20}"
        return fields

    def ask(self, fields: Mapping[str, Any], arrays: Arrays) -> Arrays:
        with self._asking:
            with suppress(OSError):  # Waiting for the answer tells.
                messages.send(self._link, fields, arrays)
            return self._answer(_LONGEST_CHUNK)[1]

    def close(self) -> None:
        """It also ends a wait in another thread."""
        self.is_open = False
        with suppress(OSError):
            self._end.shutdown(socket.SHUT_RDWR)
        self._end.close()
        if self._process is not None:
            self._process.kill()
            self._process.wait()

    def _answer(self, patience: float | None) -> tuple[dict[str, Any], Arrays]:
        try:
            if not self._link.poll(patience):
                raise ConnectionError(f"nothing has come for {patience:.0f} s")
            fields, arrays = messages.receive(self._link)
        except OSError as error:
            self.close()
            raise NodeLostError(
                f"The policy server is lost: {error}. The arm holds.",
                "Check the link to it, and that its computer has enough memory.",
            ) from None
        if "error" in fields:
            reason = "".join(filter(str.isprintable, f"{fields['error']!s:.500}"))
            raise So101Error(
                f"LeRobot cannot run the policy. {reason}",
                "Install what this kind of policy needs there, such as lerobot[smolvla].",
            )
        return fields, arrays


def require_server(kind: str) -> None:
    if not os.environ.get(ADDRESS) and _command() is None:
        raise BadInputError(
            f"The policy's type is {kind[:40]!r}, which LeRobot must run, and {_COMMAND} is not "
            "to be found.",
            "In LeRobot's environment, pip install so101's folder lerobot_plugin. Then set "
            f"{ENVIRONMENT} to that environment's folder.",
        )


def link_to(folder: Path, say: Callable[[str], None]) -> PolicyLink:
    """To a server that has this very checkpoint."""
    key = folder.resolve(), max(path.stat().st_mtime_ns for path in folder.iterdir())
    if key in _started and _started[key].is_free:
        return _started[key]
    close_links()
    if address := os.environ.get(ADDRESS):
        link = _started[key] = _connected(address)
        _require_same(folder, link.greeted(_GREETING).get("digests"), address)
    else:
        say("LeRobot loads the policy.")
        link = _started[key] = _spawned(folder)
        link.greeted(None)
    return link


def close_links() -> None:
    while _started:
        _started.popitem()[1].close()


atexit.register(close_links)


def _command() -> str | None:
    environment = os.environ.get(ENVIRONMENT)
    return shutil.which(
        _COMMAND, path=(environment and Path(environment, _SCRIPTS).expanduser()) or None
    )


def _spawned(folder: Path) -> PolicyLink:
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [_command() or _COMMAND, f"--socket={theirs.fileno()}", folder.resolve()],
            env={name: value for name, value in os.environ.items() if name not in _OURS},
            stdin=subprocess.DEVNULL,
            stdout=2,  # Ours may be for JSON alone.
            **messages.handing_over(theirs),
        )
    return PolicyLink(ours, process)


def _connected(address: str) -> PolicyLink:
    host, _, port = address.strip().rpartition(":")
    try:
        end = socket.create_connection((host or "127.0.0.1", int(port)), _GREETING)
    except (OSError, ValueError, OverflowError) as error:
        raise BadInputError(
            f"No policy server answers at {address[:80]!r}, which {ADDRESS} names ({error}).",
            f"Start {_COMMAND} and the tunnel to it, and give HOST:PORT.",
        ) from None
    end.settimeout(None)
    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return PolicyLink(end, None)


def _require_same(folder: Path, digests: Any, address: str) -> None:
    """The checks before moving were made on this copy. It need not have the weights."""
    for path in sorted((*folder.glob("*.json"), *folder.glob("*.safetensors"))):
        digest = hashlib.sha256()
        with path.open("rb") as file:
            while block := file.read(_BLOCK):
                digest.update(block)
        theirs = digests.get(path.name) if isinstance(digests, dict) else None
        if path.name != OUR_FILE and theirs != digest.hexdigest():
            close_links()
            raise BadInputError(
                f"The server at {address[:80]} has another checkpoint: {path.name} differs.",
                "Start it with the one that --checkpoint names.",
            )
