"""Drives the live page in Chromium. SO101_SCREENSHOTS names a folder for its pictures."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), ""
)
PATIENCE = 90
SIZES = {390: 844, 1366: 768, 1920: 1080}
_OPTIONS = [
    "--disable-gpu",
    "--enable-unsafe-swiftshader",
    "--disable-quic",
    "--disable-background-networking",
]
_CLIPPED = """() => {
  const found = [];
  const name = (e) => `${e.id || e.tagName} "${e.textContent.trim().slice(0, 40)}"`;
  if (document.documentElement.scrollWidth > innerWidth) found.push("the page scrolls sideways");
  for (const e of document.querySelectorAll("body *")) {
    const box = e.getBoundingClientRect();
    if (!e.checkVisibility() || !box.width || e.matches("#ring, .pin, svg *:not(text)")) continue;
    if (box.left < -1 || box.right > innerWidth + 1) found.push(`${name(e)} leaves the window`);
    const frame = e.parentElement.closest(".card, header, .plot svg")?.getBoundingClientRect();
    if (frame && (box.left < frame.left - 1 || box.right > frame.right + 1)) {
      found.push(`${name(e)} leaves its frame`);
    }
    if (e.matches("input, select, text, #view")) continue;
    if (e.clientWidth && e.scrollWidth > e.clientWidth + 1) found.push(`${name(e)} is too narrow`);
    if (getComputedStyle(e).overflowY === "hidden" && e.scrollHeight > e.clientHeight + 1) {
      found.push(`${name(e)} is too low`);
    }
  }
  return found;
}"""
expect.set_options(timeout=PATIENCE * 1000)


@contextmanager
def chromium(*options):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*_OPTIONS, *options])
        yield browser
        browser.close()


@contextmanager
def opened(browser, address, width=1366):
    """It fails if a script does, or if anything is loaded from elsewhere."""
    trouble, page = [], browser.new_page(viewport={"width": width, "height": SIZES[width]})
    own = address.rpartition("/")[0], "blob:"
    page.set_default_timeout(PATIENCE * 1000)
    page.on("pageerror", lambda error: trouble.append(error.stack))
    page.on("console", lambda line: "Security Policy" in line.text and trouble.append(line.text))
    page.on("request", lambda r: r.url.startswith(own) or trouble.append(r.url))
    try:
        page.goto(address)
        yield page
    finally:
        page.close()
        assert trouble == [], trouble


@contextmanager
def started(first_word, *arguments):
    """Yields a command's first note that begins so. It must end well at Ctrl-C."""
    command = [sys.executable, "-m", "so101_bringup.cli", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            lines = []
            while not (line := process.stderr.readline()).startswith(first_word):
                assert line, "".join(lines)
                lines.append(line)
            yield line
        finally:
            process.send_signal(signal.SIGINT)
            print(log := process.stderr.read())
    assert (process.returncode, "Traceback" in log) == (0, False), log


@contextmanager
def command_page(*arguments):
    with started("Open ", *arguments, "--listen", 0) as line:
        yield line.split()[1]


def look(page, name):
    """Asserts that nothing is clipped, and that Stop and the status are in view."""
    if folder := os.environ.get("SO101_SCREENSHOTS"):
        page.wait_for_timeout(700)  # for the next picture of the arm
        page.screenshot(path=Path(folder, f"{name}-{page.viewport_size['width']}.png"))
    assert (clipped := page.evaluate(_CLIPPED)) == [], clipped
    for always in ("#stop", "#account", "#kind"):
        expect(page.locator(always)).to_be_in_viewport(ratio=1)


def look_at_each_width(page, name):
    size = page.viewport_size
    for width, height in SIZES.items():
        page.set_viewport_size({"width": width, "height": height})
        look(page, name)
    page.set_viewport_size(size)


def turn_to(page, panel):
    page.locator("nav").get_by_role("link", name=panel, exact=True).click()
    expect(page.locator("nav [aria-current=page]")).to_have_text(panel)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def says(page, words, patience=PATIENCE):
    expect(page.locator("#account")).to_contain_text(words, timeout=patience * 1000)


def handles(page):
    """For each thing that is drawn: its column and row on the canvas, and its status."""
    return json.loads(page.locator("#stage").get_attribute("data-handles") or "{}")


def handle(page, name):
    """Where in the window it is drawn, once it is."""
    drawn = "name => name in JSON.parse(stage.dataset.handles ?? '{}')"
    page.wait_for_function(drawn, arg=name, polling=100)
    page.locator("#stage").scroll_into_view_if_needed()
    box = page.locator("#stage").bounding_box()
    return np.add((box["x"], box["y"]), handles(page)[name][:2])


def drag(page, start, way):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*np.add(start, way), steps=3)
    page.mouse.up()


def agree_to_all(page):
    """Starts the set-up, does whatever it asks, and returns its result's headline."""
    press(page, "Start set-up")
    result, asked = page.locator("#result-setup h3"), 0
    expect(page.locator("#start-setup")).to_be_disabled()
    while True:
        page.locator("#question:visible, #result-setup:visible").wait_for(timeout=PATIENCE * 10_000)
        if result.is_visible():
            look_at_each_width(page, "setup-ended")
            return result.text_content()
        look(page, f"setup-{(asked := asked + 1)}")
        button = page.locator("#answers button").first.element_handle()
        button.click()
        button.wait_for_element_state("hidden")
