"""Stands in for a graph behind the page: a view that a test sets, and jobs that it ends."""

import queue
import socket
import threading
import time
from contextlib import closing, contextmanager

import cv2
import numpy as np

from so101_core.config import load_config
from so101_core.errors import BadInputError, So101Error
from so101_core.frames import from_rpy, transform
from so101_core.joints import JOINTS
from so101_web.access import Access
from so101_web.arm_messages import arm_setting, item_content, rows
from so101_web.arm_owner import ArmOwner, Graph
from so101_web.library.folders import Folders
from so101_web.library.routes import library_routes
from so101_web.reports import Account
from so101_web.server import address_of
from so101_web.setup.sheet import sheet_routes
from so101_web.shapes.choice import arm_shape
from so101_web.sightings import table_from_picture
from so101_web.site import site
from so101_web.table_memory import Item

# 0.8 m over the table and looking straight down, with +x at the bottom of its picture.
CAMERA = from_rpy((0.25, 0, 0.8), (np.pi, 0, np.pi / 2))
LENS, PICTURE = np.array([[400.0, 0, 320], [0, 400, 180], [0, 0, 1]]), (640, 360)
THINGS = [
    Item("cube", "cube", transform((0.3, 0.1, 0.013)), (0.03,) * 3, (0.95, 0.33, 0.27), True),
    Item("plate", "plate", transform((0.22, -0.12, 0)), (0.1, 0.1, 0.002), (0.1, 0.1, 0.1), True),
    Item(
        "blue brick", "brick", transform((0.34, -0.02, 0.008)), (0.04, 0.02, 0.02), (0.1, 0.3, 0.9)
    ),
    Item("green bowl", "bowl", transform((0.2, 0.2, 0.018)), (0.11, 0.11, 0.04), (0.2, 0.7, 0.4)),
]


def eventually(condition):
    deadline = time.monotonic() + 20
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.005)
    assert value
    return value


class FakeGraph:
    def __init__(self, config=None):
        self.config = config = config or load_config()
        self.log, self.tasks, self.stopped = [], [], threading.Event()
        self.endings = queue.SimpleQueue()
        """A job runs until it is interrupted, or an Account is put here."""
        self.progress = None
        model, q = config.arm.nominal, np.array([*config.arm.home, 0.2])
        self._names = config.cameras.names[::-1]
        jpeg = cv2.imencode(".jpg", np.full((*PICTURE[::-1], 3), 140, np.uint8))[1].tobytes()
        self._pictures = dict.fromkeys(range(len(self._names)), jpeg)
        onto = table_from_picture(LENS, PICTURE, CAMERA, 0.0).tolist()
        self.arm = {
            "late": False,
            "angles": q.tolist(),
            "bodies": [rows(pose) for pose in model.bodies(q)],
            "tool": model.tool_pose(q)[:3, 3].tolist(),
            "servos": {name: [-0.65, 41.0, 12.1] for name in JOINTS},
            "jaws": {"gap": 0.03, "pressing": False},
            "health": {name: {"level": "ok", "message": "Healthy."} for name in JOINTS},
            "client": "",
            "fault": "",
            "aligned": True,
            "table_height": config.table.height,
            "corner_tags": [],
            "phase": "",
            "path": [],
            "reach": [],
            "things": [item_content(item) for item in THINGS] if self._names else [],
            "cameras": {name: {"tags": [], "table_from_picture": onto} for name in self._names},
        }

    def setting(self):
        faults = {"jam": {"meaning": "the joint is stuck", "joints": JOINTS}}
        return arm_setting(self.config, self._names) | {"faults": faults}

    def state(self):
        return self.arm | {"time": time.monotonic()}

    def pictures(self):
        return self._pictures

    def perform(self, task, job, progress):
        self.progress = progress
        self.tasks.append(task)
        return self._work(task.do, job, list)

    def jog(self, job, targets):
        return self._work("jog", job, targets)

    def stop(self):
        self.stopped.set()

    def change_twin(self, command):
        if command.do == "lay":
            raise BadInputError("That is off the table.")
        return "The twin has the fault."

    def until(self, *log):
        eventually(lambda: self.log == list(log))

    def _work(self, name, job, targets):
        self.log.append(name)
        try:
            while name != "home" and self.endings.empty():
                self.log += [getattr(target, "angle", "reach") for target in targets()]
                job.sleep(0.005)
        except So101Error as error:
            self.log.append(error.code.label)
            raise
        return Account(message="Home.") if name == "home" else self.endings.get()


class IdleJob:
    """A sole job that is offered, and never begun."""

    def state(self):
        return {"running": None}


@contextmanager
def served(folder, config=None, token="", jobs=None):
    """Yields a FakeGraph, which then has the page's `port`, `address` and `owner`."""
    fake, access = FakeGraph(config), Access("127.0.0.1", 0, token)
    owner = ArmOwner({"twin": True, "folder": str(folder)}, jobs or {"learn": IdleJob()})
    routes = library_routes(Folders(folder)) | sheet_routes()
    routes["shape"] = lambda _query: arm_shape(fake.config)
    with (
        closing(socket.create_server(("127.0.0.1", 0))) as listener,
        owner.attached(Graph(fake, fake)),
        site(listener, access, owner, routes, print),
    ):
        fake.port, fake.address = listener.getsockname()[1], address_of(access, listener)
        fake.owner = owner
        yield fake
