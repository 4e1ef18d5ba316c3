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
    arm, alignment = node.run(lambda: (ArmClient(node), AlignmentFeed(node)))
    controls = node.run(lambda: GraphControls(node, arm, alignment, twin, checkpoint))
    with (
        closing(node.run(lambda: GraphView(node, arm, alignment, twin))) as view,
        closing(Desk(controls, node.time)) as desk,
        serving(listener, access, view, desk),
    ):
        yield
