"""The page on a graph that is running."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from so101.ros.session import GraphSession
from so101_act.rollout.request import RolloutRequest
from so101_web.arm_owner import Graph
from so101_web.library.folders import Folders
from so101_web.ros.controls import GraphControls
from so101_web.ros.view import GraphView


@contextmanager
def graph_of(session: GraphSession, folders: Folders, policy: RolloutRequest) -> Iterator[Graph]:
    peer, twin = session.peer, session.simulated
    node, arm, alignment = peer.node, peer.arm, peer.alignment
    controls = node.run(lambda: GraphControls(session, folders, policy))
    with closing(node.run(lambda: GraphView(node, arm, alignment, twin))) as view:
        yield Graph(view, controls, session.client.check)
