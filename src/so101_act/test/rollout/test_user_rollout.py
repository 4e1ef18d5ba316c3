"""A user's class moves the twin, under the same guard, logs and holds as a checkpoint."""

import sys
import textwrap
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from so101.session.twin import twin_session
from so101.target import Target
from so101_act.backends.registry import load_policy
from so101_act.backends.user_code import UserCodeError
from so101_act.loaded_policy import InferenceCost
from so101_act.rollout.request import RolloutRequest
from so101_act.rollout.runner import Runner
from so101_core.errors import StaleCameraError
from so101_sim.faults.injection import Faults
from so101_sim.rendering.cameras import Renderer

EXAMPLE = Path(__file__).parents[4] / "examples" / "my_policy.py"
HOME = [0.0, -77.0, 54.0, 26.0, -87.0, 10.0]


class Rollout:
    def __init__(self, twin, ports, folder):
        self.twin, self.ports, self._folder, self.said = twin, ports, folder, []

    def run(self, body="", attributes="", controller="", **settings):
        """`body` is that of predict, which has `seen`, `self.calls`, HOME and np."""
        (path := self._folder / "rolled_out.py").write_text(
            f"import time\nimport numpy as np\nHOME = np.array({HOME})\nclass Mine:\n calls = 0\n"
            f" {attributes}\n def predict(self, seen):\n  self.calls += 1\n"
            + textwrap.indent(textwrap.dedent(body), "  ")
        )
        request = RolloutRequest(controller=controller or f"{path}:Mine", **settings)
        runner = Runner(load_policy(request), request, self.ports, self.said.append)
        self.trace = runner.trace
        return runner.run()

    def column(self, field, joint):
        return np.array([getattr(tick, field)[joint] for tick in self.trace.ticks])


@contextmanager
def rolling_out(config, folder):
    with (
        twin_session(Target(sim=True, profile="measured", seed=3), config) as session,
        session.rolling_out() as ports,
    ):
        yield Rollout(session.twin, ports, folder)


@pytest.fixture
def rollout(config, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    with rolling_out(config, tmp_path) as rollout:
        yield rollout


def test_the_example_waves_touches_nothing_and_ends_by_itself(rollout):
    assert rollout.run(controller=f"{EXAMPLE}:Wave").startswith("The policy is back where it began")
    assert np.ptp(rollout.column("state", 0)) == pytest.approx(50, abs=5)
    assert set(rollout.trace.limits.seconds()) <= {"slowed"}
    assert rollout.twin.verdict().peak_force_n == 0


def test_single_rows_are_followed_in_every_frame_and_only_the_pictures_read_are_rendered(
    rollout, monkeypatch
):
    rendered, render = [], Renderer.render
    monkeypatch.setattr(
        Renderer, "render", lambda self, one: rendered.append(one.camera) or render(self, one)
    )
    body = """
        assert list(seen.pictures) == ["wrist", "overhead"]
        if self.calls == 10:
            assert seen.pictures["wrist"].shape == (480, 640, 3)
        seen.state[0] = self.calls
        return seen.state
    """
    rollout.run(body, seconds=0.7)
    assert rollout.column("action", 0).tolist() == list(range(2, 2 + len(rollout.trace.ticks)))
    assert (rollout.trace.held_ticks, rollout.trace.missed_ticks) == (1, 0)
    assert rendered == ["wrist", "overhead", "wrist"]
    assert (rollout.column("state", 0) != rollout.column("action", 0)).all()


def test_a_slow_predict_is_charged_at_least_its_time_and_the_arm_does_not_wait(rollout):
    rollout.run("time.sleep(0.1)\nreturn seen.state", "cameras = ()", seconds=1.0)
    figures = rollout.trace.figures()
    assert min(arrival.inference_s for arrival in rollout.trace.arrivals) >= 0.1
    assert figures["inferences"] <= 6
    assert figures["ticks"] >= 20
    assert "with inference_seconds = " in rollout.said[-1]


@pytest.mark.parametrize("real", [0.0, 0.019, 0.021, 0.1, 0.16, 7.0])
def test_no_predict_is_charged_less_than_it_took_or_over_twice_that(real):
    assert real <= InferenceCost().allowance(real) <= max(2 * real, InferenceCost().seconds)


def test_a_run_repeats_by_seed_however_its_time_varies_within_what_it_declares(config, tmp_path):
    traces = []
    for pause in (0, 0.05):
        with rolling_out(config, tmp_path) as rollout:
            body = f"time.sleep({pause})\nreturn seen.state + 5 * np.eye(6)[0]"
            rollout.run(body, "cameras, inference_seconds = (), 0.3", seconds=1.0)
        traces.append((rollout.trace.ticks, rollout.trace.arrivals))
    assert traces[0] == traces[1]
    assert [arrival.inference_s for arrival in traces[0][1]] == [0.3] * 3


def test_a_predict_that_fails_at_once_moves_nothing(rollout):
    before = rollout.twin.plant.true_joints()
    with pytest.raises(UserCodeError, match="NaN"):
        rollout.run("return HOME * np.nan", "cameras, start_pose = (), HOME + 20")
    assert rollout.twin.plant.true_joints() == pytest.approx(before, abs=0.002)


def test_a_predict_that_fails_later_leaves_the_arm_holding(rollout):
    body = "assert self.calls < 15\nreturn HOME + 2 * self.calls * np.eye(6)[0]"
    with pytest.raises(UserCodeError, match=r"line 9: Mine\.predict raised AssertionError"):
        rollout.run(body, "cameras, start_pose = (), HOME")
    rollout.ports.clock.sleep(0.5)
    held = rollout.twin.plant.true_joints()
    rollout.ports.clock.sleep(0.5)
    assert rollout.twin.plant.true_joints() == pytest.approx(held, abs=0.005)
    assert len(rollout.trace.ticks) == 12


def test_absurd_goals_are_left_to_the_guard(rollout):
    body = "return HOME + 1e300 * np.eye(6)[[0] * 9]"
    rollout.run(body, "cameras, start_pose = (), HOME", seconds=1.5)
    assert "range" in rollout.trace.figures()["limited_s"]
    assert rollout.twin.verdict().violation is None


def test_a_held_row_is_dropped_when_the_pictures_stop(rollout):
    rollout.twin.later(0.5, lambda: Faults(rollout.twin).set(["wrist_camera_unplugged"]))
    with pytest.raises(StaleCameraError, match="wrist camera"):
        rollout.run("return seen.state")
    assert rollout.trace.ticks[-1].time < 1.2
