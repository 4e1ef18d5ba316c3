"""`so101 live --sim` as an owner starts it, with each job done through the page."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")
pytest.importorskip("playwright", reason="needs Playwright")

from page_driving import (
    CHROMIUM,
    PATIENCE,
    SIZES,
    chromium,
    handle,
    handles,
    look,
    opened,
    press,
    says,
    turn_to,
)
from playwright.sync_api import expect

pytestmark = [
    pytest.mark.ros,
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM, reason="needs Chromium"),
]
LONG = 10 * PATIENCE


@contextmanager
def live(folder, *options):
    """Yields the page's address. The command must end well at Ctrl-C."""
    command = [sys.executable, "-m", "so101_bringup.cli", "live", "--listen", "0"]
    command += ["--folder", str(folder), *map(str, options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            lines = []
            while not (line := process.stderr.readline()).startswith("Open "):
                assert line, "".join(lines)
                lines.append(line)
            yield line.split()[1]
        finally:
            process.send_signal(signal.SIGINT)
            print(log := process.stderr.read())
    assert (process.returncode, "Traceback" in log) == (0, False)


def look_at_each_width(page, name):
    size = page.viewport_size
    for width, height in SIZES.items():
        page.set_viewport_size({"width": width, "height": height})
        look(page, name)
    page.set_viewport_size(size)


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


@pytest.mark.parametrize("gone", [["overhead"], ["wrist"], ["wrist", "overhead"]], ids="-".join)
def test_a_pick_with_fewer_cameras(ros_domain, tmp_path, gone):
    (config := tmp_path / "config.yaml").write_text(str({"cameras": dict.fromkeys(gone, "none")}))
    with (
        live(tmp_path, "--sim", "--config", config) as address,
        chromium() as browser,
        opened(browser, address) as page,
    ):
        says(page, "Ready")
        expect(page.locator(".camera:not(.stale)")).to_have_count(2 - len(gone))
        if len(gone) == 2:
            page.get_by_label("Pick up").fill("at 0.22 0.12")
            page.get_by_label("Put it").fill("at 0.22 -0.1")
        press(page, "Pick and place")
        ending = "Empty grasp" if len(gone) == 2 else "Done"
        expect(page.locator("#result-pick h3")).to_be_visible(timeout=LONG * 1000)
        look(page, f"without-{'-'.join(gone)}")
        assert page.locator("#result-pick h3").text_content() == ending
