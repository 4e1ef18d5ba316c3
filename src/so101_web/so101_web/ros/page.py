"""The page on a graph that is running."""

import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from so101.ros.client import ClientNode
from so101_ros.alignment import AlignmentFeed
from so101_ros.arm import ArmClient
from so101_web.access import Access
from so101_web.dispatcher import Dispatcher
from so101_web.ros.controls import GraphControls
from so101_web.ros.view import GraphView
from so101_web.server import serving


@contextmanager
def page_on(
    node: ClientNode, listener: socket.socket, access: Access, checkpoint: Path | None = None
) -> Iterator[None]:
    twin = bool(node.count_services(node.resolve_service_name("twin/lay")))
    arm, alignment = node.run(lambda: (ArmClient(node), AlignmentFeed(node)))
    controls = node.run(lambda: GraphControls(node, arm, alignment, twin, checkpoint))
    with (
        closing(node.run(lambda: GraphView(node, arm, alignment, twin))) as view,
        closing(Dispatcher(controls, node.time)) as dispatcher,
        serving(listener, access, view, dispatcher),
    ):
        yield
