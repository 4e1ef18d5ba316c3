"""The 3D view in real Chromium, with a stand-in for the graph."""

import cv2
import numpy as np
import pytest

pytest.importorskip("playwright", reason="needs Playwright")

from fake_graph import eventually, served
from page_driving import CHROMIUM, chromium, drag, handle, look, opened, turn_to
from playwright.sync_api import expect

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")


def yellow_share(page):
    png = np.frombuffer(page.locator("#stage").screenshot(), np.uint8)
    blue, green, red = cv2.imdecode(png, cv2.IMREAD_COLOR).astype(int).transpose(2, 0, 1)
    return np.mean((red > 150) & (green > 120) & (blue < 90))


def test_the_arm_is_drawn_and_the_pointer_chooses_lays_and_reaches(tmp_path):
    with (
        served(tmp_path) as fake,
        chromium() as browser,
        opened(browser, fake.address, 390) as page,
    ):
        for label in ("blue brick", "green bowl"):
            page.mouse.click(*handle(page, label))
        expect(page.get_by_label("Pick up")).to_have_value("thing at 0.340 -0.020")
        expect(page.get_by_label("Put it")).to_have_value("thing at 0.200 0.200")
        expect(page.locator("#pin-where")).to_be_visible()
        assert eventually(lambda: 0.02 < yellow_share(page) < 0.3)
        look(page, "fake-view")

        drag(page, handle(page, "cube"), (20, 10))
        expect(page.locator("#notice")).to_have_text("That is off the table.")

        assert page.locator("#ring").is_hidden()
        turn_to(page, "Move")
        expect(page.locator("#ring")).to_be_visible()
        ring = page.locator("#ring").bounding_box()
        drag(page, (ring["x"] + 15, ring["y"] + 15), (0, 30))
        assert eventually(lambda: fake.log[:2] == ["jog", "reach"])
