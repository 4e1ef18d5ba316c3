"""The commands, links and names in the docs are the product's."""

import importlib
import re
import shlex
from pathlib import Path

import pytest
import typer

from so101_bringup.cli import build
from so101_core.config import load_config
from so101_core.errors import Code

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
CLI = typer.main.get_command(build())
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def snippets(page):
    """The lines of its shell examples, and what it has in backticks."""
    text = page.read_text()
    blocks = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).replace("\\\n", " ")
    prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
    return re.split(r"\n|; ", blocks) + [
        s.replace("\n", " ") for s in re.findall(r"`([^`]+)`", prose)
    ]


def flags(command):
    own = {flag for parameter in command.params for flag in parameter.opts} | {"--help"}
    own |= {flag for parameter in command.params for flag in parameter.secondary_opts}
    return own.union(*map(flags, getattr(command, "commands", {}).values()))


def objection(line):
    if not (found := re.match(r"(?:\./)?so101 (?!exec|test|[A-Z…-])(.+)", line)):
        return None
    words, command = shlex.split(found[1], comments=True), CLI
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        if (command := command.commands.get(words.pop(0))) is None:
            return f"no such command: {line}"
    used = {flag for word in words for flag in re.findall(r"^\[?(--[a-z-]+)", word)}
    return f"no {used - flags(command)}: {line}" if used - flags(command) else None


def anchors(page):
    headings = re.findall(r"^#+ (.+)", re.sub(r"```.*?```", "", page.read_text(), flags=re.S), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def sources(*patterns):
    return "\n".join(path.read_text() for pattern in patterns for path in ROOT.glob(pattern))


def test_a_wrong_command_is_noticed():
    assert objection("./so101 dataset check DIR --out X  # --not this") is None
    assert objection("so101 dataset mend DIR").startswith("no such command")
    assert objection("./so101 demo --port X").startswith("no {'--port'}")


@each_page
def test_commands_and_options_exist(page):
    assert list(filter(None, map(objection, snippets(page)))) == []
    lone = {found[0] for line in snippets(page) if (found := re.match(r"--[a-z-]+", line))}
    scripts = sources("benchmarks/*.py", "tools/*.py", "docker/*")
    assert {flag for flag in lone - flags(CLI) if flag not in scripts} == set()


def test_every_command_is_in_the_list_of_public_names():
    listed = set(snippets(ROOT / "docs/api.md"))
    for name, command in CLI.commands.items():
        assert {f"{name} {sub}".strip() for sub in getattr(command, "commands", [""])} <= listed


def links(page):
    """Each one's file, and its anchor."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]


def dead_links(page):
    return [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


@each_page
def test_links_and_files_lead_somewhere(page):
    assert dead_links(page) == []
    ours = r"(?<![\w/])(?:benchmarks|tools|src|launch|config|urdf|docker)/[\w/.-]+\.\w+"
    assert [f for f in re.findall(ours, " ".join(snippets(page))) if not (ROOT / f).exists()] == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) - {file for file, _ in links(PAGES[0])} == set()


def test_the_changelogs_links_lead_somewhere():
    assert dead_links(ROOT / "CHANGELOG.md") == []


def test_every_picture_is_shown():
    shown = {file for page in PAGES for file, _ in links(page)}
    assert set(ROOT.glob("docs/images/*")) - shown == set()


def test_the_pages_that_messages_and_comments_name_exist():
    code = sources("src/*/so101_*/**/*.py", "src/so101/so101/**/*.py", "src/*/msg/*", "config/*.*")
    others = sources("benchmarks/*.py", "examples/*.py", "tools/*.*", "requirements/words.txt")
    named = set(re.findall(r"docs/[\w/-]+\.md", code + others))
    assert len(named) > 5
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_tutorial_has_the_set_ups_steps_in_their_order():
    from so101.setup.progress import TITLES

    rows = re.findall(r"^\| (.+?) \|", (ROOT / "docs/tutorial.md").read_text(), re.M)
    assert rows[1:] == list(TITLES.values())


@each_page
def test_configuration_keys_exist(page):
    settings = load_config().model_dump()
    for line in snippets(page):
        found = re.match(r"([a-z_]+)((?:\.[a-z_]+)+)(?:$|:)", line)
        if found and found[1] in settings and found[2] not in (".py", ".json", ".launch.py"):
            section = settings[found[1]]
            for key in found[2].split(".")[1:]:
                section = section[key]


def test_launch_arguments_exist():
    declared = sources("src/so101_bringup/so101_bringup/launching.py")
    used = {n for page in PAGES for s in snippets(page) if "ros2 launch" in s for n in s.split()}
    assert len(names := {word.partition(":=")[0] for word in used if ":=" in word}) > 5
    assert [name for name in names if f'"{name}"' not in declared] == []


def test_ros_names_types_and_results_are_the_nodes():
    text, code = (ROOT / "docs/reference/ros.md").read_text(), sources("src/*/so101_*/**/*.py")
    table = text.partition("## Names")[2].partition("## Results")[0]
    rows = [line.split("|") for line in table.splitlines() if line.startswith("| ")]
    names = [name for row in rows for name in re.findall(r"`(?:<camera>/)?([a-z_/]+)`", row[2])]
    assert len(names) > 30
    assert [name for name in names if not re.search(rf'["/]{name.rpartition("/")[2]}"', code)] == []
    ours = {path.stem for path in ROOT.glob("src/so101_interfaces/[sa]*/*.*")}
    assert ours <= set(re.findall(r"`([A-Z]\w+)`", table))
    assert {code.label for code in Code} - set(snippets(ROOT / "docs/reference/ros.md")) <= {
        "success"
    }


def test_public_python_names_exist():
    rows = re.findall(r"^\| `(so101[\w.]*)` \| ([^|]+)\|", (ROOT / "docs/api.md").read_text(), re.M)
    assert len(rows) > 10
    for module, names in rows:
        for name in re.findall(r"`(\w+)`", names):
            assert hasattr(importlib.import_module(module), name), f"{module}.{name}"


def test_one_command_reruns_every_benchmark(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    commands = [job.command for job in importlib.import_module("all").JOBS.values()]
    scripts = {p.name for p in ROOT.glob("benchmarks/*.py") if "./so101 exec" in p.read_text()}
    assert scripts - {"all.py"} == {c.split()[0] for c in commands if ".py" in c}
    assert [c for c in commands if ".py" not in c and objection(f"so101 {c}")] == []


def python_blocks(name):
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / name).read_text(), re.DOTALL)


def test_the_python_page_lists_every_call():
    from so101.robot import Robot

    listed = " ".join(snippets(ROOT / "docs/python.md"))
    assert [n for n in vars(Robot) if n[0] != "_" and not re.search(rf"\b{n}\b", listed)] == []


def test_the_policy_and_the_loader_on_the_extending_page_run(cli, tmp_path, monkeypatch):
    from so101_act.backends.registry import CHECKPOINT_TYPES

    policy, loader = python_blocks("reference/extending.md")
    (tmp_path / "hold.py").write_text(policy)
    (tmp_path / "hold_loader.py").write_text(loader)
    (tmp_path / "config.json").write_text('{"type": "hold"}')
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(CHECKPOINT_TYPES, "hold", "hold_loader")
    for choice in (("--controller", tmp_path / "hold.py:Hold"), ("--checkpoint", tmp_path)):
        run = cli("run", "--sim", *choice, "--seconds", 0.5, "--task", "Hold", "--json")
        assert (run.status, run.json.get("verdict")) == (0, "unjudged"), run
