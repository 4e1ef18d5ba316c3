"""No message claims a check that was skipped, or could not be made."""

import errno

import pytest
from test_sampling import ARM, cycle

from harness.synthetic import TASK, demonstration, record
from so101_core.config import load_config
from so101_core.errors import So101Error
from so101_data.spec import Spec
from so101_data.writer import DatasetWriter
from so101_diagnostics.doctor.diagnosis import no_finding
from so101_perception.intrinsics.intrinsics_file import write_intrinsics
from so101_perception.intrinsics.lenses import configured_lens, nominal_lens
from so101_recorder.sampler import Sampler
from so101_sim.servos.wire import MemoryLink


@pytest.fixture
def full_disk(monkeypatch):
    def commit(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("so101_data.store.Store.commit", commit)


@pytest.fixture
def plain_adapter(monkeypatch):
    """It has only the usual rates."""
    set_rate = MemoryLink.set_baud_rate
    monkeypatch.setattr(
        MemoryLink, "set_baud_rate", lambda link, r: r not in (128000, 76800) and set_rate(link, r)
    )


def test_the_doctor_does_not_call_an_arm_healthy_before_an_unchecked_gripper(cli, monkeypatch):
    monkeypatch.setattr("so101_diagnostics.doctor.gripper_checks._jaw_in_view", lambda *_: None)
    monkeypatch.setattr("so101_sim.people.operator.SimulatedOperator.says", lambda *_: None)
    run = cli("doctor", "--sim", "--json")
    assert "Whether open and closed are swapped" in run.json["unchecked"][-1]
    assert "healthy" not in run.out + run.err
    assert "2 of the checks could not be made" in run.json["summary"]
    assert no_finding([]).startswith("The arm is healthy.")


def test_the_doctor_names_the_baud_rates_that_the_adapter_refused(cli, plain_adapter):
    result = cli("doctor", "--sim", "--fault", "dead_servo:3", "--json").json
    evidence = result["findings"][0]["evidence"]
    assert "any other id or baud rate" not in evidence
    assert "refuses 76800, 128000 baud" in evidence
    assert "refuses 76800, 128000 baud" in result["unchecked"][0]


def test_setup_motors_names_them_too(cli, plain_adapter, monkeypatch):
    monkeypatch.setattr("so101_hardware.bus.servo_bus.ServoBus.anyone_there", lambda _bus: False)
    assert "refuses 76800, 128000 baud" in cli("setup-motors", "--sim", "--joint", "gripper").out


def test_no_take_is_called_kept_on_a_full_disk(cli, tmp_path, full_disk):
    run = cli("teleop", "--sim", "--seconds", 0.5, "--cameras", "none", "--out", tmp_path)
    assert (run.status, "No space left" in run.err, "Kept" in run.err) == (1, True, False)


def test_no_episode_is_called_recorded_on_a_full_disk(tmp_path, full_disk):
    """The recorder counts an episode when `finish` returns."""
    writer = DatasetWriter(tmp_path, spec := Spec(ARM.identity))
    sampler = Sampler(writer, spec, {}, cycle(0.0))
    sampler.start(TASK)
    sampler.feed(cycle(0.1))
    for ending in (lambda: sampler.finish("success"), writer.close):
        with pytest.raises(So101Error, match="No space left"):
            ending()


def test_a_dataset_that_is_too_small_for_some_checks_is_told_so(cli, tmp_path):
    with DatasetWriter(tmp_path, spec := Spec("abc", fps=10)) as writer:
        record(writer, spec, demonstration(0, spec.fps))
    one = cli("dataset", "check", tmp_path, "--json")
    assert "No findings in what could be checked." in one.err
    assert "Not checked: A shift of the joints' values" in one.err
    with DatasetWriter(tmp_path, spec) as writer:
        for seed in range(1, 6):
            record(writer, spec, demonstration(seed, spec.fps))
    (left,) = cli("dataset", "check", tmp_path, "--json").json["unchecked"]
    assert left.startswith("Gaps in the coverage")


def test_a_lens_that_was_compared_with_no_camera_is_told_so(cli, tmp_path, config):
    write_intrinsics(file := tmp_path / "a.yaml", nominal_lens(config.cameras.wrist), "wrist")
    run = cli("camera", "check", file)
    assert (run.status, "Not checked: Whether it suits the camera" in run.out) == (0, True)


def test_a_lens_is_not_used_at_another_focus(cli, tmp_path, config):
    write_intrinsics(tmp_path / "a.yaml", nominal_lens(config.cameras.wrist), "wrist", "40")
    mine = tmp_path / "mine.yaml"
    mine.write_text("cameras: {wrist: {intrinsics: a.yaml, focus: 40}}")
    configured_lens(load_config(mine), "wrist")
    mine.write_text("cameras: {wrist: {intrinsics: a.yaml}}")
    with pytest.raises(So101Error, match=r"for focus '40', but cameras\.wrist\.focus is fixed"):
        configured_lens(load_config(mine), "wrist")
    run = cli("camera", "check", "--camera", "wrist", "--config", mine, "--json")
    assert [found["code"] for found in run.json["findings"]] == ["focus"]


def test_devices_does_not_call_servos_silent_that_it_could_not_ask(cli, tmp_path):
    run = cli("devices", "--port", tmp_path / "none", "--json")
    assert (run.status, run.json["ports"][0]["scanned"], "NO" in run.err) == (1, False, False)
