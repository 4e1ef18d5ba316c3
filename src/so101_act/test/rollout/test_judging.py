"""The verdict on a policy's run, from the twin and from the overhead camera."""

from dataclasses import replace

import pytest

from so101.jobs.judging import twin_judgement
from so101.jobs.policy import judge_for
from so101.session.twin import twin_session
from so101.target import Target
from so101_act.checkpoint import load_checkpoint, save_checkpoint
from so101_act.rollout.judging import CameraJudge
from so101_act.rollout.request import RolloutRequest
from so101_act.rollout.trace import Tick, Trace
from so101_bringup.graph.options import TwinOptions
from so101_core.errors import BadInputError, Code, EmptyGraspError
from so101_core.frames import transform
from so101_core.ports import Scene
from so101_eval.episode import record
from so101_pick_place.report import Report
from so101_recorder.plan import TASK
from so101_recorder.scripted.recorder import RESET_TASK
from so101_ros.parts import Parts
from so101_sim.world.laying import lay

PLATE, START, ASIDE = (0.25, 0.0), (0.2, 0.15), (0.25, 0.06)


@pytest.fixture(scope="module")
def aimless(tmp_path_factory):
    """Our policy, with nothing on its card to show that the gripper should close."""
    checkpoint, folder = load_checkpoint(None), tmp_path_factory.mktemp("policy")
    card = checkpoint.card.model_copy(update={"low": None, "high": None, "calibration": None})
    save_checkpoint(replace(checkpoint, card=card), folder)
    return folder


def trace(squeeze):
    """Of a jaw that stands for a second, this many degrees short of its goal."""
    state, action = ([0.0] * 5 + [jaw] for jaw in (20.0, 20.0 - squeeze))
    return Trace(ticks=[Tick(tick / 30, 0.0, 0.0, state, action) for tick in range(30)])


def scene(cube):
    poses = (spot and transform((*spot, 0)) for spot in (cube, PLATE))
    return Scene(0.0, transform((0, 0, 0.6)), *poses)


def test_a_run_that_leaves_the_cube_lying_fails_and_is_not_misplaced(cli, aimless):
    run = cli("run", "--sim", "--checkpoint", aimless, "--seconds", 0.5, "--json")
    assert (run.status, run.json["verdict"], run.json["code"]) == (1, "failure", "empty_grasp")
    assert f"{run.json['judge']['error_mm']:.0f} mm from the plate" in run.json["message"]


def test_a_run_of_another_task_is_unjudged(cli, aimless):
    options = "--checkpoint", aimless, "--seconds", 0.5, "--task", RESET_TASK
    run = cli("run", "--sim", *options, "--json")
    assert (run.status, run.json["verdict"]) == (0, "unjudged")
    assert "unjudged" in run.json["message"]


@pytest.mark.ros
def test_the_act_node_judges_by_the_camera_and_the_twin_by_its_truth(aimless, ros_domain):
    from so101.ros.session import GraphSession
    from so101_bringup.graph.private import private_graph

    graph = private_graph(TwinOptions("ideal", 3), None, print, "", Parts(), None, ["act"])
    request, figures = RolloutRequest(aimless, seconds=0.5), {}
    with graph as (_, client), GraphSession(client) as session:
        with pytest.raises(EmptyGraspError, match=r"The overhead camera has the cube \d+ mm"):
            session.run_policy(request, figures, print)
        assert figures["verdict"] == "failure"
        checkpoint = load_checkpoint(aimless)
        nameless = replace(checkpoint, card=checkpoint.card.model_copy(update={"tasks": []}))
        save_checkpoint(nameless, aimless / "nameless")
        request = replace(request, checkpoint=aimless / "nameless")
        with pytest.raises(EmptyGraspError, match="The twin's judge"):
            session.run_policy(request, figures, print)


@pytest.mark.parametrize(
    ("before", "after", "squeeze", "verdict", "code"),
    [
        (START, PLATE, 5, "success", None),
        (None, PLATE, 5, "success", None),
        (START, ASIDE, 5, "failure", Code.MISPLACED),
        (START, ASIDE, 0.5, "failure", Code.EMPTY_GRASP),
        (START, START, 5, "failure", Code.EMPTY_GRASP),
        (PLATE, PLATE, 0.5, "failure", Code.EMPTY_GRASP),
        (START, PLATE, 0.5, "unjudged", None),
        (START, None, 5, "unjudged", None),
    ],
)
def test_the_camera_grants_only_a_cube_that_was_carried_to_the_plate(
    before, after, squeeze, verdict, code
):
    scenes = iter([scene(before), scene(after)])
    judged = CameraJudge(scenes.__next__, 0.035, ["put the red cube onto a plate"])
    judged = judged.judge(trace(squeeze))
    assert judged.verdict == verdict
    assert code is None or judged.failure.code == code


def test_without_a_calibrated_camera_the_task_is_unjudged_and_the_reason_given():
    def look():
        raise BadInputError("cameras.overhead.intrinsics is not set.")

    sentence = CameraJudge(look, 0.035, [TASK]).judge(trace(5)).conclude("It ended.")
    assert sentence == "It ended. The task is unjudged. cameras.overhead.intrinsics is not set."


def test_without_the_twins_judge_a_run_is_judged_through_its_pixels(config):
    with (
        twin_session(Target(sim=True, profile="ideal", seed=3), config) as session,
        session.rolling_out() as ports,
    ):
        twin, judge = session.twin, judge_for(session, ports, [TASK], by_twin=False)
        lay(twin, "cube", twin.scenario.plate.x + 0.02, twin.scenario.plate.y)
        ports.clock.sleep(0.6)
        judged = judge(trace(5))
    assert judged.verdict == "success"
    assert float(judged.sentence.split()[6]) == pytest.approx(20, abs=2)


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({}, None),
        ({"error_mm": 365}, Code.MISPLACED),
        ({"error_mm": 365, "lifted": False}, Code.EMPTY_GRASP),
        ({"placed": False}, Code.MISPLACED),
        ({"placed": False, "violation": "collision", "peak_force_n": 52}, Code.COLLISION),
    ],
)
def test_the_twin_grants_only_what_its_score_does(changes, code):
    placed = {"lifted": True, "placed": True, "error_mm": 3, "violation": None}
    judged = twin_judgement(placed | changes)
    assert (judged.failure.code if judged.verdict == "failure" else None) == code


def test_an_evaluation_does_not_call_a_cube_misplaced_that_was_never_lifted(config):
    with twin_session(Target(sim=True, profile="ideal", seed=3), config) as session:
        twin, report = session.twin, Report(Code.MISPLACED, "", 9.0, ("policy",))
        assert record(twin.scenario, report, twin.verdict(), 0.0)["failure"] == "empty_grasp"
