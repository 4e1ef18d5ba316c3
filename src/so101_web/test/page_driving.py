"""Drives the live page in Chromium. SO101_SCREENSHOTS names a folder for its pictures."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), ""
)
PATIENCE = 90
OPTIONS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
expect.set_options(timeout=PATIENCE * 1000)


def photograph(page, name):
    if folder := os.environ.get("SO101_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click(timeout=PATIENCE * 1000)


def says(page, words):
    expect(page.locator("#account")).to_contain_text(words)


def handle(page, name):
    stage = page.locator("#stage")
    box, spots = stage.bounding_box(), json.loads(stage.get_attribute("data-handles"))
    return np.add((box["x"], box["y"]), spots[name])
