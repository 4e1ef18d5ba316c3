"""What each release stored still opens, whole. The files under released/ never change.

Each was written by that release's own commands on the twin, from seed 3. The run's network was
narrowed, to keep it small.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml

from so101_act.checkpoint import chosen_folder, load_checkpoint
from so101_act.policy import Observation
from so101_act.runtime.onnx_policy import OnnxPolicy
from so101_act.training.run_folder import RunFolder
from so101_core.alignment import load_alignment
from so101_core.config import load_config
from so101_data.reader import Dataset
from so101_eval import summary
from so101_eval.page import page
from so101_hardware.calibration_file import load_record, record_json
from so101_hardware.dynamics_file import load_dynamics


@pytest.fixture
def stored(tmp_path):
    return Path(shutil.copytree(Path(__file__).parent / "released/0.1.0", tmp_path / "stored"))


def assert_holds(found, saved):
    for key, value in saved.items():
        if isinstance(value, dict):
            assert_holds(found[key], value)
        elif key not in ("format", "version"):
            assert found[key] == (tuple(value) if isinstance(value, list) else value), key


def test_a_configuration_keeps_every_value(stored):
    path = stored / "configuration.yaml"
    assert_holds(load_config(path).model_dump(), yaml.safe_load(path.read_text()))


def test_a_calibration_keeps_its_values_and_identity(stored):
    path = stored / "calibration.json"
    assert_holds(record_json(load_record(path)), json.loads(path.read_text()))


@pytest.mark.parametrize(
    ("name", "load"), [("alignment.json", load_alignment), ("dynamics.json", load_dynamics)]
)
def test_a_fit_keeps_every_value(stored, name, load):
    saved = json.loads((stored / name).read_text())
    assert_holds(load(stored / name).model_dump(), saved)


def test_a_dataset_gives_its_tables_pictures_and_telemetry(stored):
    dataset = Dataset(stored / "dataset")
    assert [episode.length for episode in dataset.episodes] == [79, 75]
    for episode, pans in zip(dataset.episodes, (-304.352, -70.506), strict=True):
        table = dataset.table(episode)
        assert table["action"][:, 0].sum() == pytest.approx(pans, abs=0.01)
        assert dataset.note(episode, table) is not None
        assert len(dataset.capture(episode)["time"]) == episode.length
        counts = [len(list(dataset.frames(episode, camera))) for camera in dataset.cameras]
        assert counts == [episode.length] * 2


def test_a_checkpoint_predicts_what_it_did(stored):
    checkpoint = load_checkpoint(chosen_folder(stored / "run", None))
    dataset = Dataset(stored / "dataset")
    state = dataset.table(dataset.episodes[0])["observation.state"][0]
    grey = {key: np.full((48, 64, 3), 90, np.uint8) for key in dataset.cameras}
    action = OnnxPolicy(checkpoint, 1).predict(Observation(state, grey))[0]
    assert action == pytest.approx([-1.492, -86.755, 46.692, 29.099, -88.05, 25.825], abs=0.01)


def test_a_run_keeps_its_history_and_optimizer_state(stored):
    folder = RunFolder(stored / "run")
    progress = folder.progress({"network": "compact", "batch": 2})
    assert [point.step for point in progress.points] == [1, 2]
    assert len(folder.moments(folder.last())) > 50


def test_results_still_make_a_report(stored):
    result = json.loads((stored / "results.json").read_text())
    assert ("success at 10 mm", "2 of 2 (100.0 %)") in [
        row[:2] for row in summary.rows(result["summary"])
    ]
    assert "2 simulated episodes" in page(result, {}, {})
