"""`so101 learn` and its corrections, on the twin."""

import shutil
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from so101.jobs.intervention import run_attended
from so101.jobs.teleoperation import leader_of
from so101.learning.collecting import Share, collect
from so101.learning.folder import LearningFolder
from so101.learning.recipe import Recipe
from so101.session.twin import aligned_twin
from so101.target import Target
from so101_act import shipped
from so101_act.rollout.request import RolloutRequest
from so101_core.errors import CollisionError, OutOfReachError
from so101_data.layout import STATE
from so101_data.reader import Dataset

WAVE = f"{Path(__file__).parents[3] / 'examples' / 'my_policy.py'}:Wave"


@pytest.mark.parametrize(("episodes", "shown", "rounds"), [(600, 300, 4), (7, 2, 3), (9, 4, 1)])
def test_the_rounds_use_up_the_budgets(episodes, shown, rounds):
    recipe = Recipe(episodes=episodes, demonstrations=shown, rounds=rounds, minutes=10)
    counts = [recipe.episodes_in(n) for n in range(rounds + 1)]
    assert (sum(counts), min(counts) > 0) == (episodes, True)
    assert sum(recipe.seconds_in(n + 1) for n in range(rounds)) == pytest.approx(600)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "Give --port PATH or --sim"),
        (["--sim", "--minutes", "nan"], "--minutes is nan"),
        (["--sim", "--rate", "95"], "such as 0.95"),
        (["--sim", "--episodes", "4", "--demonstrations", "4"], "Raise --episodes"),
        (["--port", "/dev/null", "--jobs", "2"], "one arm"),
        (["--sim", "--to", "in the bowl"], "only onto the plate"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(cli, tmp_path, options, words):
    run = cli("learn", "--out", tmp_path / "run", *options)
    assert (run.status, words in run.err, list(tmp_path.iterdir())) == (2, True, []), run


def test_each_twin_gets_its_own_seed_however_the_scene_is_spelled(tmp_path, monkeypatch):
    def opened(target):
        raise LookupError(target.seed)

    monkeypatch.setattr(Target, "open", opened)
    recipe = Recipe(episodes=4, demonstrations=2, rounds=1, minutes=1, jobs=2)
    seeds = []
    for scene, job in (("brick", 0), (" Brick", 0), (" Brick", 1)):
        with pytest.raises(LookupError) as opening:
            collect(Share(Target(sim=True, scene=scene), recipe, tmp_path, 0, job))
        seeds += opening.value.args
    assert seeds[0] == seeds[1] != seeds[2]


@pytest.mark.parametrize(
    ("target", "error", "openings"),
    [
        (Target(sim=True), OutOfReachError, 3),
        (Target(sim=True), CollisionError, 1),
        (Target(port=Path("/dev/null")), OutOfReachError, 1),
    ],
)
def test_only_a_twins_table_is_laid_afresh_and_only_while_that_helps(
    tmp_path, monkeypatch, target, error, openings
):
    counts = [2, 5, 5, 9]

    def record(_plan, tally, *_rest):
        tally.episodes = counts.pop(0)
        raise error("It lies against the bowl.")

    monkeypatch.setattr(Target, "open", lambda _self: nullcontext(SimpleNamespace(record=record)))
    with pytest.raises(error):
        collect(Share(target, Recipe(), tmp_path, 0, 0))
    assert len(counts) == 4 - openings


def test_a_person_takes_over_without_a_jump(tmp_path):
    keys = iter([[]] * 20 + [["space"]] + [[]] * 60 + [["k"], ["q"]])
    request = RolloutRequest(controller=WAVE, dataset=tmp_path / "corrections")
    with Target(sim=True).open() as session, leader_of(session, None, None) as leader:
        assert run_attended(session, leader, request, lambda: next(keys), print) == 1
    (episode,) = (dataset := Dataset(request.dataset)).episodes
    table = dataset.table(episode)
    assert dataset.note(episode, table).is_correction
    assert np.abs(np.diff(table[STATE], axis=0)).max() < 5
    assert np.ptp(table[STATE], axis=0).max() > 2


@pytest.mark.slow
def test_the_expert_corrects_a_policy_that_knows_another_rig(tmp_path):
    target = Target(sim=True, rig_seed=6)
    aligned_twin(target)
    folder, recipe = LearningFolder(tmp_path), Recipe(episodes=4, demonstrations=1, rounds=1)
    shutil.copytree(shipped.FOLDER, folder.run(1))
    card = folder.run(1) / "so101.json"
    with target.open() as session:
        ours = session.workcell().alignment.calibration
    card.write_text(card.read_text().replace(shipped_calibration(), ours))
    collect(Share(target, recipe, tmp_path, 1, 0))
    trials, dataset = folder.trials(1, 0), Dataset(folder.dataset(1, 0))
    notes = [dataset.note(each, dataset.table(each)) for each in dataset.episodes]
    assert len(trials) == 3
    assert [n.failure_class for n in notes] == [t.takeover for t in trials if t.corrected] != []


def shipped_calibration():
    from so101_act.metadata import load_metadata

    return load_metadata(shipped.FOLDER).calibration


@pytest.mark.slow
def test_a_run_in_miniature_resumes_and_refuses_another_recipe(cli, tmp_path):
    command = "learn", "--sim", "--out", tmp_path, "--episodes", 3, "--minutes", 0.1, "--jobs", 1
    command += "--demonstrations", 1
    first = cli(*command, "--rounds", 2, "--hours", 1e-6, "--json").json
    assert [each["trials"] for each in first["rounds"]] == [1]
    assert cli(*command, "--rounds", 1).status == 2
    whole = cli(*command, "--rounds", 2, "--json").json
    assert (whole["rounds"][:1], len(whole["rounds"])) == (first["rounds"], 2)
    assert (tmp_path / "curve.png").exists()
    assert cli("run", "--sim", "--checkpoint", whole["policy"], "--gentle", "--json").json["ticks"]
