"""The set-up's files: the configuration, the lenses, and a record of what has been done."""

import hashlib
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from so101.target import Target
from so101_core.config import Config, config_text, load_config
from so101_core.errors import BadInputError
from so101_core.files import locked, write_whole
from so101_core.folders import data_folder
from so101_core.json_file import load_versioned, save_versioned
from so101_core.ports import Lens
from so101_core.results import unused_name
from so101_core.setups import found_config, known_configs
from so101_perception.intrinsics.intrinsics_file import write_intrinsics

CONFIG_NAME = "so101.yaml"

_RECORD_NAME = "setup.json"
_FORMAT = "so101-setup", 1  # the record's format and version
_HEADING = "# Written by `so101 setup`. You may add any key of config/so101.yaml.\n"


class Record(BaseModel):
    """Each step names what it was done for, and counts as done only while that is the same."""

    twin: str = ""
    """Its rig. A real arm's folder has none."""
    written: str = ""
    """A digest of the configuration's text, which shows whether its owner has edited it since."""
    checked: str = ""
    """The identity of the calibration with which the doctor found nothing."""
    tried: str = ""
    """A digest of the alignment with which the trial pick went well."""
    began_from: str = ""
    """A digest of the owner's own configuration, if one was given."""
    pending: list[str] = []
    """The steps that are to be done anew, whatever is stored."""
    unused: list[str] = []
    """Cameras that have been tried, and left out."""
    figures: dict[str, Any] = {}


class SetupFolder:
    def __init__(self, path: Path, given: Path | None, twin: str) -> None:
        self.path, self.config_path = path, path / CONFIG_NAME
        self.on_saved: Callable[[], None] = lambda: None
        if (file := path / _RECORD_NAME).exists():
            self.record = _load(file)
        elif self.config_path.exists():
            raise BadInputError(
                f"{self.config_path} was not written by the set-up, and would be replaced.",
                "Give --out a new folder. To begin from that file, add it as --config.",
            )
        else:
            self.record = Record(twin=twin, began_from=_content(given))
        if self.record.twin != twin:
            raise BadInputError(
                f"{path} holds the set-up of {self.record.twin or 'a real arm'}.",
                "Give --out a new folder.",
            )
        another = given and _content(given) != self.record.began_from
        if given and another and self.config_path.exists() and folder_of(given) != path:
            raise BadInputError(
                f"{path} has a configuration already, which would be used instead of {given}.",
                "Leave --config out to go on with it, or give --out a new folder.",
            )
        self.save_record()
        self.start = self.config_path if self.config_path.exists() else given
        """The configuration to go on from."""

    @classmethod
    @contextmanager
    def opened(cls, out: Path | None, target: Target, twin: str = "") -> Iterator["SetupFolder"]:
        """No other set-up may use it meanwhile."""
        load_config(given := target.config)  # A wrong one is refused before any folder is made.
        path = (out or (given and folder_of(given)) or _usual_folder(target, twin)).expanduser()
        with locked(path := path.resolve(), "set-up"):
            yield cls(path, given, twin)

    def save_record(self) -> None:
        save_versioned(self.path / _RECORD_NAME, self.record, *_FORMAT)

    def save_config(self, config: Config) -> None:
        """One that its owner has edited is kept beside the new one, for its comments' sake."""
        text = _HEADING + config_text(config, whole=False)
        if self.config_path.exists():
            old = self.config_path.read_bytes()
            if digest(old) not in (self.record.written, digest(text.encode())):
                unused_name(self.path / "so101-edited.yaml").write_bytes(old)
        write_whole(self.config_path, text)
        self.record.written = digest(self.config_path.read_bytes())
        self.save_record()
        self.on_saved()

    def save_lens(self, name: str, lens: Lens, focus: str) -> Path:
        """Under a name of its own, so that an alignment can say which lens it was fitted with."""
        path = (
            self.path / f"{name}-{digest(lens.matrix.tobytes() + lens.distortion.tobytes())}.yaml"
        )
        write_intrinsics(path, lens, f"{name}_camera", focus)
        return path


def folder_of(config: Path) -> Path | None:
    """The set-up's, if that has written this configuration."""
    ours = config.name == CONFIG_NAME and config.with_name(_RECORD_NAME).exists()
    return config.resolve().parent if ours else None


def _load(file: Path) -> Record:
    remedy = "Move its folder away, and run the set-up again."
    return load_versioned(file, Record, *_FORMAT, "a set-up's record", remedy)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:8]


def _content(config: Path | None) -> str:
    return "" if config is None else digest(config.read_bytes())


def _usual_folder(target: Target, twin: str) -> Path:
    root = data_folder("setups")
    if twin:
        return root / twin.replace(" ", "-")
    own = (config := found_config(target.port)) and folder_of(config)
    if own and _load(own / _RECORD_NAME).began_from == _content(target.config):
        return own
    taken = {config.parent for config in known_configs()}
    return next(path for n in itertools.count(1) if (path := root / f"arm-{n}") not in taken)
