"""Things without tags in a twin's graph: the topic, the action, and clicks on the page."""

import socket

import pytest

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")
pytest.importorskip("playwright", reason="needs Playwright")

from graph_scenarios import verdict
from joined_page import page_on
from page_driving import CHROMIUM, PATIENCE, chromium, handle, look, opened, press, says
from visualization_msgs.msg import MarkerArray

from so101.jobs.pick_request import PickRequest
from so101.ros.session import GraphSession
from so101_bringup.graph.episode import twin_options
from so101_bringup.graph.private import private_graph
from so101_core.errors import Code
from so101_core.job import wait_for
from so101_eval.alignments import fits_for
from so101_eval.episode import Setup
from so101_interfaces.msg import DetectedObjects
from so101_web.access import Access
from so101_web.server import address_of

pytestmark = [pytest.mark.ros, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")]
SETUP, SEED = Setup("homemade", rig_seed=1, align=True, scene="objects"), 1


@pytest.mark.slow
def test_what_the_topic_lists_is_picked_by_two_clicks(config, tmp_path):
    table, heard = SETUP.scenario(config, SEED).tabletop, {}
    with (
        private_graph(twin_options(SETUP, SEED), None, print, fits=fits_for(SETUP, SEED)) as graph,
        GraphSession(client := graph[1]) as session,
        socket.create_server(("127.0.0.1", 0)) as listener,
        page_on(session, listener, Access.at("0"), tmp_path),
        chromium() as browser,
    ):
        for kind, topic in ((DetectedObjects, "objects"), (MarkerArray, "objects/markers")):
            client.create_subscription(kind, topic, lambda m, t=topic: heard.setdefault(t, m), 1)
        assert wait_for(client.wall, lambda: len(heard) == 2 or None, PATIENCE)
        labels = [each.label for each in heard["objects"].objects]
        assert len(labels) == len(table.toys) + len(table.containers)
        assert [m.text for m in heard["objects/markers"].markers if m.text] == labels
        assert session.pick_place(PickRequest("not that", "bowl")).code == Code.BAD_INPUT

        with opened(browser, address_of(Access.at("0"), listener)) as page:
            bowl = table.containers[0]
            for label in (table.toys[0].description, f"{bowl.paint.name} {bowl.noun}"):
                page.mouse.click(*handle(page, label))
            look(page, "things")
            press(page, "Pick and place")
            says(page, f"is in the {label}", 5 * PATIENCE)
        assert wait_for(client.wall, lambda: verdict(client).placed or None, PATIENCE)
