"""The live page's server without a graph: who is let in, and how commands are carried out."""

import http.client
import json
import socket
import threading
import time
from contextlib import closing, contextmanager

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from so101_core.errors import BadInputError, So101Error
from so101_core.job import WallClock
from so101_web import server
from so101_web.access import Access
from so101_web.dispatcher import Account, Dispatcher


class Stage:
    """A view, and controls whose jobs run until they are ended."""

    def __init__(self):
        self.log, self.stopped = [], threading.Event()

    def setting(self):
        return {}

    state = pictures = setting

    def perform(self, task, job, _say):
        return self._work(task.do, job, list)

    def jog(self, job, targets):
        return self._work("jog", job, targets)

    def stop(self):
        self.stopped.set()

    def change_twin(self, command):
        raise BadInputError(f"Not {command.do}.")

    def _work(self, name, job, targets):
        self.log.append(name)
        try:
            while name != "home":
                self.log += [target.angle for target in targets()]
                job.sleep(0.005)
        except So101Error as error:
            self.log.append(error.code.label)
            raise
        return Account(message="Home.")

    def until(self, *log):
        deadline = time.monotonic() + 20
        while self.log != list(log) and time.monotonic() < deadline:
            time.sleep(0.005)
        assert self.log == list(log)


@contextmanager
def site(token=""):
    stage = Stage()
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        closing(Dispatcher(stage, WallClock())) as dispatcher,
        server.serving(listener, Access("127.0.0.1", 0, token), stage, dispatcher),
    ):
        stage.port = listener.getsockname()[1]
        yield stage


@pytest.fixture
def stage():
    with site() as made:
        yield made


def fetch(stage, path, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", stage.port)) as link:
        link.request("GET", path, headers=headers)
        reply = link.getresponse()
        return reply.status, reply.read().decode(), reply.headers


def tab(stage, path="/socket", **options):
    return connect(f"ws://127.0.0.1:{stage.port}{path}", proxy=None, max_queue=None, **options)


def command(link, do, **fields):
    link.send(json.dumps({"do": do, **fields}))


def heard(link, kind):
    while kind not in (message := json.loads(link.recv(20))):
        command(link, "seen")
    return message[kind]


@pytest.mark.parametrize(
    ("address", "host", "has_token"),
    [
        ("8101", "127.0.0.1", False),
        (" LocalHost:1 ", "localhost", False),
        ("[::1]:80", "::1", False),
        ("0.0.0.0:8101", "0.0.0.0", True),
        ("arm.local:8101", "arm.local", True),
    ],
)
def test_only_loopback_does_without_a_token(address, host, has_token):
    access = Access.at(address)
    assert (access.host, len(access.token) >= 24) == (host, has_token)


@pytest.mark.parametrize("address", ["", "arm", ":80", "70000", "a:b", "http://a:1", "u@a:1", "-1"])
def test_a_bad_address_is_refused_with_an_example(address):
    with pytest.raises(BadInputError, match="HOST:PORT"):
        Access.at(address)


def test_a_port_in_use_is_refused(stage):
    with pytest.raises(BadInputError, match=r"already in use\. Give another --listen"):
        server.bind(Access.at(str(stage.port)))


def test_the_page_is_served_and_may_load_nothing_from_elsewhere(stage):
    status, text, headers = fetch(stage, "/")
    assert (status, "Pick and place" in text) == (200, True)
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert [fetch(stage, path)[0] for path in ("/app.js", "/../dispatcher.py", "/no")] == [
        200,
        404,
        404,
    ]


def test_a_busy_computer_is_asked_for_its_state_less_often(stage):
    asked = []
    stage.state = lambda: asked.append(time.monotonic()) or {"late": True}
    with tab(stage) as link:
        for _ in range(6):
            heard(link, "state")
            command(link, "seen")
    assert asked[5] - asked[4] >= 0.4


def test_other_sites_pages_are_refused(stage):
    assert fetch(stage, "/", Host="other.example")[0] == 403
    for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
        with pytest.raises(InvalidStatus, match="403"):
            tab(stage, origin=origin)
    with tab(stage, origin=f"http://127.0.0.1:{stage.port}") as link:
        assert heard(link, "state")["job"] is None


def test_with_a_token_nothing_is_served_without_it():
    with site("secret") as stage:
        assert [fetch(stage, path)[0] for path in ("/", "/secre/", "/secret/")] == [403, 403, 200]
        with pytest.raises(InvalidStatus, match="403"):
            tab(stage)
        with tab(stage, "/secret/socket") as link:
            assert heard(link, "setting") == {}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[" * 900,
        '{"do": "dance"}',
        '{"do": "turn", "joint": 6, "angle": 0}',
        '{"do": "turn", "joint": 0, "angle": NaN}',
        '{"do": "reach", "position": [1e9, 0, 0]}',
    ],
    ids=range(6),
)
def test_what_is_no_command_moves_nothing(stage, text):
    with tab(stage) as link:
        link.send(text)
        assert heard(link, "refusal")["code"] == "bad_input"
        command(link, "home")
        stage.until("home")


def test_one_tab_waits_for_anothers_job_but_may_stop_it(stage):
    with tab(stage) as first, tab(stage) as second:
        command(first, "pick")
        stage.until("pick")
        command(second, "turn", joint=0, angle=0.5)
        assert heard(second, "refusal")["code"] == "busy"
        command(second, "stop")
        stage.until("pick", "stopped")
        assert stage.stopped.wait(20)


def test_a_jog_follows_its_tab_and_gives_way_to_its_next_job(stage):
    with tab(stage) as link:
        command(link, "turn", joint=0, angle=0.5)
        stage.until("jog", 0.5)
        command(link, "turn", joint=1, angle=0.25)
        stage.until("jog", 0.5, 0.25)
        command(link, "policy")
        stage.until("jog", 0.5, 0.25, "cancelled", "policy")
    stage.until("jog", 0.5, 0.25, "cancelled", "policy", "cancelled")


def test_a_tab_that_falls_silent_counts_as_closed(stage, monkeypatch):
    with tab(stage) as link:
        command(link, "pick")
        stage.until("pick")
        monkeypatch.setattr(server, "SILENCE", 0.2)
        stage.until("pick", "cancelled")


def test_a_tab_too_many_is_told_why(monkeypatch):
    monkeypatch.setattr(server, "MOST_TABS", 1)
    with site() as stage, tab(stage) as first:
        heard(first, "state")
        with tab(stage) as second, pytest.raises(ConnectionClosed, match="Close one"):
            second.recv(20)
