"""The page on a test's own graph."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from so101.ros.session import GraphSession
from so101_act.rollout.request import RolloutRequest
from so101_web.access import Access
from so101_web.arm_owner import ArmOwner
from so101_web.library.folders import Folders
from so101_web.library.routes import library_routes
from so101_web.ros.page import graph_of
from so101_web.shapes.choice import arm_shape
from so101_web.site import site


@contextmanager
def page_on(
    session: GraphSession, listener: socket.socket, access: Access, folder: Path
) -> Iterator[None]:
    """`folder` is where datasets and runs lie."""
    folders, shape = Folders(folder), arm_shape(session.config)
    owner = ArmOwner({"twin": session.simulated, "folder": str(folders.root)}, {})
    routes = library_routes(folders) | {"shape": lambda _query: shape}
    with (
        graph_of(session, folders, RolloutRequest()) as graph,
        owner.attached(graph),
        site(listener, access, owner, routes, print),
    ):
        yield
