"""Serves the page's files, and keeps a WebSocket with each tab."""

import json
import logging
import socket
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import parse_qsl

from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response
from websockets.sync.server import ServerConnection, serve

from so101_core.errors import BadInputError, So101Error
from so101_web import commands
from so101_web.access import Access
from so101_web.dispatcher import Dispatcher
from so101_web.downloads import Route

SILENCE = 3.0  # s after which a tab that does not answer counts as closed, and its job ends
MOST_TABS = 8  # bounds the threads, and the pictures that are sent
_PERIOD = 1 / 15  # s between states; smooth enough to jog by
_LONGEST_PERIOD = 0.4  # s; bounds how far the page falls behind on a busy computer
_SLOWER = 1.6  # times the period, when the driver is late: four such steps reach the longest
_FASTER = 0.92  # times the period otherwise; it recovers more slowly than it backs off
_PAGE = Path(__file__).with_name("page")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".txt": "text/plain"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; media-src blob:; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "Connection": "close",
}


class PageView(Protocol):
    def setting(self) -> dict[str, Any]:
        """What seldom changes. Tabs are sent it anew whenever it is another object."""

    def state(self) -> dict[str, Any]:
        """While its `late` is true the computer is short of time, and is asked less often."""

    def pictures(self) -> Mapping[int, bytes]:
        """The newest JPEG of each camera, by its number. Asking keeps them coming."""


def bind(access: Access) -> socket.socket:
    family = socket.AF_INET6 if ":" in access.host else socket.AF_INET
    try:
        return socket.create_server((access.host, access.port), family=family)
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise BadInputError(
            f"Nothing can listen on {access.host}:{access.port}: {reason}.",
            "Give another --listen.",
        ) from None


def address_of(access: Access, listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    name = socket.gethostname() if host in ("0.0.0.0", "::") else access.host
    return f"http://{f'[{name}]' if ':' in name else name}:{port}{access.root}"


@contextmanager
def serving(
    listener: socket.socket,
    access: Access,
    view: PageView,
    dispatcher: Dispatcher,
    routes: Mapping[str, Route],
) -> Iterator[None]:
    site, log = _Site(access, view, dispatcher, routes), logging.getLogger(__name__)
    log.disabled = True  # It takes each file that is served for a failed handshake.
    with serve(
        site.attend,
        sock=listener,
        process_request=site.answer,
        compression=None,
        max_size=commands.LARGEST,
        close_timeout=1,
        server_header=None,
        logger=log,
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            site.ending.set()


class _Site:
    def __init__(
        self, access: Access, view: PageView, dispatcher: Dispatcher, routes: Mapping[str, Route]
    ) -> None:
        self._access, self._view, self._dispatcher, self._routes = access, view, dispatcher, routes
        self._files = {path.name: path for path in _PAGE.iterdir() if path.suffix in _TYPES}
        self._seats, self.ending = threading.Semaphore(MOST_TABS), threading.Event()

    def answer(self, _connection: ServerConnection, request: Request) -> Response | None:
        """None opens the WebSocket."""
        (path, _, query), headers = request.path.partition("?"), request.headers
        if refusal := self._access.refusal(path, *map(headers.get_all, ("Host", "Origin"))):
            return _response(HTTPStatus.FORBIDDEN, refusal.encode())
        if (name := path.removeprefix(self._access.root) or "index.html") == "socket":
            return None
        if (route := self._routes.get(name)) is not None:
            try:
                download = route(dict(parse_qsl(query)))
            except (So101Error, OSError) as error:
                return _response(HTTPStatus.BAD_REQUEST, str(error).encode(errors="replace"))
            return _response(HTTPStatus.OK, download.body, download.kind)
        if (file := self._files.get(name)) is None:
            return _response(HTTPStatus.NOT_FOUND, b"There is no such page.")
        return _response(HTTPStatus.OK, file.read_bytes(), _TYPES[file.suffix])

    def attend(self, tab: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            if not self._seats.acquire(blocking=False):
                tab.close(1013, f"{MOST_TABS} tabs are open already. Close one.")
                return
            try:
                self._converse(tab)
            finally:
                self._dispatcher.leave(tab)
                self._seats.release()

    def _converse(self, tab: ServerConnection) -> None:
        """Nothing more is sent until the last was seen, so sending never waits for a slow link."""
        told: object = None
        shown: dict[int, bytes] = {}
        sent, seen, period = -_PERIOD, True, _PERIOD
        while not self.ending.is_set():
            waited = time.monotonic() - sent
            if seen and waited >= period:
                if (setting := self._view.setting()) is not told:
                    told, shown = setting, {}
                    tab.send(json.dumps({"setting": setting}))
                for camera, jpeg in self._view.pictures().items():
                    if shown.get(camera) is not jpeg:
                        shown[camera] = jpeg
                        tab.send(bytes([camera]) + jpeg)
                state = self._view.state() | self._dispatcher.state()
                tab.send(json.dumps({"state": state}))
                period *= _SLOWER if state.get("late") else _FASTER
                period = min(max(period, _PERIOD), _LONGEST_PERIOD)
                sent, seen, waited = time.monotonic(), False, 0.0
            elif waited > SILENCE:
                return
            try:
                command = commands.parse_command(tab.recv(period - waited if seen else _PERIOD))
                seen = seen or isinstance(command, commands.Seen)
                self._dispatcher.take(tab, command)
            except TimeoutError:
                continue
            except So101Error as error:
                tab.send(json.dumps({"refusal": {"code": error.code.label, "message": str(error)}}))


def _response(status: HTTPStatus, body: bytes, kind: str = "text/plain") -> Response:
    charset = "; charset=utf-8" if kind.startswith("text/") else ""
    own = {"Content-Type": kind + charset, "Content-Length": str(len(body))}
    return Response(status.value, status.phrase, Headers(_HEADERS | own), body)
