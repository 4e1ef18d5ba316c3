"""Serves one of LeRobot's checkpoints to so101.

It listens on loopback alone. From another computer, reach it through an SSH tunnel.
"""

import argparse
import hashlib
import os
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download

from lerobot_robot_so101.inference import ChunkPredictor
from lerobot_robot_so101.messages import Arrays, receive, send

PORT = 8102
LOCAL_THREADS = max(1, (os.cpu_count() or 1) - 1)  # One core is left to so101.
_NICENESS = 10  # beside a driver, whose cycles come first


class PolicyServer:
    def __init__(self, folder: Path, device: str | None) -> None:
        self._predictor, self._turn = ChunkPredictor(folder, device), threading.Lock()
        self._digests = {}
        for path in (*folder.glob("*.json"), *folder.glob("*.safetensors")):
            with path.open("rb") as file:
                self._digests[path.name] = hashlib.file_digest(file, "sha256").hexdigest()

    def serve(self, link: Connection) -> None:
        """Until that client has gone."""
        with link, suppress(OSError):
            send(link, {"device": self._predictor.device, "digests": self._digests})
            while True:
                request, arrays = receive(link)
                try:
                    with self._turn:
                        chunk = self._predict(request, arrays)
                except Exception as error:
                    send(link, _failure(error))
                else:
                    send(link, {}, {"chunk": chunk})

    def _predict(self, request: dict[str, Any], arrays: Arrays) -> Any:
        """Each array is named by its frame's place and its feature: 0/observation.state."""
        frames: dict[int, Arrays] = {}
        for name, array in arrays.items():
            place, _, feature = name.partition("/")
            frames.setdefault(int(place), {})[feature] = array
        observations = [frames[place] for place in sorted(frames)]
        return self._predictor.predict(observations, request["task"], request.get("seed"))


def _failure(error: Exception) -> dict[str, str]:
    return {"error": f"{type(error).__name__}: {' '.join(str(error).split())[:400]}"}


def _serve_parent(link: Connection, folder: Path, device: str | None) -> None:
    """For so101 on this computer."""
    if sys.platform != "win32":
        os.nice(_NICENESS)
    torch.set_num_threads(LOCAL_THREADS)
    try:
        server = PolicyServer(folder, device)
    except Exception as error:
        send(link, _failure(error))
    else:
        server.serve(link)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", help="a pretrained_model folder, or a name on Hugging Face")
    parser.add_argument("--port", type=int, default=PORT, help=f"by default {PORT}")
    parser.add_argument("--device", help="such as cuda or cpu; by default the best there is")
    parser.add_argument("--socket", type=int, help=argparse.SUPPRESS)
    given = parser.parse_args()
    folder = Path(given.checkpoint)
    if given.socket is not None:
        _serve_parent(Connection(given.socket), folder, given.device)
        return
    try:
        listener = Listener(("127.0.0.1", given.port), backlog=8)
        folder = folder if folder.is_dir() else Path(snapshot_download(given.checkpoint))
        server = PolicyServer(folder, given.device)
    except Exception as error:
        sys.exit(
            f"Cannot serve {given.checkpoint} on port {given.port}. {_failure(error)['error']}"
        )
    print("Serving at {}:{}. Ctrl-C ends it.".format(*listener.address), file=sys.stderr)
    with listener, suppress(KeyboardInterrupt):
        while True:
            threading.Thread(target=server.serve, args=[listener.accept()], daemon=True).start()
