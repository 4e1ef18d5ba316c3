"""A command that a message suggests works when it is pasted."""

import ast
import json
import re
import shlex
from pathlib import Path

import pytest
import typer

from so101_bringup.cli import build, run
from so101_bringup.suggestions import SUGGESTION, Suggestions, command_of, through_the_graph
from so101_core.setups import remember_setup
from so101_core.shell import quoted

SOURCES = sorted(Path(__file__).parents[2].glob("*/so101*/**/*.py"))
CLI = typer.main.get_command(build())
FIELD = "1"  # what stands for an f-string's field; it is a path as well as a number


def text_of(node, constants):
    if isinstance(node, ast.JoinedStr):
        return "".join(text_of(part, constants) for part in node.values)
    if isinstance(node, ast.FormattedValue):
        return constants.get(ast.unparse(node.value), FIELD)
    return node.value


def sentences(path):
    """Its strings, but for docstrings. A constant that begins a command is put in where used."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    parts = {id(part) for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
    parts |= {id(node.value) for node in nodes if isinstance(node, ast.Expr)}

    def is_text(node):
        return isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str)

    constants = {
        ast.unparse(node.targets[0]): text
        for node in nodes
        if isinstance(node, ast.Assign) and is_text(node.value)
        if (text := text_of(node.value, {})).startswith("so101 ")
    }
    return [text_of(node, constants) for node in nodes if is_text(node) and id(node) not in parts]


def objection(line):
    """What the parser says of a command, which is not run."""
    names, command = command_of(CLI, words := shlex.split(line)[1:])
    if hasattr(command, "commands"):
        return None if words[len(names) :] == [FIELD, FIELD] else "no such command"
    if "--help" in words:
        return None
    try:
        command.make_context("so101", words[len(names) :])
    except Exception as error:
        return error.format_message()
    return None


def completed(text, called, program="so101"):
    return Suggestions(CLI, program, shlex.split(called)).complete(text)


def test_a_wrong_suggestion_is_noticed():
    assert objection("so101 dataset check DIR") is None
    assert "Missing argument" in objection("so101 dataset check")
    assert "No such option" in objection("so101 home --speed 3")
    assert objection("so101 dataset mend DIR") == "no such command"


def test_the_parser_takes_every_command_that_the_source_suggests():
    suggested = {
        f"so101 {found['words']}": path.name
        for path in SOURCES
        if "so101 " in path.read_text(encoding="utf-8")
        for text in sentences(path)
        for found in SUGGESTION.finditer(text)
        if not re.match(r"(did|does|is|has|reads|or|and) ", found["words"])  # so101 as a subject
        if not text[: found.start()].endswith(" of '")  # a command's name, as in "a run of"
    }
    assert len(suggested) > 60
    caller = Suggestions(CLI, "so101", ["home", "--port", "arm", "--config", "mine.yaml"])
    objections = {
        (name, line): objection(caller.complete(f": {line}").removeprefix(": "))
        for line, name in suggested.items()
    }
    assert {where: text for where, text in objections.items() if text} == {}


@pytest.mark.parametrize(
    ("called", "suggested", "wanted"),
    [
        ("pick --port a --config m --json", "align", "align --port a --config m"),
        ("pick --port a --calibration c", "calibrate", "calibrate --port a"),
        ("home --port a --calibration c", "calibration apply FILE", "calibration apply --port a c"),
        ("pick --sim --seed 3 --scene objects", "doctor", "doctor --sim --seed 3"),
        ("doctor --sim --fault jam --fault b", "home", "home --sim --fault jam --fault b"),
        ("home --port 'my arm'", "park", 'park --port "my arm"'),
        ("home --port a --config m", "devices", "devices --config m"),
        ("home --port a", "stop", "stop"),
        ("home --port a", "doctor --port b", "doctor --port b"),
        ("home --port a", "twin --help", "twin --help"),
        ("pick --namespace left", "stop", "stop --namespace left"),
        ("pick --namespace left", "doctor", "doctor --namespace left"),
        ("pick", "calibrate", "calibrate --port PORT"),
        ("camera list", "setup", "setup"),
        ("eval --profile harsh", "align", "align --sim --profile harsh"),
        ("train d --out r --seed 3", "run --checkpoint r", "run --port PORT --checkpoint r"),
        ("replay d --sim", "dataset check DATASET", "dataset check d"),
        ("train d e --out r", "dataset check DATASET", "dataset check DATASET"),
        ("camera check --camera wrist", "camera calibrate", "camera calibrate --camera wrist"),
    ],
)
def test_a_suggestion_names_the_arm_and_the_files_at_hand(called, suggested, wanted):
    assert completed(f"Run 'so101 {suggested}'.", called, "./so101") == f"Run './so101 {wanted}'."


def test_a_sentence_about_so101_stays_as_it_is():
    text = "so101: so101 does not read 'so101 camera-less' files. Run './so101 test'."
    assert completed(text, "home --sim", "./so101") == text


def test_while_a_graph_has_the_arm_its_port_is_not_named():
    with through_the_graph():
        assert (
            completed("'so101 pick'", "up --port a --namespace n") == "'so101 pick --namespace n'"
        )
    assert completed("'so101 park'", "up --port a") == "'so101 park --port a'"


def test_a_command_without_an_arm_suggests_the_one_that_was_set_up(tmp_path):
    (config := tmp_path / "so101.yaml").touch()
    remember_setup(Path("arm"), config)
    assert completed("'so101 doctor'", "dataset check d") == "'so101 doctor --port arm'"


@pytest.mark.parametrize("word", ["plain/a.yaml", "my arm", "it's", "$HOME`x`", 'a"b\\', "", "a;b"])
def test_a_shell_reads_a_quoted_word_back(word):
    assert shlex.split(quoted(word)) == [word]
    assert not (quoted(word).startswith('"') and "$" in word)


def test_errors_and_help_name_the_program_as_it_was_started(capsys):
    assert run(["home", "--port", "nowhere", "--json"], "./so101") == 2
    out, err = capsys.readouterr()
    assert "'./so101 devices' lists" in err
    assert "'./so101 devices' lists" in json.loads(out)["error"]["message"]
    run(["eval", "--help"], "./so101")
    shown = capsys.readouterr().out
    assert shown.startswith("Usage: ./so101 eval")
    assert re.search(r"Example: \./so101 eval .* --out runs/a\n", shown)
