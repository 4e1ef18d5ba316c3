"""Usage: lane.py FOLDER INDEX [PYTEST_ARGUMENT ...]

One of several pytest processes that share the tests. Each collects them all, and runs those that
it is the first to claim in FOLDER.
"""

import hashlib
import sys
from collections import defaultdict
from pathlib import Path

import pytest


class Lane:
    def __init__(self, folder: Path, index: int) -> None:
        self._folder, self._index = folder, index

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if session.testsfailed:  # in collection, which pytest's own loop reports
            return None
        for batch in sorted(_batches(session.items), key=self._turn):
            if not (session.shouldfail or session.shouldstop) and self._claim(batch[0].nodeid):
                for item, following in zip(batch, [*batch[1:], None], strict=True):
                    item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        return True

    def _turn(self, batch: list[pytest.Item]) -> tuple[bool, bool, int]:
        """Tests against the wall clock go first, before any graph takes the cores.

        Then the first lane starts on the graphs, and the others on the tests that need one core.
        """
        marks = {mark.name for item in batch for mark in item.iter_markers()}
        return "wall_clock" not in marks, ("ros" in marks) == bool(self._index), -len(batch)

    def _claim(self, name: str) -> bool:
        try:
            (self._folder / hashlib.sha256(name.encode()).hexdigest()).touch(exist_ok=False)
        except FileExistsError:
            return False
        return True


def _batches(items: list[pytest.Item]) -> list[list[pytest.Item]]:
    """A file whose tests share a fixture stays whole and in order. Other tests go singly."""
    whole = {item.path for item in items if _shares_a_fixture(item)}
    batches = defaultdict(list)
    for item in items:
        batches[item.path if item.path in whole else item.nodeid].append(item)
    return list(batches.values())


def _shares_a_fixture(item: pytest.Item) -> bool:
    fixtures = item._fixtureinfo.name2fixturedefs if isinstance(item, pytest.Function) else {}
    return any(found[-1].scope in ("class", "module") for found in fixtures.values())


if __name__ == "__main__":
    sys.exit(pytest.main(sys.argv[3:], plugins=[Lane(Path(sys.argv[1]), int(sys.argv[2]))]))
