"""Completes the commands that messages suggest, so that they work when pasted.

A message writes 'so101 VERB' in single quotes, or after a colon. It gives the arguments that it
knows, DATASET for the dataset at hand, and FILE for the calibration. What depends on how this
command was called is put in here: those two, the program's own name, the arm and the configuration.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import Any

from so101_core.errors import So101Error
from so101_core.shell import quoted

LAUNCHER = "SO101_LAUNCHER"
"""The variable in which the ./so101 script leaves its own name."""
SUGGESTION = re.compile(
    r"""(?:(?<=')|(?<=: )|(?<=, or ))so101\s+(?P<words>[a-z](?:"[^"\n]*"|(?!, or so101)[^'\n])*)"""
)

_GRAPH = ("--namespace", "--network")
_ARM = (
    *("--port", "--sim", "--calibration", "--follower"),
    *("--profile", "--seed", "--rig-seed", "--fault", "--scene"),
)
_NEVER_ON_A_GRAPH = ("up",)  # It takes --namespace, for the graph that it starts.
_DATASET_OPTIONS = {
    "characterize": "--dataset",
    "dataset check": "folder",
    "dataset fix": "folders",
    "replay": "folder",
    "train": "datasets",
}

_through_the_graph = ContextVar("through_the_graph", default=False)


@contextmanager
def through_the_graph() -> Iterator[None]:
    """While this command's graph has the arm, other commands must not name the arm themselves."""
    token = _through_the_graph.set(True)
    try:
        yield
    finally:
        _through_the_graph.reset(token)


def launcher() -> str:
    """What starts this program, as the user would type it."""
    program = Path(sys.argv[0])
    if program.suffix == ".py":
        script = os.environ.get(LAUNCHER)
        return quoted(script) if script else f"{quoted(sys.executable)} -m so101_bringup.cli"
    found = shutil.which("so101")
    on_path = found is not None and Path(found).parent.resolve() == program.parent.resolve()
    return "so101" if on_path else quoted(sys.argv[0])


def command_of(root: Any, words: Sequence[str]) -> tuple[list[str], Any]:
    """The leading words that name a command, and that command of click's."""
    names, command = [], root
    for word in words:
        if word not in getattr(command, "commands", ()):
            break
        names.append(word)
        command = command.commands[word]
    return names, command


class Suggestions:
    def __init__(self, root: Any, program: str, arguments: Sequence[str]) -> None:
        self._root, self._program = root, program
        names, self._called = command_of(root, arguments)
        self._name, self._arguments = " ".join(names), list(arguments[len(names) :])

    def complete(self, text: str) -> str:
        return SUGGESTION.sub(self._completed, text)

    def name_program_in_help(self, command: Any = None) -> None:
        """An example keeps its own arguments, and stays on one line."""
        command = command or self._root
        for owner in (command, *command.params):
            if getattr(owner, "help", None):
                owner.help = SUGGESTION.sub(self._renamed, owner.help)
        if command.epilog:
            unwrapped = re.sub(r"(^|\n\n)(?=Example:)", "\\1\b\n", command.epilog)
            command.epilog = SUGGESTION.sub(self._renamed, unwrapped)
        for subcommand in getattr(command, "commands", {}).values():
            self.name_program_in_help(subcommand)

    def _renamed(self, found: re.Match[str]) -> str:
        names, _ = command_of(self._root, found["words"].split())
        return f"{self._program} {found['words']}" if names else found[0]

    def _completed(self, found: re.Match[str]) -> str:
        words = found["words"].split(" ")
        names, command = command_of(self._root, words)
        if not names:
            return found[0]
        own = [self._filled(word) for word in words[len(names) :]]
        added = [] if "--help" in own else self._options(" ".join(names), _flags(command), own)
        return " ".join([self._program, *names, *added, *own])

    def _options(self, name: str, takes: set[str], own: list[str]) -> list[str]:
        given = self._given
        if name == "stop":  # With no option it stops every arm here.
            wanted = {flag: given[flag] for flag in _GRAPH if flag in given}
        else:
            wanted = {flag: given[flag] for flag in ("--config",) if flag in given}
            works_on_an_arm = "--sim" in takes or name == "calibration export"
            if works_on_an_arm and not {"--port", "--sim"} & set(own):
                on_a_graph = "--namespace" in takes and name not in _NEVER_ON_A_GRAPH
                wanted = self._arm(on_a_graph, finds_its_port=name == "setup") | wanted
            if name == "camera calibrate":
                wanted = {"--camera": given.get("--camera", ["--camera", "NAME"])} | wanted
        return [
            word for flag in wanted if flag in takes and flag not in own for word in wanted[flag]
        ]

    def _arm(self, on_a_graph: bool, finds_its_port: bool) -> dict[str, list[str]]:
        """The options that name this command's arm. `on_a_graph` says whether a graph will do."""
        given, takes = self._given, _flags(self._called)
        graph = {flag: given[flag] for flag in _GRAPH if flag in given}
        arm = {flag: given[flag] for flag in _ARM if flag in given}
        if on_a_graph and _through_the_graph.get():
            return graph
        if "--port" in arm:
            return arm if "--sim" in takes else {"--port": arm["--port"]}
        if "--sim" in arm or ("--profile" in takes and "--sim" not in takes):
            return {"--sim": ["--sim"]} | arm
        if finds_its_port or (on_a_graph and "--namespace" in takes):
            return graph
        return {"--port": ["--port", _usual_port()]} | graph

    def _filled(self, word: str) -> str:
        """A placeholder stays, unless this command was given just one such thing."""
        sources = {"DATASET": _DATASET_OPTIONS.get(self._name, ""), "FILE": "--calibration"}
        words = self._given.get(sources.get(word, ""), [])
        values = [each for each in words if not each.startswith("--")]
        return values[0] if len(values) == 1 else word

    @cached_property
    def _given(self) -> dict[str, list[str]]:
        """For each option that was typed, and each argument by its name, the words for it."""
        if hasattr(self._called, "commands"):
            return {}
        context = self._called.make_context(self._name, self._arguments, resilient_parsing=True)
        given = {}
        for parameter in self._called.params:
            source = context.get_parameter_source(parameter.name)
            if source is None or source.name != "COMMANDLINE":
                continue
            flag, value = parameter.opts[0], context.params.get(parameter.name)
            before = [flag] if flag.startswith("-") else []
            if getattr(parameter, "is_flag", False):
                given[flag] = before
            elif value is not None:
                values = value if isinstance(value, list | tuple) else [value]
                given[flag] = [word for each in values for word in (*before, quoted(each))]
        return given


def _flags(command: Any) -> set[str]:
    return {flag for parameter in command.params for flag in parameter.opts}


def _usual_port() -> str:
    """That of the only arm that has been set up. Otherwise the user must fill it in."""
    from so101_core.setups import known_ports

    try:
        ports = known_ports()
    except (So101Error, OSError):
        ports = []
    return quoted(ports[0]) if len(ports) == 1 else "PORT"
