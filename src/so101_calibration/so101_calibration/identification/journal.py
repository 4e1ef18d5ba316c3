"""Keeps the experiments that are done, so that an interrupted run goes on from there."""

import hashlib
import json
import time
from contextlib import suppress
from pathlib import Path

from so101_calibration.identification.estimate import Raw
from so101_core.files import write_whole

_KEPT_FOR = 24 * 3600.0  # s; after a day, the arm may no longer be the one that was measured


class ExperimentJournal:
    def __init__(self, folder: Path, request: object) -> None:
        """Only the same request to the same experiments resumes, and only within a day."""
        digest = hashlib.sha256(repr(request).encode())
        for source in sorted(Path(__file__).parent.glob("*.py")):
            digest.update(source.read_bytes())
        self._path = folder / f"unfinished-{digest.hexdigest()[:12]}.json"
        self.records: dict[str, Raw] = {}
        with suppress(OSError, ValueError, TypeError):
            if time.time() - self._path.stat().st_mtime < _KEPT_FOR:
                self.records = dict(json.loads(self._path.read_bytes()))

    def add(self, records: dict[str, Raw]) -> None:
        self.records |= records
        write_whole(self._path, json.dumps(self.records))

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)
