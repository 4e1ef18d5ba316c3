"""The page in real Chromium, with a stand-in for the graph: each job at each width."""

import re
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest

pytest.importorskip("playwright", reason="needs Playwright")

from fake_graph import CAMERA, LENS, PICTURE, eventually, served
from page_driving import (
    CHROMIUM,
    chromium,
    look,
    opened,
    press,
    says,
    turn_to,
)
from playwright.sync_api import expect
from sample_files import furnish

from so101_core.config import load_config
from so101_core.errors import BusLostError
from so101_core.frames import apply, inverse
from so101_perception.tags.pnp import project
from so101_web.reports import Account

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
JAM = {
    "code": "jam",
    "joint": "gripper",
    "evidence": "The jaw stalls 61 deg short of open. It travels 1 deg; the URDF has 110. The bus "
    "cannot tell a wrong range from something in the way.",
    "next_step": "Clear what stops the jaw. If nothing does, run 'so101 calibrate'.",
}
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    """Without WebGL, which costs seconds on a computer without a GPU."""
    with chromium("--disable-3d-apis") as made:
        yield made


@pytest.fixture
def fake(tmp_path):
    with served(furnish(tmp_path)) as made:
        yield made


@pytest.fixture
def page(browser, fake):
    with opened(browser, fake.address) as made:
        says(made, "Ready")
        yield made


def finish(fake, job, account):
    """Returns the task that the page sent."""
    task = eventually(lambda: fake.tasks and fake.tasks[-1].do == job and fake.tasks[-1])
    fake.endings.put(account)
    return task


def in_view(page, selector):
    expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("width", [390, 1366, pytest.param(1920, marks=pytest.mark.slow)])
def test_each_job_is_done_with_nothing_clipped_and_its_answer_in_view(browser, fake, width):
    with opened(browser, fake.address, width) as page:
        expect(page.locator("#kind")).to_have_text("Simulated")
        expect(page.locator("#elbow_flex .load")).to_have_text("load −65 %")
        in_view(page, "#overall")
        page.get_by_label("Pick up").fill(MARKUP)
        press(page, "Pick and place")
        setbacks = ["slip, in carry: The jaws closed by 9 mm. Took it again, more firmly."] * 3
        assert finish(fake, "pick", Account("no_cube", f"No {MARKUP}.", setbacks)).what == MARKUP
        says(page, f"No {MARKUP}.")
        in_view(page, "#result-pick")
        look(page, "fake-pick")

        turn_to(page, "Move")
        expect(page.locator("#angles-plot")).to_contain_text(re.compile("seconds.*−100.*100"))
        look(page, "fake-move")

        turn_to(page, "Record")
        page.get_by_label("Episodes in all").fill("7")
        press(page, "Start recording")
        eventually(lambda: fake.tasks[-1].do == "record")
        fake.progress.ask("Please move the plate.")
        says(page, "Your turn Please move the plate.")
        assert finish(fake, "record", Account(message="It holds 7.")).episodes == 7
        in_view(page, "#result-record")
        look(page, "fake-record")

        page.get_by_role("link", name="Watch the episodes").click()
        page.get_by_role("button", name="Episode 1").click()
        expect(page.locator("#episode-title")).to_have_text("Episode 1")
        expect(page.locator("#videos figcaption")).to_have_text(["wrist", "overhead"])
        press(page, "Play")
        page.wait_for_function("() => videos.querySelector('video').currentTime > 0", polling=50)
        look(page, "fake-episodes")

        turn_to(page, "Learn")
        expect(page.locator("#run-figures")).to_contain_text("25 of 30")
        expect(page.locator("#curve circle")).to_have_count(2)
        look(page, "fake-learn")

        page.get_by_role("link", name="Try its policy").click()
        expect(page.locator("#policies")).to_have_value("first")
        press(page, "Run policy")
        outcome = Account(
            "misplaced", "It lies 80 mm off.", figures={"Steps": "9"}, verdict="failure"
        )
        assert finish(fake, "policy", outcome).name == "first"
        expect(page.locator("#tally")).to_contain_text("0 of 1 judged run")
        in_view(page, "#result-policy")
        look(page, "fake-policy")

        turn_to(page, "Health")
        press(page, "Ask the doctor")
        finish(fake, "doctor", Account("jam", "The doctor found: jam.", findings=[JAM]))
        in_view(page, ".next-step")
        expect(page.locator("#gripper")).to_have_class("card error")
        look(page, "fake-doctor")


def test_a_camera_is_enlarged_and_clicks_in_it_name_the_thing_and_the_place(page):
    picture = page.locator("#overhead-camera canvas")
    expect(picture).to_have_attribute("width", str(PICTURE[0]))
    small = picture.bounding_box()["width"]
    page.locator("#overhead-camera").get_by_role("button", name="Enlarge").click()
    box = picture.bounding_box()
    assert box["width"] > 3 * small
    for point in ((0.3, 0.1, 0), (0.35, -0.2, 0)):
        off_centre = project(LENS, apply(inverse(CAMERA), point)) - np.divide(PICTURE, 2)
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.click(*middle + off_centre * box["width"] / PICTURE[0])
    expect(page.get_by_label("Pick up")).to_have_value("cube")
    place = page.get_by_label("Put it").input_value().split()
    assert list(map(float, place[1:])) == pytest.approx((0.35, -0.2), abs=0.004)
    look(page, "fake-enlarged")


def test_a_side_action_leaves_the_running_status_alone(page, fake):
    press(page, "Pick and place")
    says(page, "Picking")
    turn_to(page, "Health")
    page.get_by_text("Give the twin a fault").click()
    press(page, "Inject fault")
    expect(page.locator("#notice")).to_have_text("The twin has the fault.")
    says(page, "Picking")
    page.keyboard.press("Escape")
    fake.until("pick", "stopped")


def test_a_claim_that_lingers_disables_no_button(page, fake):
    fake.arm["client"] = "pick_place"
    says(page, "The arm is moved by pick_place")
    assert page.get_by_role("button", name="Pick and place").is_enabled()


def test_a_jaw_that_presses_on_nothing_known_is_not_green(page, fake):
    expect(page.locator("#gripper")).to_have_class("card ok")
    fake.arm["jaws"] = {"gap": 0.03, "pressing": True}
    expect(page.locator("#gripper")).to_have_class("card warn")
    expect(page.locator("#overall")).to_have_text("Check")
    expect(page.locator("#troubles")).to_contain_text("If the jaws are empty, it is jammed")


def test_stop_is_disabled_once_the_server_has_gone(browser, tmp_path):
    server = served(tmp_path)
    with opened(browser, server.__enter__().address) as page:
        expect(page.locator("#stop")).to_be_enabled()
        server.__exit__(None, None, None)
        says(page, "run so101 stop, or cut its power")
        assert page.locator("#stop").is_disabled()
        assert page.get_by_role("button", name="Pick and place").is_disabled()


@pytest.mark.slow
def test_stop_is_disabled_while_the_server_is_silent(page, fake):
    state, silent = fake.state, [True]
    fake.state = lambda: eventually(lambda: not silent) and state()
    expect(page.locator("#stop")).to_be_disabled()
    silent.clear()
    expect(page.locator("#stop")).to_be_enabled()


@pytest.mark.parametrize(
    ("gone", "advice"),
    [
        pytest.param(["overhead"], "with its wrist camera", marks=pytest.mark.slow),
        pytest.param(["wrist"], "in a camera's picture", marks=pytest.mark.slow),
        (["wrist", "overhead"], "picks without looking"),
    ],
)
def test_it_shows_the_cameras_that_there_are(browser, tmp_path, gone, advice):
    (path := tmp_path / "config.yaml").write_text(str({"cameras": dict.fromkeys(gone, "none")}))
    with served(tmp_path, load_config(path)) as fake, opened(browser, fake.address) as page:
        expect(page.locator("#pick-help")).to_contain_text(advice)
        expect(page.locator(".camera")).to_have_count(2 - len(gone))
        look(page, f"fake-without-{'-'.join(gone)}")
        turn_to(page, "Record")
        expect(page.locator("#record-lacks")).to_contain_text("this arm has no")
        expect(page.get_by_role("button", name="Start recording")).to_be_disabled()
        turn_to(page, "Episodes")
        expect(page.locator("#dataset-about")).to_contain_text("There is no dataset")


def test_a_graph_that_cannot_start_again_is_explained_on_a_phone(browser, fake):
    def unplugged():
        raise BusLostError("No servo answers on /dev/ttyACM0.", "Plug the arm in.")
        yield

    with opened(browser, fake.address, 390) as page:
        says(page, "Ready")
        fake.owner._use(fake.owner._open(contextmanager(unplugged), ExitStack(), again=True))
        says(page, "The arm has not started")
        expect(page.get_by_text("Plug the arm in.")).to_be_in_viewport(ratio=0.99)
        look(page, "not-started")
