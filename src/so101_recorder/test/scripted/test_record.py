"""`so101 record` and `replay` on the twin, whose truth says what was recorded."""

import json
import math
import signal
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from so101.session.twin import twin_session
from so101.target import Target
from so101_core.errors import MisplacedError, NoCubeError, StaleCameraError, StoppedError
from so101_data.check.run import check
from so101_data.framing import fit
from so101_data.reader import Dataset
from so101_hardware.bus import sts3215 as sts
from so101_recorder.plan import RecordingFormat, RecordingPlan, Tally
from so101_recorder.scripted import recorder, resting
from so101_recorder.scripted.recorder import RESET_TASK
from so101_sim.faults.disturbances import Disturbance
from so101_sim.faults.injection import Faults
from so101_sim.rendering.cameras import Renderer
from so101_sim.world.footprint import Footprint
from so101_sim.world.scenario import Clutter

SEED = 3
QUICK = ("--sim", "--profile", "ideal", "--seed", SEED, "--fps", 10, "--size", "64x48", "--json")


class Session:
    """Notes the twin's state ten times a second."""

    def __init__(self, on_twin):
        self.on_twin, self.twin, self.tally = on_twin, on_twin.twin, Tally()
        self.said, self.asked, self.log = [], [], []
        self._note()

    def _note(self):
        servos, scenario = self.twin.plant.servos, self.twin.scenario
        powered = any(servo.get(sts.TORQUE_ENABLE) for servo in servos)
        heat = max(servo.temperature for servo in servos)
        self.log.append((powered, scenario.hand is not None, heat))
        self.twin.later(0.1, self._note)

    def record(self, folder, episodes, cameras=(), **settings):
        plan = RecordingPlan(
            RecordingFormat(folder, cameras=cameras, size=(64, 48), fps=30), episodes, **settings
        )
        figures = {}
        self.on_twin.record(plan, self.tally, figures, self.said.append, self.asked.append)
        return figures.get("verdicts", [])


@pytest.fixture
def session(config):
    with twin_session(Target(sim=True, profile="ideal", seed=SEED), config) as on_twin:
        yield Session(on_twin)


def notes(folder):
    dataset = Dataset(folder)
    return [dataset.note(episode, dataset.table(episode)) for episode in dataset.episodes]


def test_it_resets_rests_and_goes_on_once_the_plate_has_moved_and_the_hand_has_gone(
    session, tmp_path, cli
):
    first = session.twin.scenario
    verdicts = session.record(tmp_path, 2, rest_every=1, keep_resets=True)
    assert session.tally == Tally(2, attempts=2, kept=2, resets=1, rests=1, plate_moves=1)
    assert [verdict.placed and verdict.error_mm < 10 for verdict in verdicts] == [True] * 2
    powered, hand, _ = np.transpose(session.log)
    assert hand.any()
    assert not (powered * hand).any()
    assert not any(servo.get(sts.TORQUE_ENABLE) for servo in session.twin.plant.servos)

    one, reset, two = notes(tmp_path)
    assert (one.outcome, reset.outcome, two.outcome) == ("success", "reset", "success")
    assert RESET_TASK in str(Dataset(tmp_path).tasks)
    for note, truth in ((one, first), (two, session.twin.scenario)):
        assert math.dist(note.places["plate"], (truth.plate.x, truth.plate.y)) < 0.005
    assert math.dist(one.places["cube"], two.places["cube"]) > 0.1
    assert math.dist(one.places["plate"], two.places["plate"]) > 0.015

    played = cli("replay", tmp_path, "--sim", "--profile", "ideal", "--seed", SEED, "--json").json
    assert played["judge"]["placed"]
    assert played["judge"]["error_mm"] < 15


def test_a_killed_recording_resumes_to_a_sound_dataset(cli, tmp_path):
    arguments = ["record", "--out", tmp_path, "--episodes", 2, *QUICK]
    command = [sys.executable, "-m", "so101_bringup.cli", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert "Recorded 1 of 2" in process.stderr.readline()
        info = tmp_path / "meta/info.json"
        while not (info.exists() and json.loads(info.read_text())["total_episodes"]):
            assert process.poll() is None
        process.send_signal(signal.SIGKILL)
    assert len(notes(tmp_path)) == 1
    run = cli(*arguments)
    assert (run.status, run.json["episodes"], run.json["kept"]) == (0, 2, 1)
    assert run.json["judge"]["false_successes"] == 0
    assert check(Dataset(tmp_path)).findings == []
    assert cli(*arguments).json["attempts"] == 0
    other = cli(*arguments, "--fps", 15)
    assert (other.status, len(notes(tmp_path))) == (2, 2)


@pytest.mark.slow
def test_it_calls_for_help_and_cools_a_hot_servo_before_it_picks(
    session, tmp_path, config, monkeypatch
):
    Faults(session.twin).set(["cube_removed"])
    servo = session.twin.plant.servos[1]
    servo.heat_capacity /= 50
    call_for_help = resting.Rests.call_for_help

    def overheated(rests, *arguments):
        servo.temperature = config.arm.rest_temperature + 9
        rests.clock.sleep(0.1)
        call_for_help(rests, *arguments)

    monkeypatch.setattr(resting.Rests, "call_for_help", overheated)
    session.record(tmp_path, 1)
    assert (session.tally.calls_for_help, session.tally.kept) == (1, 1)
    assert "Help is needed" in session.asked[0]
    assert any("The arm rests until" in text for text in session.said)
    powered, _, heat = np.transpose(session.log)
    woke = np.flatnonzero(np.diff(powered) > 0)[-1]
    assert heat[woke] < config.arm.rest_temperature - 4


def test_a_servo_that_grows_hot_on_the_first_way_home_is_rested(session, tmp_path, config):
    def overheat():
        if np.abs(session.twin.plant.data.qvel[:5]).max() < 0.3:
            session.twin.later(0.02, overheat)
        else:
            servo.temperature = config.arm.rest_temperature + 9
            session.twin.later(3.0, lambda: setattr(servo, "temperature", 30.0))

    servo = session.twin.plant.servos[1]
    session.twin.later(0.9, overheat)
    session.record(tmp_path, 1)
    assert (session.tally.rests, session.tally.attempts, session.tally.kept) == (1, 1, 1)


def test_after_a_collision_it_holds_until_someone_has_helped(session, tmp_path, monkeypatch):
    def ask(request):
        poses.append(twin.plant.true_joints())
        twin.later(3.0, lambda: (poses.append(twin.plant.true_joints()), answer(request)))

    twin, answer, poses = session.twin, session.on_twin.recording_operator.ask, []
    monkeypatch.setattr(session.on_twin.recording_operator, "ask", ask)
    twin.later(3.0, lambda: Disturbance(twin, "collision"))  # once it has been home
    session.record(tmp_path, 1)
    assert session.tally == Tally(
        1, attempts=2, kept=1, calls_for_help=1, failures={"collision": 1}
    )
    assert "N*m that it should not have" in session.asked[0]
    assert poses[1] == pytest.approx(poses[0], abs=0.03)
    assert np.abs(poses[0][:5] - twin.config.arm.park).max() > 0.5


@pytest.mark.slow
def test_it_sets_down_a_cube_that_the_last_run_left_in_the_jaws(session, tmp_path):
    def watch():
        cube = twin.plant.data.joint("cube")
        falls.append(0.0 if twin.judge.held else -cube.qvel[2])
        twin.later(0.01, watch)
        if not stops and twin.judge.held and cube.qpos[2] > 0.07:
            stops.append(True)
            raise StoppedError("It was stopped.")

    twin, falls, stops = session.twin, [], []
    watch()
    with pytest.raises(StoppedError):
        session.record(tmp_path, 1)
    session.record(tmp_path, 1)
    assert session.tally.kept == 1
    assert max(falls) < 0.45


def test_if_nobody_comes_it_ends_parked(session, tmp_path, monkeypatch):
    monkeypatch.setattr(resting, "LONGEST_WAIT", 2.0)
    monkeypatch.setattr(session.on_twin.recording_operator, "ask", lambda _request: None)
    Faults(session.twin).set(["cube_removed"])
    with pytest.raises(NoCubeError, match="Nobody came"):
        session.record(tmp_path, 1)
    assert not session.log[-1][0]


@pytest.mark.slow
def test_a_thing_left_at_the_edge_is_waited_for_and_then_taken_for_a_thing(
    session, tmp_path, monkeypatch
):
    def ask(request):
        answer(request)
        twin.later(1.9, put_down)

    def put_down():
        edge = Clutter(Footprint(0.25, 0.28, 0.0, 0.06, 0.06), False, 0.005, (0.08,) * 3)
        conditions = replace(twin.scenario.conditions, clutter=(edge,))
        twin.restage(replace(twin.scenario, conditions=conditions))

    twin, answer = session.twin, session.on_twin.recording_operator.ask
    monkeypatch.setattr(session.on_twin.recording_operator, "ask", ask)
    for name, seconds in (("_LINGERING", 4.5), ("_LEFT_LYING", 5.0), ("LONGEST_WAIT", 12.0)):
        monkeypatch.setattr(resting, name, seconds)
    Faults(twin).set(["cube_removed"])
    session.record(tmp_path, 1)
    assert any("Something reaches in" in text for text in session.said)
    assert session.tally.kept == 1


def test_picks_that_always_need_a_retry_end_in_a_call_for_help(session, tmp_path, monkeypatch):
    def retried(*_arguments):
        assert session.tally.attempts < 5
        return recorder.Pick(moved=True, error=None, flaw="slip")

    monkeypatch.setattr(recorder.Recorder, "_pick", retried)
    monkeypatch.setattr(resting, "LONGEST_WAIT", 2.0)
    monkeypatch.setattr(session.on_twin.recording_operator, "ask", lambda _request: None)
    with pytest.raises(MisplacedError, match=r"3 picks in a row.*slip"):
        session.record(tmp_path, 1)


@pytest.mark.slow
def test_a_cube_that_was_missed_for_a_moment_needs_nobody(session, tmp_path, monkeypatch):
    def blink(*_arguments, **_options):
        monkeypatch.setattr(recorder, "survey", resting.survey)
        raise NoCubeError("A shadow.")

    monkeypatch.setattr(recorder, "survey", blink)
    monkeypatch.setattr(resting, "LONGEST_WAIT", 5.0)
    monkeypatch.setattr(session.on_twin.recording_operator, "ask", lambda _request: None)
    session.record(tmp_path, 1)
    assert (session.tally.calls_for_help, session.tally.kept) == (1, 1)


@pytest.mark.slow
def test_an_unplugged_camera_costs_only_the_open_episode(session, tmp_path):
    def unplug():
        if session.tally.resets:
            session.twin.later(5.0, lambda: Faults(session.twin).set(["overhead_camera_unplugged"]))
        else:
            session.twin.later(0.1, unplug)

    unplug()
    with pytest.raises(StaleCameraError, match="overhead"):
        session.record(tmp_path, 3, cameras=("overhead",))
    assert [note.outcome for note in notes(tmp_path)] == ["success"]
    assert check(Dataset(tmp_path)).findings == []


@pytest.mark.parametrize("keep", [False, True])
@pytest.mark.slow
def test_a_pick_that_needed_a_second_try_is_kept_only_if_asked_for(session, tmp_path, keep):
    class FirstWord:
        append = staticmethod(sys.exit)

    Disturbance(session.twin, "slippery")
    session.said = FirstWord
    with pytest.raises(SystemExit, match="Not counted"):
        session.record(tmp_path, 1, keep_failures=keep)
    assert (session.tally.attempts, session.tally.kept, session.tally.failures) == (
        (1, 0, {"slip": 1})
    )
    stored = [(note.outcome, note.failure_class) for note in notes(tmp_path)] if keep else []
    assert stored == [("failure", "slip")] * keep
    assert len(list(tmp_path.glob("data/*/*"))) == keep


@pytest.mark.parametrize("camera", ["wrist", "overhead"])
def test_a_picture_drawn_small_is_the_full_one_scaled_down(config, camera):
    with twin_session(Target(sim=True, profile="measured", seed=SEED), config) as on_twin:
        twin = on_twin.twin
        exposure = twin.exposure(camera, -math.inf)
        full = fit(twin.renderer.render(exposure).rgb, (160, 120)).astype(float)
        with closing(Renderer(twin.plant.model, config, twin.scenario, (160, 120))) as small:
            difference = fit(small.render(exposure).rgb, (160, 120)) - full
    assert np.abs(difference).mean() < 3 < full.std() / 3


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--episodes=0", "Give 1 to"),
        ("--size=33x24", "even width"),
        ("--cameras=side", "no camera 'side'"),
        ("--fps=500", "1 to 60"),
        ("--patience=nan", "patience is nan"),
        ("--task= ", "one line"),
    ],
)
def test_bad_options_make_no_folder(cli, tmp_path, option, words):
    run = cli("record", "--sim", "--out", tmp_path / "set", "--episodes", 1, option)
    assert (run.status, words in run.err, (tmp_path / "set").exists()) == (2, True, False)
