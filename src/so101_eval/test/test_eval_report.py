"""What `eval` makes of its episodes: the summary, the page and the videos."""

from dataclasses import dataclass
from html.parser import HTMLParser

import av
import numpy as np
import pytest
from blind_pick import BlindPick

from so101_core.errors import Code
from so101_eval import batch, saving, summary
from so101_eval.episode import Setup, keep_track, record
from so101_pick_place.report import Report
from so101_sim.judge import Verdict

HOSTILE = '<script>alert("x")</script> & <img src="y">'


@dataclass(frozen=True)
class Account(Report):
    failure_class: str = ""
    remarks: tuple[str, ...] = ("first",)


@pytest.fixture
def episode(config):
    def build(seed, error=2.0, code=Code.SUCCESS, named="", disturbed=True, violation=None):
        verdict = Verdict(
            True, not violation, error, violation, 0, (0.2, 0), (0.2, 0.1), "sag", disturbed, 0.0
        )
        report = Account(code, HOSTILE, 8.0, ("locate",), failure_class=named)
        return record(Setup().scenario(config, seed), report, verdict, 1.0)

    return build


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.sources, self.tags, self.texts = [], set(), []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.sources += [value[:22] for key, value in attrs if key in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def test_every_field_of_a_report_is_recorded(episode):
    recorded = episode(0, named="slip")
    assert (recorded["failure_class"], recorded["remarks"]) == ("slip", ["first"])


def test_classes_are_scored_among_the_episodes_that_were_disturbed(episode):
    episodes = [episode(seed, named=name) for seed, name in enumerate(["sag", "sag", "slip", ""])]
    episodes += [episode(4, 12.0, named="sag"), episode(5, named="sag", disturbed=False)]
    totals = summary.results(Setup(disturb="sag"), episodes)["summary"]
    assert totals["failure_class"]["named"] == {"sag": 3, "slip": 1, "none": 1}
    rows = {name: result for name, result, _ in summary.rows(totals)}
    assert rows["failure class right"] == "3 of 5 (60.0 %)"
    assert rows["success at 10 mm when disturbed"] == "4 of 5 (80.0 %)"
    assert "failure_class" not in summary.results(Setup(disturb="cube_moved"), episodes)["summary"]


def test_false_successes_come_first_and_near_misses_last(episode):
    episodes = [
        episode(0),
        episode(1, 11.0),
        episode(2, 30.0),
        episode(3, 200.0, Code.DROPPED),
        episode(4, 5.0, Code.BLOCKED, violation="collision"),
        episode(5, 45.0),
    ]
    assert [e["seed"] for e in summary.worst_first(episodes)] == [5, 4, 3, 2, 1]


def test_the_page_needs_only_its_videos_and_shows_the_worst_failure(episode, config, tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "failure-77.mp4").touch()
    setup = Setup("ideal", disturb="cube_moved", tracks=tmp_path)
    twin = setup.twin(config, 0)
    BlindPick(twin).hover()
    episodes = [episode(0, 200.0, Code.DROPPED, "slip"), episode(1, 12.0), episode(2)]
    result = summary.results(setup, [keep_track(setup, e, twin.track) for e in episodes])
    assert sorted(path.name for path in tmp_path.glob("*.npy")) == ["0.npy", "1.npy"]
    saving.save(result, setup, out, tmp_path, saving.worth_filming(result, tmp_path, 1))

    page = Page(out / "report.html")
    assert page.sources == ["data:image/png;base64,"] * 2 + ["failure-0.mp4"]
    assert "script" not in page.tags
    assert {HOSTILE, "slip", "dropped", "missed at 10 mm"} <= set(page.texts)
    assert [path.name for path in out.glob("*.mp4")] == ["failure-0.mp4"]
    with av.open(str(out / "failure-0.mp4")) as video:
        frames = [frame.to_ndarray(format="gray").astype(int) for frame in video.decode(video=0)]
    assert len(frames) == pytest.approx(10 * (twin.time - twin.judge.started), abs=1)
    for panel in np.split(np.abs(frames[-1] - frames[0])[:320], [640], axis=1):
        assert np.mean(panel > 20) > 0.01


def test_a_journal_cut_off_in_mid_line_keeps_the_whole_ones(tmp_path):
    def crash(seed):
        with batch.journal(Setup(), dict.fromkeys(range(3), 0), tmp_path) as journal:
            journal.add({"seed": seed})
            with (journal.folder / "episodes.jsonl").open("a") as file:
                file.write('{"seed": 2, "pla')
            raise KeyboardInterrupt

    for seed in range(2):
        with pytest.raises(KeyboardInterrupt):
            crash(seed)
    with batch.journal(Setup(), dict.fromkeys(range(3), 0), tmp_path) as journal:
        assert list(journal.done) == [0, 1]
    assert not list(tmp_path.iterdir())


def test_the_code_of_every_package_decides_whether_to_resume(tmp_path, monkeypatch):
    (package := tmp_path / "so101_new").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    folders = set()
    for text in ("A = 1", "A = 2"):
        (package / "__init__.py").write_text(text)
        with batch.journal(Setup(), dict.fromkeys(range(2), 0), tmp_path) as journal:
            folders.add(journal.folder)
    assert len(folders) == 2
