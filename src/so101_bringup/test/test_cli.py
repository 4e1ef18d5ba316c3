import json
from pathlib import Path

import pytest
import typer
from scipy.stats import binomtest

from so101_bringup.cli import build
from so101_eval.summary import interval
from so101_sim.faults.fault_names import FAULT_KINDS


def verbs(command=None, path=()):
    command = command or typer.main.get_command(build())
    if not hasattr(command, "commands"):
        return [path]
    return [v for name, sub in command.commands.items() for v in verbs(sub, (*path, name))]


@pytest.mark.parametrize("verb", verbs(), ids=" ".join)
def test_every_command_has_help_with_an_example_and_answers_bad_usage_in_json(cli, verb):
    shown = cli(*verb, "--help")
    assert shown.status == 0
    assert "--json" in shown.out
    assert f"so101 {' '.join(verb)}" in " ".join(shown.out.partition("Example")[2].split())
    refused = cli(*verb, "--no-such-option", "--json")
    assert (refused.status, refused.json["error"]["code"]) == (2, "bad_input")


def test_the_version_is_the_projects(cli):
    project = (Path(__file__).parents[3] / "pyproject.toml").read_text()
    assert f'\nversion = "{cli("--version").out.split()[1]}"\n' in project


def test_a_bug_report_has_the_servos_and_the_finding_and_replaces_nothing(cli, tmp_path):
    command = "doctor", "--sim", "--fault", "voltage", "--out", tmp_path / "report.json"
    assert cli(*command).status == 1
    report = json.loads(text := command[-1].read_text())
    assert (report["findings"][0]["code"], report["simulated"]) == ("voltage", True)
    assert [servo["id"] for servo in report["servos"]] == [1, 2, 3, 4, 5, 6]
    assert report["calibration"]["gripper"]["range_max"] > 0
    assert (cli(*command).status, command[-1].read_text()) == (2, text)


@pytest.mark.parametrize(
    "port", ["/dev/serial/by-id/usb-SECRET-if00", "my SECRET arm", "/a b/SECRET"]
)
def test_a_bug_report_names_no_path(cli, tmp_path, port):
    run = cli("doctor", "--port", port, "--out", tmp_path / "report.json")
    text = (tmp_path / "report.json").read_text()
    assert ("SECRET" in run.out, "no_port" in text, "SECRET" in text) == (True, True, False)


def test_the_twins_help_lists_every_fault(cli):
    shown = cli("twin", "--help").out
    assert all(f"  {name}" in shown for name in FAULT_KINDS)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("eval --profile kind", "Choose from: ideal, measured, harsh"),
        ("eval --controller magic", "Choose from: scripted, open-loop"),
        ("eval --disturb ghost", "There is no disturbance 'ghost'. Choose from: cube_moved"),
        ("eval --mjcf nowhere.xml", "nowhere.xml: no such file"),
        ("eval --episodes 0", "--episodes"),
        ("eval --seed -1", "--seed"),
        ("eval --out /dev/null/x", "Not a directory"),
        ("eval --config nowhere.yaml", "nowhere.yaml: No such file"),
        ("twin --link /nowhere/arm", "Cannot make the link"),
        ("twin --link arm --fault gremlin", "There is no fault 'gremlin'"),
        ("twin --link arm --fault voltage:gripper", "It takes: no joint"),
        ("up", "either --port PATH or --sim"),
        ("pick --sim --target nan nan", "target"),
        ("park --port x --sim", "either --port PATH or --sim"),
        ("doctor --port x --fault jam", "Only the twin"),
        ("home --port /dev/null", "it is not a serial port"),
        ("home --port x --calibration nowhere.json", "nowhere.json is not a file"),
        ("setup-motors --sim --joint knee", "There is no joint 'knee'"),
    ],
)
def test_bad_input_names_the_cause(cli, arguments, words):
    run = cli(*arguments.split())
    assert (run.status, words in run.err, run.out) == (2, True, ""), run.err


def test_eval_gives_a_table_json_and_a_map(cli, tmp_path):
    run = cli(
        "eval",
        "--episodes",
        2,
        "--seed",
        9,
        "--controller",
        "open-loop",
        "--out",
        tmp_path,
        "--videos",
        0,
        "--json",
    )
    episodes, summary = run.json["episodes"], run.json["summary"]
    designed = (
        "lifted placed error_mm duration_s reported_success failure cube_start_m target_m flaws"
    )
    assert run.status == 0
    assert set(designed.split()) <= set(episodes[0])
    assert [(e["seed"], e["rig_seed"]) for e in episodes] == [(9, 0), (10, 1)]
    assert summary["success_40mm"]["count"] == sum(e["failure"] is None for e in episodes)
    assert "success at 40 mm" in run.err
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("good", [0, 5, 10])
def test_an_interval_counts_rigs_and_not_their_episodes(good):
    rigs = [episode // 10 for episode in range(100)]
    exact = binomtest(good, 10).proportion_ci(method="exact")
    assert interval([rig < good for rig in rigs], rigs) == pytest.approx(exact, abs=1e-4)


def test_on_a_single_rig_the_interval_counts_episodes():
    exact = binomtest(77, 100).proportion_ci(method="exact")
    assert interval([n < 77 for n in range(100)], [5] * 100) == pytest.approx(exact, abs=1e-4)


def test_a_pick_needs_no_ros(cli):
    run = cli("pick", "--sim", "--target", 0.25, -0.1, "--json")
    assert (run.status, run.json["code"], run.json["phases"][-1]) == (0, "success", "check")
