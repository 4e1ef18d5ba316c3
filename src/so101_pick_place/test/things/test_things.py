"""Picks of things without tags on one homemade rig, against the twin's judge."""

import math
from contextlib import closing, contextmanager
from dataclasses import replace

import numpy as np
import pytest

from harness.driven_twin import DrivenTwin
from so101.jobs.objects import objects
from so101.jobs.pick_request import PickRequest
from so101_core.errors import Code
from so101_core.frames import apply, inverse
from so101_data.reader import Dataset
from so101_eval.alignments import fits_for
from so101_eval.episode import Setup
from so101_eval.play import run_episode
from so101_recorder.plan import RecordingFormat, RecordingPlan, Tally
from so101_sim.twin import Twin
from so101_sim.world.footprint import Footprint
from so101_sim.world.tabletop import Container, Goal, Paint, Toy
from so101_sim.world.tabletop_sampling import PAINTS

SETUP = Setup("homemade", rig_seed=1, align=True, scene="objects")
BOWL = Container(
    "bowl", Footprint(0.24, -0.14, 0, 0.13, 0.13), 0.04, Paint("green", PAINTS["green"]), 0.7
)


def toy(colour, x, y, size=(0.028,) * 3, form="cube", yaw=0.4):
    return Toy(form, Footprint(x, y, yaw, *size[:2]), size[2], 0.02, Paint(colour, PAINTS[colour]))


@contextmanager
def table_with(config, *toys):
    """The first of them belongs in the bowl."""
    scenario = SETUP.scenario(config, 0)
    goals = (Goal("thing0", "container0"),)
    table = replace(scenario.tabletop, toys=toys, containers=(BOWL,), has_plate=False, goals=goals)
    with (
        closing(Twin(config, replace(scenario, tabletop=table))) as twin,
        closing(DrivenTwin(twin, config, fits_for(SETUP, 0))) as driven,
    ):
        yield driven


def ask(driven, what, where="in the bowl", on_phase=lambda _phase: None):
    report = driven.session.pick_place(PickRequest(what, where), on_phase)
    driven.clock.sleep(1)
    return report, driven.twin.verdict()


@pytest.mark.parametrize(
    ("scene", "seed"), [("objects", 1), ("objects", 2), ("stack", 1), ("absent", 1)]
)
def test_an_episode_of_each_scene(scene, seed):
    episode = run_episode(replace(SETUP, scene=scene), seed, fits_for(SETUP, seed))
    assert (episode["failure"], episode["reported_success"]) == (None, scene != "absent"), episode


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "rig"), [(130006, 13000), (130016, 13010)])
def test_a_glimpsed_rim_or_shadow_is_not_grasped_for_what_is_absent(seed, rig):
    setup = replace(SETUP, scene="absent", rig_seed=rig)
    assert run_episode(setup, seed, fits_for(setup, seed))["failure"] is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "rig"),
    [(130039, 13009), (130091, 13022), (130085, 13021), (140027, 14006)],
    ids=[
        "grey on a cutting mat",
        "a grey box on white",
        "a long brick by the base",
        "a heavy wedge",
    ],
)
def test_a_hard_scene(seed, rig):
    setup = replace(SETUP, rig_seed=rig)
    assert run_episode(setup, seed, fits_for(setup, seed))["failure"] is None


@pytest.mark.slow
def test_a_white_cube_that_shows_only_its_sides_is_not_taken_for_a_wedge():
    setup = replace(SETUP, rig_seed=39732)
    episode = run_episode(setup, 280028, fits_for(setup, 280028))
    assert episode["others_moved"] == 0
    assert episode["reported_success"] == episode["success"]


def test_things_are_listed_where_they_lie(config):
    toys = toy("red", 0.2, 0.08), toy("blue", 0.3, 0.05, (0.03,) * 3, "ball")
    with table_with(config, *toys) as driven:
        listed = {each.label: each for each in objects(driven.session).objects}
        base = inverse(driven.twin.scenario.rig.base.matrix())
        assert {label.split()[0] for label in listed} == {"red", "blue", "green"}
        for label, name in (("red cube", "thing0"), ("blue ball", "thing1")):
            truth = apply(base, driven.twin.plant.data.body(name).xpos)
            assert math.dist(listed[label].position, truth) < 0.008


@pytest.mark.parametrize(
    ("toys", "what", "words"),
    [
        ([toy("red", 0.2, 0.08)], "blue cube", "There is a green bowl, a red cube"),
        ([toy("red", 0.2, 0.08), toy("red", 0.27, 0.02)], "red cube", "fits 2 things"),
        ([toy("red", 0.2, 0.08, (0.066, 0.066, 0.03), "cylinder")], "red thing", "too wide"),
        ([toy("red", 0.2, 0.08, (0.04, 0.03, 0.002), "brick")], "red thing", "too flat"),
        (
            [
                toy("red", 0.22, 0.08, (0.08, 0.02, 0.02), "brick", 0),
                *(toy("blue", 0.22, y, (0.09, 0.025, 0.03), "brick", 0) for y in (0.048, 0.112)),
            ],
            "red thing",
            "too crowded",
        ),
    ],
)
def test_what_cannot_be_picked_is_refused_untouched(config, toys, what, words):
    with table_with(config, *toys) as driven:
        report, verdict = ask(driven, what)
    assert words in report.message
    assert (report.code != Code.SUCCESS, verdict.grasped, verdict.others_moved) == (True, False, 0)


def test_the_descent_follows_a_thing_that_is_pushed_and_the_carry_clears_a_tall_one(config):
    toys = toy("red", 0.2, 0.12), toy("blue", 0.24, 0.0, (0.03, 0.03, 0.09), "cylinder")
    with table_with(config, *toys) as driven:

        def push(phase):
            if phase == "descend":
                driven.twin.plant.data.joint("thing0").qpos[:2] += (0.012, 0.012)

        report, verdict = ask(driven, "red cube", on_phase=push)
    assert (report.message, report.attempts) == ("The red cube is in the bowl.", 1)
    assert verdict.placed


@pytest.mark.parametrize("phase", ["carry", "retreat"])
def test_a_thing_that_ends_up_elsewhere_is_fetched_again(config, phase):
    with table_with(config, toy("red", 0.2, 0.12)) as driven:
        joint = driven.twin.plant.data.joint("thing0")
        starts = [np.array(joint.qpos)]

        def take_it_back(now):
            if now == phase and starts:
                joint.qpos[:], joint.qvel[:] = starts.pop(), 0

        report, verdict = ask(driven, "red cube", on_phase=take_it_back)
    assert (report.code, report.attempts, verdict.placed) == (Code.SUCCESS, 2, True), report


def test_a_thing_that_falls_into_the_bowl_early_is_not_said_to_be_taken_again(config):
    with table_with(config, toy("red", 0.2, 0.08)) as driven:

        def drop(phase):
            if phase == "lower":
                driven.twin.plant.data.joint("thing0").qpos[:3] = 0.24, -0.14, 0.025

        report, verdict = ask(driven, "red cube", on_phase=drop)
    assert (report.code, verdict.placed, report.phases.count("close")) == (Code.SUCCESS, True, 1)
    assert [setback.recovery for setback in report.setbacks] == ["Looked whether it has arrived."]
    assert "It slipped and fell there" in report.message


def test_a_thing_that_vanishes_is_no_success(config):
    with table_with(config, toy("red", 0.2, 0.12)) as driven:

        def hide(phase):
            if phase == "retreat":
                driven.twin.plant.data.joint("thing0").qpos[:3] = (-0.5, 0.9, 0.1)

        report, _ = ask(driven, "red cube", on_phase=hide)
    assert (report.code, "is not to be seen there" in report.message) == (Code.MISPLACED, True)


def test_the_recorder_takes_it_out_of_the_bowl_for_the_next_episode(config, tmp_path):
    wanted = RecordingFormat(tmp_path / "set", "Put it in", size=(64, 48), fps=10)
    plan, tally = RecordingPlan(wanted, 2, what="red cube", where="bowl"), Tally()
    with table_with(config, toy("red", 0.2, 0.12)) as driven:
        driven.session.record(plan, tally, {}, print, print)
        driven.clock.sleep(1)
        assert driven.twin.verdict().placed
    assert (len(Dataset(wanted.folder).episodes), tally.resets) == (2, 1)
