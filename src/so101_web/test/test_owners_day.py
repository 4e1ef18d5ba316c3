"""`so101 live --sim` as an owner starts it, with each job done through the page."""

import re
from contextlib import ExitStack
from pathlib import Path

import pytest

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")
pytest.importorskip("playwright", reason="needs Playwright")

from page_driving import (
    CHROMIUM,
    PATIENCE,
    agree_to_all,
    chromium,
    command_page,
    handle,
    handles,
    look,
    look_at_each_width,
    opened,
    press,
    says,
    started,
    turn_to,
)
from playwright.sync_api import expect

pytestmark = [
    pytest.mark.ros,
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM, reason="needs Chromium"),
]
LONG = 10 * PATIENCE


def live(folder, *options):
    return command_page("live", "--folder", folder, *options)


def test_a_policy_carries_the_cube_and_then_episodes_are_recorded_and_watched(ros_domain, tmp_path):
    with (
        live(tmp_path, "--sim") as address,
        chromium() as browser,
        opened(browser, address) as page,
    ):
        handle(page, "cube")
        turn_to(page, "Policy")
        press(page, "Run policy")
        expect(page.locator("#gripper .health")).to_have_text("Holding", timeout=LONG * 1000)
        expect(page.locator("#stage")).to_have_attribute("data-handles", re.compile("held"))
        look(page, "policy-carries")
        expect(page.locator("#result-policy h3")).to_have_text("Success", timeout=LONG * 1000)
        assert handles(page)["cube"][2] != "held"
        look_at_each_width(page, "policy")

        turn_to(page, "Record")
        page.get_by_label("Episodes in all").fill("1")
        press(page, "Start recording")
        says(page, "cube holds 1 good episode", LONG)
        look_at_each_width(page, "record")
        turn_to(page, "Episodes")
        press(page, "Play")
        page.wait_for_function("() => videos.querySelector('video').currentTime > 2", polling=100)
        press(page, "Pause")
        look_at_each_width(page, "episodes")


def test_a_run_is_stopped_resumed_and_drawn_and_its_policy_is_tried(ros_domain, tmp_path):
    pytest.importorskip("torch", reason="needs torch")
    with (
        live(tmp_path, "--sim") as address,
        chromium() as browser,
        opened(browser, address + "#learn") as page,
    ):
        page.locator("#learn-form [name=episodes]").fill("5")
        page.get_by_label("Training minutes").fill("0.3")
        press(page, "Start learning")
        says(page, "Recording 3 demonstrations", LONG)
        press(page, "Stop")
        says(page, "Resume goes on where the run ended")
        press(page, "Resume")
        expect(page.locator("#run-figures")).to_contain_text("Rounds1 of 2", timeout=LONG * 1000)
        look(page, "learning")
        says(page, "of its last 1 trials unaided", LONG)
        expect(page.locator("#curve circle")).to_have_count(4)
        look_at_each_width(page, "learn")

        page.get_by_role("link", name="Try its policy").click()
        expect(page.locator("#policies")).to_have_value("cube")
        press(page, "Run policy")
        expect(page.locator("#result-policy")).to_contain_text("Inference", timeout=LONG * 1000)


def test_ctrl_c_while_the_arm_is_handed_over_begins_no_learning(ros_domain, tmp_path):
    pytest.importorskip("torch", reason="needs torch")
    with chromium() as browser, ExitStack() as tabs, live(tmp_path, "--sim") as address:
        page = tabs.enter_context(opened(browser, address + "#learn"))
        press(page, "Start learning")
        says(page, "Parking the arm")
        page.wait_for_timeout(1000)  # until the graph's nodes are ending
    assert not list(tmp_path.glob("runs/*"))


@pytest.mark.parametrize("camera", ["wrist", "fixed"])
def test_a_pick_with_one_camera_and_no_corner_tags(ros_domain, cli, tmp_path, camera):
    twin = "--sim", "--rig-seed", 5
    made = cli(
        "setup", *twin, "--cameras", camera, "--no-trial", "--out", tmp_path / "rig", "--json"
    )
    assert made.json["ready"], made.json["message"]
    with (
        live(tmp_path, *twin, "--config", made.json["config"]) as address,
        chromium() as browser,
        opened(browser, address) as page,
    ):
        expect(page.locator(".camera:not(.stale)")).to_have_count(1)
        press(page, "Pick and place")
        expect(page.locator("#result-pick h3")).to_be_visible(timeout=LONG * 1000)
        look_at_each_width(page, f"{camera}-alone")
        assert page.locator("#result-pick h3").text_content() == "Done"
        assert "cube" in handles(page)
        assert page.locator("#tag-key").is_hidden()


def test_without_cameras_a_pick_goes_to_the_point_that_is_given(ros_domain, tmp_path):
    (config := tmp_path / "config.yaml").write_text("cameras: {wrist: none, overhead: none}")
    with (
        live(tmp_path, "--sim", "--config", config) as address,
        chromium() as browser,
        opened(browser, address) as page,
    ):
        page.get_by_label("Pick up").fill("at 0.22 0.12")
        page.get_by_label("Put it").fill("at 0.22 -0.1")
        press(page, "Pick and place")
        says(page, "The jaws closed on nothing", LONG)
        look(page, "no-camera")


@pytest.mark.skipif(any(Path("/dev").glob("video*")), reason="would open this computer's cameras")
def test_an_arm_without_a_configuration_is_led_through_the_set_up_to_the_usual_page(
    ros_domain, tmp_path
):
    port = tmp_path / "arm"
    with (
        started("Serving", "twin", "--link", port),
        live(tmp_path, "--port", port) as address,
        chromium() as browser,
        opened(browser, address) as page,
    ):
        expect(page.locator("#kind")).to_have_text("Real arm")
        says(page, "Press Start set-up")
        look_at_each_width(page, "welcome")
        assert agree_to_all(page) == "Done"
        page.get_by_role("link", name="Go on to picking").click()
        expect(page.locator("#pick-help")).to_contain_text("has no camera")
        turn_to(page, "Move")
        press(page, "Home")
        says(page, "The arm is home")
