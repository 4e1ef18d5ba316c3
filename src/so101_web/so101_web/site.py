"""Puts the page together: its server, its dispatcher, and the files that it may fetch."""

import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager

from so101.terminal import note
from so101_web.access import Access
from so101_web.arm_owner import ArmOwner
from so101_web.commands import Answer
from so101_web.dispatcher import Dispatcher
from so101_web.downloads import Route
from so101_web.server import serving


@contextmanager
def site(
    listener: socket.socket,
    access: Access,
    owner: ArmOwner,
    routes: Mapping[str, Route],
    answer: Callable[[Answer], None],
) -> Iterator[Dispatcher]:
    with (
        closing(Dispatcher(owner, answer)) as dispatcher,
        closing(owner),
        serving(listener, access, owner, dispatcher, routes),
    ):
        yield dispatcher


def announce(address: str, access: Access) -> None:
    note(f"Open {address}")
    if access.token:
        note("Whoever has that address can move the arm, and it is not encrypted.")
