"""The page on a graph that is running."""

import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from so101_bringup.client_node import ClientNode
from so101_bringup.live.access import Access
from so101_bringup.live.controls_node import GraphControls
from so101_bringup.live.desk import Desk
from so101_bringup.live.server import serving
from so101_bringup.live.view_node import GraphView
from so101_ros.alignment import AlignmentFeed
from so101_ros.arm import ArmClient


@contextmanager
def page_on(
    node: ClientNode, listener: socket.socket, access: Access, checkpoint: Path | None = None
) -> Iterator[None]:
    twin = bool(node.count_services(node.resolve_service_name("twin/lay")))
    parts = *node.run(lambda: (ArmClient(node), AlignmentFeed(node))), twin
    with (
        closing(node.run(lambda: GraphView(node, *parts))) as view,
        closing(Desk(node.run(lambda: GraphControls(node, *parts, checkpoint)), node.time)) as desk,
        serving(listener, access, view, desk),
    ):
        yield
