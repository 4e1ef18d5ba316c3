"""The graph ends for a job that needs the arm to itself, and starts again after it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import pytest
from fake_graph import FakeGraph, eventually
from sample_files import furnish

from so101.target import Target
from so101_core.errors import BadInputError, BusLostError, BusyError, NodeLostError
from so101_web.arm_owner import ArmOwner, Graph
from so101_web.commands import Learn, Start, Stop
from so101_web.dispatcher import Dispatcher
from so101_web.learning.job import LearningJob
from so101_web.library.folders import Folders
from so101_web.reports import Account


class Sole(FakeGraph):
    unplugged = False

    def prepare(self, task):
        if task.name == "bad":
            raise BadInputError("Not that.")
        return lambda job, progress: self.perform(task, job, progress)


@contextmanager
def owned():
    sole, ending = Sole(), threading.Event()
    owner = ArmOwner({}, {"learn": sole})

    def check():
        if ending.is_set():
            raise NodeLostError

    @contextmanager
    def graph():
        if sole.unplugged:
            raise BusLostError("No servo answers.", "Plug the arm in.")
        sole.log.append("started")
        yield Graph(fake := FakeGraph(), fake, check)
        sole.log.append("parked")

    with closing(Dispatcher(owner, print)) as dispatcher, ThreadPoolExecutor(1) as pool:
        running = pool.submit(owner.run, graph, list, dispatcher.end_jobs)
        try:
            eventually(lambda: owner.state()["arm"])
            yield sole, owner, dispatcher
        finally:
            sole.endings.put(Account())
            ending.set()
            with suppress(NodeLostError):
                running.result()


def result_of(dispatcher, name):
    return eventually(lambda: dispatcher.state()["results"].get(name))


def test_the_graph_makes_way_and_comes_back_after_a_stop():
    with owned() as (sole, owner, dispatcher):
        first = owner.setting()
        dispatcher.take("tab", Learn(do="learn", name="cube"))
        sole.until("started", "parked", "learn")
        assert (owner.state()["arm"], owner.setting()["arm"]) == (None, None)
        dispatcher.take("tab", Stop(do="stop"))
        sole.until("started", "parked", "learn", "stopped", "started")
        assert result_of(dispatcher, "learn")["code"] == "stopped"
        assert eventually(lambda: owner.setting() == first)


def test_stop_reaches_an_arm_that_parks_at_the_end_and_no_job_begins():
    sole = Sole()
    with closing(Dispatcher(ArmOwner({}, {"learn": sole}), print)) as dispatcher:
        dispatcher.end_jobs()
        dispatcher.take("tab", Stop(do="stop"))
        eventually(sole.stopped.is_set)
        with pytest.raises(BusyError, match="The page is ending"):
            dispatcher.take("tab", Learn(do="learn", name="cube"))


def test_it_knows_when_no_graph_would_park_the_arm():
    with owned() as (sole, owner, dispatcher):
        dispatcher.take("tab", Learn(do="learn", name="cube"))
        sole.until("started", "parked", "learn")
        assert owner.left_holding
        sole.endings.put(Account())
        eventually(lambda: not owner.left_holding)


def test_the_page_outlasts_a_graph_that_cannot_start_again():
    with owned() as (sole, owner, dispatcher):
        dispatcher.take("tab", Learn(do="learn", name="cube"))
        sole.until("started", "parked", "learn")
        sole.unplugged = True
        sole.endings.put(Account())
        assert "Plug the arm in." in eventually(lambda: owner.state()["trouble"])
        eventually(lambda: not owner.state()["starting"] and result_of(dispatcher, "learn"))
        assert owner.left_holding
        sole.unplugged = False
        sole.endings.put(Account())
        dispatcher.take("tab", Learn(do="learn", name="cube"))
        eventually(lambda: owner.state()["arm"])
        assert (owner.state()["trouble"], owner.left_holding) == ("", False)


def test_a_job_that_is_refused_leaves_the_graph_running():
    with owned() as (sole, _, dispatcher):
        dispatcher.take("tab", Learn(do="learn", name="bad"))
        assert result_of(dispatcher, "learn")["message"] == "Not that."
        dispatcher.take("tab", Start(do="setup"))
        assert "joined a graph" in result_of(dispatcher, "setup")["message"]
        assert sole.log == ["started"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"name": "first"}, "Resume it, or give a new name"),
        ({"resume": True}, "no run 'new' to resume"),
        ({"episodes": 2}, "Give 5 to"),
        ({"minutes": 0.0}, "Give over 0"),
        ({"where": "bowl"}, "only onto the plate"),
    ],
)
def test_a_run_that_cannot_be_learned_is_refused_beforehand(tmp_path, fields, words):
    job = LearningJob(lambda: Target(sim=True), Folders(furnish(tmp_path)))
    with pytest.raises(BadInputError, match=words):
        job.prepare(Learn(**{"do": "learn", "name": "new"} | fields))
