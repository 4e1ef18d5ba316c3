"""The live page's server without a graph: who is let in, and how commands are carried out."""

import http.client
import json
import threading
import time
from contextlib import closing

import pytest
from fake_graph import eventually, served
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from so101_core.errors import BadInputError
from so101_web import server
from so101_web.access import Access
from so101_web.reports import Account


@pytest.fixture
def stage(tmp_path):
    with served(tmp_path) as made:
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
    while isinstance(text := link.recv(20), bytes) or kind not in json.loads(text):
        command(link, "seen")
    return json.loads(text)[kind]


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
    assert fetch(stage, "/library", Origin="http://other.example")[0] == 403
    for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
        with pytest.raises(InvalidStatus, match="403"):
            tab(stage, origin=origin)
    with tab(stage, origin=f"http://127.0.0.1:{stage.port}") as link:
        assert heard(link, "state")["job"] is None


def test_with_a_token_nothing_is_served_without_it(tmp_path):
    with served(tmp_path, token="secret") as stage:
        assert [fetch(stage, path)[0] for path in ("/library", "/secret/library")] == [403, 200]
        assert [fetch(stage, path)[0] for path in ("/", "/secre/", "/secret/")] == [403, 403, 200]
        with pytest.raises(InvalidStatus, match="403"):
            tab(stage)
        with tab(stage, "/secret/socket") as link:
            assert heard(link, "setting")["twin"]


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


def test_a_tab_too_many_is_told_why(monkeypatch, tmp_path):
    monkeypatch.setattr(server, "MOST_TABS", 1)
    with served(tmp_path) as stage, tab(stage) as first:
        heard(first, "state")
        with tab(stage) as second, pytest.raises(ConnectionClosed, match="Close one"):
            second.recv(20)


def test_a_download_that_cannot_be_given_says_why(stage):
    status, text, _ = fetch(stage, "/episodes?dataset=..%2Fother")
    assert (status, text) == (400, "There is no dataset '../other'. Choose one from the list.")


def test_a_recording_outlives_its_tab_and_any_other_may_stop_it(stage):
    with tab(stage) as link:
        command(link, "record", name="cube", episodes=3)
        stage.until("record")
    with tab(stage) as link:
        for _ in range(3):
            assert heard(link, "state")["job"]["ending"] is False
            command(link, "seen")
        command(link, "stop")
        stage.until("record", "stopped")


@pytest.mark.parametrize("then", [{"do": "home"}, {"do": "turn", "joint": 0, "angle": 0.5}])
def test_a_command_just_after_a_stop_is_neither_refused_nor_stopped(stage, then):
    answered, stop = threading.Event(), stage.stop
    stage.stop = lambda: (answered.wait(20), stage.log.append("held"), stop())
    with tab(stage) as link:
        command(link, "turn", joint=1, angle=0.25)
        stage.until("jog", 0.25)
        command(link, "stop")
        command(link, **then)
        stage.until("jog", 0.25, "stopped")
        answered.set()
        stage.until(
            "jog", 0.25, "stopped", "held", *(["jog", 0.5] if "joint" in then else ["home"])
        )


def test_a_result_stays_while_the_next_job_runs(stage):
    with tab(stage) as link:
        command(link, "pick")
        stage.endings.put(Account(message="Placed."))

        def next_state():
            command(link, "seen")
            return heard(link, "state")

        eventually(lambda: "pick" in next_state()["results"])
        command(link, "doctor")
        state = eventually(lambda: (latest := next_state())["job"] and latest)
        assert state["results"]["pick"]["message"] == "Placed."
