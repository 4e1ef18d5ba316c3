"""The action record_episodes, in a graph on the twin."""

import json

import numpy as np
import pytest

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")

from so101_bringup.graph.options import TwinOptions
from so101_bringup.graph.private import private_graph
from so101_core.errors import Code
from so101_data.check.run import check
from so101_data.reader import Dataset
from so101_interfaces.action import RecordEpisodes
from so101_recorder.plan import RecordingFormat, RecordingPlan, Tally
from so101_ros.calls import Action

pytestmark = pytest.mark.ros


@pytest.mark.slow
def test_it_asks_for_the_cube_records_parks_and_leaves_the_arm_to_others(tmp_path):
    plan = RecordingPlan(RecordingFormat(tmp_path, cameras=("wrist",), size=(64, 48)), episodes=1)
    tally, asked = Tally(), []
    twin = TwinOptions("ideal", 3, faults="cube_removed")
    with private_graph(twin, None, print, extras=["recorder"]) as (_, client):
        action = Action(client, RecordEpisodes, "record_episodes", "recorder")
        refused = action.call(client.wall, RecordEpisodes.Goal(folder="here", episodes=1), 60)
        assert refused.outcome.code == Code.BAD_INPUT
        assert "Begin it with / or ~/" in refused.outcome.message

        client.record(plan, tally, print, asked.append)
        verdict = json.loads(client.trigger("twin", "twin/verdict"))
        assert client.trigger("servo_driver", "home", 60) == "The arm is home."
    assert tally == Tally(episodes=1, attempts=1, kept=1, calls_for_help=1)
    assert len(asked) == 1
    # Not `placed`: the judge also counts the wait for help, and the limp forearm's landing.
    assert verdict["lifted"]
    assert verdict["error_mm"] < 10
    dataset = Dataset(tmp_path)
    capture = dataset.capture(dataset.episodes[0])
    assert np.diff(capture["time"]).max() < 0.06
    assert len(set(capture["time.wrist"])) > 0.9 * len(capture["time"])
    assert check(Dataset(tmp_path)).findings == []
