"""Trials as on a real arm: nothing here asks the twin's judge, but the test itself."""

import math
from types import SimpleNamespace

import pytest

from so101.jobs.pick_request import PickRequest
from so101.target import Target
from so101_act import shipped
from so101_act.rollout.request import RolloutRequest
from so101_core.errors import BadInputError, CollisionError, IdlePolicyError
from so101_eval.comparison import Trial, page, standings
from so101_eval.trials import TrialLog, Trials


def policies(task=""):
    return {name: RolloutRequest(task=task, fps=fps) for name, fps in (("good", 30), ("bad", 20))}


def test_each_policy_finds_the_cube_where_the_other_did(tmp_path, monkeypatch):
    starts = []
    with Target(sim=True, profile="ideal", seed=2).open() as session, session.held():

        def run_policy(request, figures, _say, by_twin):
            assert not by_twin
            starts.append(session.twin.plant.data.body("cube").xpos[:2].copy())
            if request.fps == 20:
                raise IdlePolicyError("It stood still.")
            figures["verdict"] = "success"
            return session.pick_place(PickRequest()).message

        monkeypatch.setattr(session, "run_policy", run_policy)
        session.operator, before = None, session.twin.plant.data.body("cube").xpos[:2].copy()
        next(Trials(session, policies(), TrialLog.open(tmp_path, "job"), 0, print).run(1))
        resumed = TrialLog.open(tmp_path, "job")
        assert len([*Trials(session, policies(), resumed, 0, print).run(1)]) == 1
    assert math.dist(*starts) < 0.012 < math.dist(before, starts[0])
    assert [(t["policy"], t["success"]) for t in resumed.trials] == [("good", True), ("bad", False)]


def test_another_task_is_set_up_and_judged_by_a_person_and_a_hit_ends_it(tmp_path, monkeypatch):
    asked, endings = [], iter(["It has had its time.", CollisionError("It hit.", "")])

    def run_policy(_request, figures, *_, **__):
        figures["verdict"] = "unjudged"
        if isinstance(ending := next(endings), Exception):
            raise ending
        return ending

    with Target(sim=True, profile="ideal").open() as session, session.held():
        monkeypatch.setattr(session, "run_policy", run_policy)
        session.operator, log = None, TrialLog.open(tmp_path, "job")
        with pytest.raises(BadInputError, match="terminal"):
            Trials(session, policies("Fold the towel"), log, 0, print)
        answer = lambda request: asked.append(request.kind) or True  # noqa: E731
        session.operator = SimpleNamespace(do=answer, says=answer)
        with pytest.raises(CollisionError):
            [*Trials(session, policies("Fold the towel"), log, 0, print).run(5)]
    assert asked == ["set_up_scene", "judge_trial", "set_up_scene"]
    assert [t["success"] for t in TrialLog.open(tmp_path, "job").trials] == [True, False]


def test_policies_are_compared_scene_by_scene():
    outcomes = {"<a>": [False] * 6 + [True, True, None], "b": [True] * 7 + [False, True]}
    trials = {
        name: {n: Trial(s, "<i>") for n, s in enumerate(own)} for name, own in outcomes.items()
    }
    best, other = ranked = standings(trials)
    assert (best["policy"], best["count"], other["of"], other["unjudged"]) == ("b", 8, 8, 1)
    assert (other["won"], other["lost"], other["p"]) == (1, 6, pytest.approx(2 * 8 / 2**7))
    html = page("Title", ranked, trials)
    assert ("&lt;a&gt;" in html, "<a>" in html, "<i>" in html) == (True, False, False)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "--checkpoint"),
        (["--checkpoint", shipped.FOLDER], "--out"),
        (["--checkpoint", shipped.FOLDER, "--profile", "harsh"], "no profile"),
    ],
)
def test_eval_on_a_port_refuses_before_it_opens_it(cli, tmp_path, options, words):
    run = cli("eval", "--port", tmp_path / "none", *options)
    assert (run.status, words in run.err) == (2, True)
