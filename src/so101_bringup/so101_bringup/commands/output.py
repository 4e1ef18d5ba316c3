"""A command's output. With --json, standard output gets one object, and the words go to stderr."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import typer
from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from so101.terminal import note, reworded
from so101_core.errors import Code


def _console(stderr: bool) -> Console:
    """Users' text stays text: no markup, and no folding of paths."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=None)


def _all_reworded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _all_reworded(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_all_reworded(each) for each in value]
    return reworded(value) if isinstance(value, str) else value


def node_log(node: str, line: str) -> None:
    note(f"[{node}] {line}")


class Output:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json

    def say(self, text: str) -> None:
        print(reworded(text), file=sys.stderr if self._as_json else sys.stdout, flush=True)

    def table(self, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False)
        for column in columns:
            table.add_column(column, overflow="fold")
        for row in rows:
            table.add_row(*map(str, row))
        _console(self._as_json).print(table)

    def finish(self, result: dict[str, Any], ok: bool = True, stored: bool = False) -> None:
        """End the command, with status 0 or 1. What is also `stored` is printed word for word."""
        if self._as_json:
            print(
                json.dumps(result if stored else _all_reworded(result), allow_nan=False), flush=True
            )
        raise typer.Exit(0 if ok else 1)

    def conclude(self, result: dict[str, Any], code: Code, message: str) -> None:
        """End a job that has begun. One that failed has an `error` too, as a refusal does."""
        outcome, ok = {"code": code.label, "message": message}, code == Code.SUCCESS
        self.finish(result | outcome | ({} if ok else {"error": outcome}), ok)


@contextmanager
def progress(what: str, total: int, done: int = 0) -> Iterator[Callable[[], None]]:
    """Yields the function that counts one more. Without a terminal, each tenth gets a line."""
    console = _console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(what, total=total, completed=done)

        def advance() -> None:
            bar.advance(task)
            count = int(bar.tasks[0].completed)
            if not console.is_terminal and count * 10 // total > (count - 1) * 10 // total:
                note(f"{what}: {count} of {total}")

        yield advance
