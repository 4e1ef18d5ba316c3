"""The live page in real Chromium, on a twin's graph."""

import re
import socket
from contextlib import contextmanager

import numpy as np
import pytest

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")
pytest.importorskip("playwright", reason="needs Playwright")

from graph_scenarios import GraphProbe, verdict
from page_driving import CHROMIUM, OPTIONS, PATIENCE, handle, photograph, press, says
from playwright.sync_api import expect, sync_playwright

from so101.ros.session import GraphSession
from so101_bringup.graph.options import TwinOptions
from so101_bringup.graph.private import private_graph
from so101_core.job import wait_for
from so101_core.kinematics import load_model
from so101_web.access import Access
from so101_web.ros.page import page_on
from so101_web.server import address_of

pytestmark = [pytest.mark.ros, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")]
SHOWS_A_PATH = """() => {
  const { data } = stage.getContext("2d").getImageData(0, 0, stage.width, stage.height);
  return new Uint32Array(data.buffer).includes(0xffd88aff);
}"""


@pytest.fixture(scope="module")
def probe():
    with (
        private_graph(TwinOptions("ideal", 3), None, print, extras=["act"]) as (_, client),
        socket.create_server(("127.0.0.1", 0)) as listener,
        GraphSession(client) as session,
        page_on(session, listener, Access.at("0")),
        sync_playwright() as playwright,
    ):
        made = GraphProbe(client)
        made.address = address_of(Access.at("0"), listener)
        made.browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OPTIONS)
        yield made


@contextmanager
def opened(probe):
    trouble, page = [], probe.browser.new_page(viewport={"width": 1280, "height": 960})
    page.on("pageerror", trouble.append)
    page.on("console", lambda line: line.type == "error" and trouble.append(line.text))
    page.on("request", lambda r: r.url.startswith(probe.address) or trouble.append(r.url))
    page.goto(probe.address)
    expect(page.locator("#stage")).to_have_attribute(
        "data-handles", re.compile("tool.*cube.*plate")
    )
    yield page
    page.close()
    assert trouble == []


@pytest.fixture
def page(probe):
    probe.reset()
    with opened(probe) as made:
        yield made


def until(probe, condition):
    assert wait_for(probe.client.wall, lambda: condition() or None, PATIENCE)


def drag(page, start, way):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*start + way, steps=3)
    page.mouse.up()


def test_a_slider_the_ring_and_the_buttons_move_the_arm(probe, page, config):
    home, model = probe.joints(), load_model(config.arm.model)
    page.get_by_role("slider", name="shoulder_pan").fill("20")
    until(probe, lambda: abs(probe.joints()[0] - np.radians(20)) < 0.01)
    expect(page.locator("#shoulder_pan")).to_contain_text(re.compile(r"(19|20)\.\d°.*°C"))
    assert probe.joints()[1:5] == pytest.approx(home[1:5], abs=0.02)

    press(page, "Open gripper")
    until(probe, lambda: abs(probe.joints()[5] - config.pick.jaw_opening) < 0.03)
    press(page, "Close gripper")
    until(probe, lambda: probe.joints()[5] < model.lower[5] + 0.1 and not probe.servos.mover)

    drag(page, handle(page, "tool"), (0, 330))
    says(page, "The arm goes no farther")
    assert 0 < model.tool_pose(probe.joints())[2, 3] - config.table.height < 0.04
    photograph(page, "jog")
    probe.assert_holds()


@pytest.mark.slow
def test_the_shipped_policy_runs_gently_on_an_arm_that_it_does_not_know(probe, page):
    home = probe.joints()
    press(page, "Run policy")
    says(page, "The path from policy to servo works")
    photograph(page, "policy")
    assert np.abs(probe.joints() - home).max() < np.radians(7)
    probe.assert_holds()


@pytest.mark.slow
def test_the_cube_is_dragged_elsewhere_and_picked_from_there(probe, page):
    before, way = handle(page, "cube"), np.array([-14, -8])
    drag(page, before, way)
    says(page, "The cube has been moved.")
    until(probe, lambda: np.linalg.norm(handle(page, "cube") - before - way) < 3)
    probe.client.trigger("twin", "twin/begin")
    press(page, "Pick and place")
    page.wait_for_function(SHOWS_A_PATH, timeout=PATIENCE * 1000, polling=200)
    expect(page.locator("#phases [aria-current=true]")).to_have_text(re.compile("carry|lower"))
    photograph(page, "pick")
    expect(page.get_by_role("button", name="Home")).to_be_disabled()
    says(page, "The cube lies")
    assert verdict(probe.client).placed
    assert verdict(probe.client).error_mm < 10
    expect(page.locator("#overhead-camera")).to_contain_text(re.compile(r"tags \d"))


@pytest.mark.parametrize("ending", ["stop", "close"])
def test_stop_or_a_closed_tab_holds_the_arm_in_mid_move(probe, page, ending):
    page.set_viewport_size({"width": 420, "height": 600})
    page.get_by_role("slider", name="wrist_roll").fill("-140")
    start = probe.joints()[4]
    until(probe, lambda: probe.joints()[4] < start - 0.15)
    if ending == "stop":
        expect(page.locator("#stop")).to_be_in_viewport(ratio=1)
        page.locator("#stop").dispatch_event("click")
        says(page, "The arm was stopped")
        photograph(page, "stop")
    else:
        page.close()
    until(probe, lambda: not probe.servos.mover)
    probe.assert_holds()
    assert probe.joints()[4] > np.radians(-130)


def test_the_doctor_finds_the_fault_that_was_injected(page):
    page.get_by_label("Fault", exact=True).select_option("chain_break")
    page.get_by_label("The fault's joint").select_option("wrist_roll")
    press(page, "Inject fault")
    expect(page.locator("#gripper .health")).to_have_class("health error")
    expect(page.locator("#elbow_flex .health")).to_have_class("health ok")
    press(page, "Doctor")
    says(page, "chain_break (wrist_roll)")
    photograph(page, "doctor")
    press(page, "Mend the twin")
    expect(page.locator("#gripper .health")).to_have_class("health ok")
