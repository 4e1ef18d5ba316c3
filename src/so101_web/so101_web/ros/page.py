"""The page on a graph that is running."""

import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager

from so101.ros.session import GraphSession
from so101_act.rollout.request import RolloutRequest
from so101_web.access import Access
from so101_web.dispatcher import Dispatcher
from so101_web.ros.controls import GraphControls
from so101_web.ros.view import GraphView
from so101_web.server import serving


@contextmanager
def page_on(
    session: GraphSession,
    listener: socket.socket,
    access: Access,
    policy: RolloutRequest | None = None,
) -> Iterator[None]:
    peer, twin = session.peer, session.simulated
    node, arm, alignment = peer.node, peer.arm, peer.alignment
    controls = node.run(lambda: GraphControls(session, policy or RolloutRequest()))
    with (
        closing(node.run(lambda: GraphView(node, arm, alignment, twin))) as view,
        closing(Dispatcher(controls, node.time)) as dispatcher,
        serving(listener, access, view, dispatcher),
    ):
        yield
