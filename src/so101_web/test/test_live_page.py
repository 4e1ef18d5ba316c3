"""The live page in real Chromium, on a twin's graph."""

import re
import socket

import numpy as np
import pytest

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")
pytest.importorskip("playwright", reason="needs Playwright")

from graph_scenarios import GraphProbe, verdict
from joined_page import page_on
from page_driving import (
    CHROMIUM,
    PATIENCE,
    chromium,
    drag,
    handle,
    handles,
    look,
    opened,
    press,
    says,
    turn_to,
)
from playwright.sync_api import expect

from so101.ros.session import GraphSession
from so101_bringup.graph.options import TwinOptions
from so101_bringup.graph.private import private_graph
from so101_core.job import wait_for
from so101_core.kinematics import load_model
from so101_web.access import Access
from so101_web.server import address_of

pytestmark = [pytest.mark.ros, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")]


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    with (
        private_graph(TwinOptions("ideal", 3), None, print) as (_, client),
        socket.create_server(("127.0.0.1", 0)) as listener,
        GraphSession(client) as session,
        page_on(session, listener, Access.at("0"), tmp_path_factory.mktemp("page")),
        chromium() as browser,
    ):
        made = GraphProbe(client)
        made.address, made.browser = address_of(Access.at("0"), listener), browser
        yield made


@pytest.fixture
def page(probe):
    probe.reset()
    with opened(probe.browser, probe.address + "#move", 390) as made:
        yield made


def until(probe, condition):
    assert wait_for(probe.client.wall, lambda: condition() or None, PATIENCE)


@pytest.mark.parametrize("ending", ["stop", pytest.param("close", marks=pytest.mark.slow)])
def test_stop_or_a_closed_tab_holds_the_arm_in_mid_move(probe, page, ending):
    start = probe.joints()[4]
    page.get_by_role("slider", name="wrist_roll").fill("140")
    until(probe, lambda: probe.joints()[4] > start + 0.15)
    if ending == "stop":
        page.locator("#stop").dispatch_event("click")
        says(page, "The arm was stopped")
        expect(page.locator("#wrist_roll")).to_contain_text(re.compile(r"\d°load.*°C"))
        expect(page.locator("#overhead-camera")).to_contain_text(re.compile(r"\d tags"))
    else:
        page.close()
    until(probe, lambda: not probe.servos.mover)
    probe.assert_holds()
    assert probe.joints()[4] < np.radians(100)


@pytest.mark.slow
def test_a_slider_the_ring_and_the_buttons_move_the_arm(probe, page, config):
    home, model = probe.joints(), load_model(config.arm.model)
    page.get_by_role("slider", name="shoulder_pan").fill("20")
    until(probe, lambda: abs(probe.joints()[0] - np.radians(20)) < 0.01)
    assert probe.joints()[1:5] == pytest.approx(home[1:5], abs=0.02)

    press(page, "Open gripper")
    until(probe, lambda: abs(probe.joints()[5] - config.pick.jaw_opening) < 0.03)
    press(page, "Close gripper")
    until(probe, lambda: probe.joints()[5] < model.lower[5] + 0.1 and not probe.servos.mover)
    expect(page.locator("#gripper")).to_have_class("card ok")

    page.locator("#ring").hover()
    ring = page.locator("#ring").bounding_box()
    drag(page, (ring["x"] + 17, ring["y"] + 17), (0, 150))
    says(page, "The arm goes no farther")
    assert 0 < model.tool_pose(probe.joints())[2, 3] - config.table.height < 0.04
    probe.assert_holds()


@pytest.mark.slow
def test_a_cube_that_is_held_at_a_stop_stays_in_the_jaws_and_the_next_click_counts(probe, page):
    turn_to(page, "Pick")
    before, way = handle(page, "cube"), np.array([-8, -5])
    drag(page, before, way)
    expect(page.locator("#notice")).to_have_text("The cube has been moved.")
    until(probe, lambda: np.linalg.norm(handle(page, "cube") - before - way) < 3)
    press(page, "Pick and place")
    page.wait_for_function(
        """() => document.querySelector("#phases [aria-current=true]")?.textContent === "carry"
          && !document.getElementById("stop").click()"""
    )
    says(page, "The arm was stopped")
    probe.client.time.sleep(2.5)  # for the camera to have looked again
    assert handles(page)["cube"][2] == "held"
    look(page, "held")

    probe.client.trigger("twin", "twin/begin")
    press(page, "Pick and place")
    expect(page.locator("#phases")).to_be_visible()
    page.evaluate("""() => {
      document.getElementById("stop").click();
      document.getElementById("pick-form").requestSubmit();
    }""")
    says(page, "The cube lies", 3 * PATIENCE)
    assert verdict(probe.client).error_mm < 10
    until(probe, lambda: handles(page)["cube"][2] == "seen")


@pytest.mark.slow
def test_a_jammed_gripper_is_not_green_and_the_doctor_names_it(page):
    press(page, "Close gripper")
    says(page, "The arm holds its pose")
    turn_to(page, "Health")
    page.get_by_text("Give the twin a fault").click()
    press(page, "Inject fault")
    expect(page.locator("#notice")).to_contain_text("The twin has the fault")
    turn_to(page, "Move")
    press(page, "Open gripper")
    says(page, "short of open")
    expect(page.locator("#gripper")).to_have_class("card warn")
    turn_to(page, "Health")
    press(page, "Ask the doctor")
    says(page, "jam (gripper)", 3 * PATIENCE)
    expect(page.locator("#gripper")).to_have_class("card error")
    expect(page.locator("#elbow_flex")).to_have_class("card ok")
    expect(page.locator(".next-step")).to_be_in_viewport(ratio=0.99)
    look(page, "doctor")
