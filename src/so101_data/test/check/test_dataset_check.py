import json

from harness.synthetic import GAINS, TASK, demonstration, record, samples
from so101_data.spec import Spec
from so101_data.writer import DatasetWriter

SPEC = Spec("abc", fps=10)


def test_status_json_and_report(cli, tmp_path):
    root, out = tmp_path / "<i>cubes", tmp_path / "report"
    with DatasetWriter(root, SPEC) as writer:
        record(writer, SPEC, demonstration(0, SPEC.fps))
        sound = cli("dataset", "check", root, "--json")
        writer.begin(TASK, GAINS)
        for sample in samples(demonstration(1, SPEC.fps), SPEC):
            writer.add(sample)
        writer.commit("failure", "<script>\x1b[2J")
    assert (sound.status, sound.json["findings"]) == (0, [])
    assert (sound.json["episodes"], sound.json["frames"]) == (1, 80)
    assert "few_episodes" in {each["code"] for each in sound.json["advice"]}

    run = cli("dataset", "check", root, "--out", out, "--json")

    (finding,) = run.json["findings"]
    assert (run.status, finding["code"], finding["episodes"]) == (1, "failed_episode", [1])
    assert finding["next_step"] in run.err
    assert "\x1b" not in run.err
    assert json.loads((out / "results.json").read_text()) == run.json
    page = (out / "report.html").read_text()
    assert page.count("<img") == 5
    assert "&lt;script&gt;" in page
    assert "&lt;i&gt;cubes" in page


def test_what_is_no_dataset_is_bad_input(cli, tmp_path):
    run = cli("dataset", "check", tmp_path, "--json")
    assert (run.status, run.json["error"]["code"]) == (2, "bad_input")
    assert "has no meta/info.json" in run.err


def test_an_empty_dataset_gets_a_report(cli, tmp_path):
    DatasetWriter(tmp_path / "d", SPEC).close()
    assert cli("dataset", "check", tmp_path / "d", "--out", tmp_path).status == 1
    assert "no episodes" in (tmp_path / "report.html").read_text()
