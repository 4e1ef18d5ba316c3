"""Every calibration that an arm has had, and the change from one to the next, all or nothing."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timezone
from pathlib import Path

from pydantic import BaseModel, model_validator

from so101_core.errors import BadInputError, So101Error
from so101_core.files import write_whole
from so101_core.folders import data_folder
from so101_core.joints import JOINTS
from so101_core.json_file import load_versioned, save_versioned
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.joint_map import Calibration, read_calibration, write_calibration
from so101_hardware.calibration_file import (
    Record,
    load_record,
    record_json,
)

_JOURNAL = "so101-calibration-change", 1  # the file's format and version


class _Change(BaseModel):
    """`old` is whatever the servos held, however little sense it made."""

    old: Calibration
    new: Calibration

    @model_validator(mode="after")
    def _whole(self) -> "_Change":
        if not len(self.old.joints) == len(self.new.joints) == len(JOINTS):
            raise ValueError("six joints are needed")
        return self


class CalibrationStore:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder("calibrations")

    def history(self) -> list[tuple[Path, Record]]:
        """Oldest first."""
        records = []
        for path in sorted(self.folder.glob("[0-9]*.json")):
            with suppress(BadInputError):
                records.append((path, load_record(path)))
        return records

    def load(self, name: Path) -> Record:
        """A file, or an identity from the history."""
        known = {record.calibration.identity: record for _, record in self.history()}
        return known.get(str(name).lower()) or load_record(name)

    def recall(self, held: Calibration) -> Record | None:
        """The newest record of what the servos hold. It adds the joints' directions."""
        matches = (r for _, r in reversed(self.history()) if not r.calibration.differences(held))
        return next(matches, None)

    @contextmanager
    def changing(self, bus: ServoBus, new: Calibration, origin: str) -> Iterator[None]:
        """The servos try `new` during the block, and keep it only if that ends well."""
        self.undo_unfinished(bus)
        held = read_calibration(bus)
        known = self.recall(held)
        old = held if known is None else known.calibration
        journal = self.folder / f"unfinished-{old.identity}.json"
        save_versioned(journal, _Change(old=old, new=new), *_JOURNAL)
        saving = False
        try:
            write_calibration(bus, new, keep=False)
            yield
            saving = True
            write_calibration(bus, new, keep=True)
            if known is None and any(joint.homing_offset for joint in old.joints):
                self._add(old, "found in the servos", "")
            self._add(new, origin, old.identity)
        except BaseException:
            with suppress(So101Error):  # without a bus, the journal stays for the next command
                write_calibration(bus, old, keep=saving)
                journal.unlink()
            raise
        journal.unlink()

    def undo_unfinished(self, bus: ServoBus) -> None:
        """Give this arm its old calibration back, if a change was killed half way."""
        for journal in self.folder.glob("unfinished-*.json"):
            remedy = "Delete it, and run 'so101 calibrate'."
            change = load_versioned(journal, _Change, *_JOURNAL, "an unfinished change", remedy)
            old, new, held = change.old, change.new, read_calibration(bus)
            if all(
                value in options
                for joints in zip(held.joints, old.joints, new.joints, strict=True)
                for value, *options in zip(*(joint.registers for joint in joints), strict=True)
            ):
                if held.differences(old):
                    write_calibration(bus, old, keep=True)
                journal.unlink()

    def _add(self, calibration: Calibration, origin: str, replaces: str) -> None:
        created = datetime.now(timezone.utc).isoformat(timespec="seconds")
        numbers = [path.name.partition("-")[0] for path in self.folder.glob("[0-9]*.json")]
        number = 1 + max((int(n) for n in numbers if n.isdecimal()), default=0)
        record = Record(calibration, "so101", created, origin, replaces)
        path = self.folder / f"{number:04d}-{calibration.identity}.json"
        write_whole(path, json.dumps(record_json(record), indent=2) + "\n")
