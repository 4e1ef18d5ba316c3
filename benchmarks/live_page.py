"""What the live page costs the control loop, with its server and a client on the same computer.

./so101 exec python benchmarks/live_page.py [--rounds N] [--seconds N]

The graph is a real arm's: on the twin's serial port, in real time, with MJPEG files of the twin's
pictures for cameras. The arm swings to and fro, and the wrist's tags are read as in a descent.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import av
import numpy as np
from apriltag_msgs.msg import AprilTagDetectionArray
from playwright.sync_api import sync_playwright
from sensor_msgs.msg import JointState
from websockets.sync.client import connect

from so101.ros.client import ClientNode, connected
from so101_bringup.graph.nodes import START_TIME
from so101_bringup.graph.options import GraphOptions
from so101_bringup.graph.private import private_domain
from so101_bringup.graph.supervisor import running
from so101_core.config import load_config
from so101_core.job import JobClock, WallClock, wait_for
from so101_core.kinematics import load_model
from so101_core.paths import PathPlanner
from so101_eval.episode import Setup
from so101_perception.intrinsics.intrinsics_file import write_intrinsics
from so101_ros.arm import ArmClient
from so101_ros.convert import seconds
from so101_sim.direct import TwinCamera, TwinClock

SWING = np.array([0.5, 0, 0, 0, 0.5])
Samples = dict[str, list[float]]


def filmed_cameras(folder: Path) -> Path:
    """A configuration whose cameras are videos."""
    config, cameras = load_config(), {}
    with closing(Setup().twin(config, 0)) as twin:
        for name in ("wrist", "overhead"):
            frame = TwinCamera(twin, name, TwinClock(twin)).next_frame(0.2)
            write_intrinsics(folder / f"{name}.yaml", frame.lens, name)
            rate, picture = round(config.cameras.named(name).rate), frame.rgb
            with av.open(str(folder / f"{name}.avi"), "w") as video:
                stream = video.add_stream("mjpeg", rate, bit_rate=picture.size * rate)
                stream.height, stream.width, stream.pix_fmt = *picture.shape[:2], "yuvj422p"
                for _ in range(3 * rate):
                    video.mux(stream.encode(av.VideoFrame.from_ndarray(picture)))
            cameras[name] = {"device": f"{name}.avi", "intrinsics": f"{name}.yaml"}
    (path := folder / "config.yaml").write_text(json.dumps({"cameras": cameras}))
    return path


@contextmanager
def started(first_word: str, *arguments: object) -> Iterator[str]:
    """Runs a command, and yields its first line that begins with this word."""
    command = [sys.executable, "-m", "so101_bringup.cli", *map(str, arguments)]
    # As in a terminal of its own, under a shell: Linux shares the CPU out among sessions first.
    command = ["sh", "-c", 'trap : TERM; "$@"; exit', "sh", *command]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            yield next(line for line in process.stderr if line.startswith(first_word))
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def fed() -> Iterator[None]:
    """A client that takes all that a tab would, and draws nothing, as if on another computer."""
    with started("Open ", "live", "--listen", 0) as line:
        origin, done, pictures = line.split()[1].rstrip("/"), threading.Event(), []

        def listen() -> None:
            with connect(
                f"{origin.replace('http', 'ws', 1)}/socket", origin=origin, proxy=None
            ) as socket:
                while not done.is_set():
                    if isinstance(message := socket.recv(), bytes):
                        pictures.append(message[0])
                    else:
                        socket.send('{"do": "seen"}')

        with ThreadPoolExecutor(1) as pool:
            listening = pool.submit(listen)
            try:
                if not wait_for(WallClock(), lambda: len(set(pictures)) == 2 or None, START_TIME):
                    sys.exit("The page's server sends no pictures.")
                yield
            finally:
                done.set()
                listening.result()


@contextmanager
def watched() -> Iterator[None]:
    with started("Open ", "live", "--listen", 0) as line, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(line.split()[1])
        page.wait_for_selector("#overhead-camera:not(.stale)", timeout=120_000)
        page.wait_for_timeout(3000)
        yield


def swing(client: ClientNode, driver: ArmClient, duration: float, samples: Samples) -> None:
    readings, pictures = [], []

    def hear(stamps: list[float], name: str, message: Any) -> None:
        stamps.append(seconds(message.header.stamp))
        samples[name].append(client.time.now() - stamps[-1])

    topics = [
        (JointState, "joint_states", partial(hear, readings, "A reading's age")),
        (AprilTagDetectionArray, "wrist_camera/detections", partial(hear, pictures, "Tags' age")),
    ]
    paths, side = PathPlanner(load_model(), client.config), 1
    with driver.claimed(JobClock(client.time)) as arm:
        heard = client.run(lambda: [client.create_subscription(*each, 100) for each in topics])
        end = client.time.now() + duration
        while client.time.now() < end:
            arm.follow(paths.timed([arm.joints()[:5], paths.home + (side := -side) * SWING], 0.3))
        client.run(lambda: [*map(client.destroy_subscription, heard)])
    samples["The driver's period"] += np.diff(readings).tolist()
    samples["Time between tags"] += np.diff(pictures).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=20)
    given = parser.parse_args()
    cases = {"No page": nullcontext, "A client that draws nothing": fed, "Chromium": watched}
    samples: dict[str, Samples] = {name: defaultdict(list) for name in cases}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ["ROS_DOMAIN_ID"] = str(stack.enter_context(private_domain()))
        options = GraphOptions(folder / "arm", config=filmed_cameras(folder), fits=folder)
        stack.enter_context(started("Serving", "twin", "--link", options.port))
        graph = stack.enter_context(running(options, lambda *_: None))
        client = stack.enter_context(connected(watch=graph.check))
        client.wait_until_ready(START_TIME)
        client.trigger("servo_driver", "home", 60)
        driver = client.run(lambda: ArmClient(client))
        for name, case in [*cases.items()] * given.rounds:
            with case():
                swing(client, driver, given.seconds, samples[name])
    print(f"| Mean, median, 99th percentile (ms) | {' | '.join(cases)} |\n|---|---|---|---|")
    for name in sorted(samples["No page"]):
        figures = ([np.mean(s[name]), *np.percentile(s[name], [50, 99])] for s in samples.values())
        cells = (", ".join(f"{1e3 * figure:.1f}" for figure in each) for each in figures)
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
