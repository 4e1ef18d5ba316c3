"""Serves a twin's cameras on Unix sockets, with the files that an owner would have for them.

A process of its own draws the frames, and only those that are asked for, so that the servos keep
answering meanwhile. so101_perception.capture.socket_stream describes the exchange.
"""

import multiprocessing
import os
import re
import selectors
import signal
import socket
from collections import deque
from contextlib import closing, suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path

import mujoco

from so101_core.config import Config, config_text
from so101_core.errors import BadInputError, So101Error
from so101_core.files import write_whole
from so101_perception.capture import socket_stream as wire
from so101_perception.intrinsics.intrinsics_file import write_intrinsics
from so101_sim.rendering.cameras import Exposure, Renderer
from so101_sim.twin import Twin
from so101_sim.world.scenario import Scenario

CONFIGURATION = "twin.yaml"

_OUR_FILE = re.compile(r"twin\.yaml|twin-\w+(\.yaml)?")  # also of a twin with other cameras
_KEPT = 90  # frames of each camera
_NICENESS = 5  # so that rendering yields to the driver, as a real camera needs no processor


class CameraSockets:
    def __init__(self, twin: Twin, folder: Path) -> None:
        self._twin, self._folder = twin, folder.absolute()
        self._names = twin.config.cameras.names
        self._stamps = dict.fromkeys(self._names, twin.time)
        folder.mkdir(parents=True, exist_ok=True)
        if not all(_OUR_FILE.fullmatch(path.name) for path in folder.iterdir()):
            raise BadInputError(f"{folder} holds other files. Give --cameras a new folder.")
        for path in filter(Path.is_socket, folder.iterdir()):
            _remove_stale(path)
        listeners = {name: _listen(self._socket(name)) for name in self._names}
        self._write_files()
        context = multiprocessing.get_context("spawn")
        self._pipe, far = context.Pipe()
        scene = twin.plant.model, twin.config, twin.scenario
        self._process = context.Process(target=_serve, args=(far, listeners, *scene), daemon=True)
        self._process.start()
        far.close()
        for listener in listeners.values():
            listener.close()
        if problem := self._pipe.recv():
            self.close()
            raise problem

    def announce(self, zero: float) -> None:
        """Call often. `zero` is time.monotonic at the twin's time 0."""
        for name in self._names:
            if (exposure := self._twin.exposure(name, self._stamps[name])) is not None:
                self._stamps[name] = exposure.stamp
                self._pipe.send(replace(exposure, stage=None, stamp=exposure.stamp + zero))

    def close(self) -> None:
        self._pipe.close()
        self._process.join()
        for name in self._names:
            self._socket(name).unlink(missing_ok=True)

    def _socket(self, name: str) -> Path:
        return self._folder / f"twin-{name}"

    def _write_files(self) -> None:
        config = self._twin.config
        for name in self._names:
            intrinsics = self._socket(name).with_suffix(".yaml")
            write_intrinsics(intrinsics, self._twin.renderer.lens(name), name)
            paths = {"device": str(self._socket(name)), "intrinsics": str(intrinsics)}
            camera = config.cameras.named(name).model_copy(update=paths)
            config = config.changed("cameras", **{name: camera})
        write_whole(self._folder / CONFIGURATION, config_text(config))


def _remove_stale(path: Path) -> None:
    with socket.socket(socket.AF_UNIX) as probe, suppress(OSError):
        probe.connect(str(path))
        raise BadInputError(f"Another twin serves {path}. Give --cameras a new folder.")
    path.unlink(missing_ok=True)  # A twin that was killed has left it.


def _listen(path: Path) -> socket.socket:
    listener = socket.socket(socket.AF_UNIX)
    try:
        listener.bind(str(path))
    except OSError as error:
        listener.close()
        raise BadInputError(
            f"Cannot make the socket {path}: {error}. Give --cameras a folder with a short path."
        ) from None
    listener.listen()
    return listener


def _serve(
    pipe: Connection,
    listeners: dict[str, socket.socket],
    model: mujoco.MjModel,
    config: Config,
    scenario: Scenario,
) -> None:
    """Until the twin closes the pipe, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(_NICENESS)
    with closing(Renderer(model, config, scenario)) as renderer:
        try:
            renderer.open()
        except So101Error as error:
            pipe.send(error)
            return
        pipe.send(None)
        with suppress(EOFError, ConnectionResetError):
            _Server(renderer, config).run(pipe, listeners)


class _Server:
    def __init__(self, renderer: Renderer, config: Config) -> None:
        self._renderer, self._config = renderer, config
        self._selector = selectors.DefaultSelector()
        self._exposures = {name: deque[Exposure](maxlen=_KEPT) for name in config.cameras.names}
        self._watchers: dict[socket.socket, str] = {}

    def run(self, pipe: Connection, listeners: dict[str, socket.socket]) -> None:
        self._selector.register(pipe, selectors.EVENT_READ)
        for name, listener in listeners.items():
            self._selector.register(listener, selectors.EVENT_READ, (self._accept, name))
        while True:
            for key, _ in self._selector.select():
                while pipe.poll():
                    self._announce(pipe.recv())
                if key.data is not None:
                    handle, name = key.data
                    handle(key.fileobj, name)

    def _accept(self, listener: socket.socket, name: str) -> None:
        line, camera = listener.accept()[0], self._config.cameras.named(name)
        line.settimeout(wire.PATIENCE)
        try:
            if wire.receive(line, 1) == wire.FOR_PIXELS:
                self._selector.register(line, selectors.EVENT_READ, (self._send_pixels, name))
            else:
                line.sendall(wire.MODE.pack(camera.width, camera.height, camera.rate))
                line.setblocking(False)
                self._watchers[line] = name
        except OSError:
            line.close()

    def _announce(self, exposure: Exposure) -> None:
        self._exposures[exposure.camera].append(exposure)
        for line in [line for line, name in self._watchers.items() if name == exposure.camera]:
            try:
                line.sendall(wire.NOTICE.pack(exposure.index, exposure.stamp))
            except OSError:
                del self._watchers[line]
                line.close()

    def _send_pixels(self, line: socket.socket, name: str) -> None:
        try:
            index, _ = wire.NOTICE.unpack(wire.receive(line, wire.NOTICE.size))
            exposure = next((e for e in self._exposures[name] if e.index == index), None)
            line.sendall(bytes([exposure is not None]))
            if exposure is not None:
                line.sendall(self._renderer.render(exposure).rgb.tobytes())
        except OSError:
            self._selector.unregister(line)
            line.close()
