"""The page on a graph that is running."""

import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from so101.ros.session import GraphSession
from so101_act.rollout.request import RolloutRequest
from so101_web.access import Access
from so101_web.arm_owner import ArmOwner, Graph
from so101_web.library.folders import Folders
from so101_web.library.routes import library_routes
from so101_web.ros.controls import GraphControls
from so101_web.ros.view import GraphView
from so101_web.shapes.choice import arm_shape
from so101_web.site import site


@contextmanager
def graph_of(session: GraphSession, folders: Folders, policy: RolloutRequest) -> Iterator[Graph]:
    peer, twin = session.peer, session.simulated
    node, arm, alignment = peer.node, peer.arm, peer.alignment
    controls = node.run(lambda: GraphControls(session, folders, policy))
    with closing(node.run(lambda: GraphView(node, arm, alignment, twin))) as view:
        yield Graph(view, controls, session.client.check)


@contextmanager
def page_on(
    session: GraphSession, listener: socket.socket, access: Access, folder: Path
) -> Iterator[None]:
    """For a program that keeps its own graph. `folder` is where datasets and runs lie."""
    folders, shape = Folders(folder), arm_shape(session.config)
    owner = ArmOwner({"twin": session.simulated, "folder": str(folders.root)}, {})
    routes = library_routes(folders) | {"shape": lambda _query: shape}
    with (
        graph_of(session, folders, RolloutRequest()) as graph,
        owner.attached(graph),
        site(listener, access, owner, routes),
    ):
        yield
