"""The configurations that `so101 setup` has written, by which commands find them."""

from pathlib import Path

from pydantic import BaseModel

from so101_core.folders import data_folder
from so101_core.json_file import load_versioned, save_versioned
from so101_core.port_names import device_of, is_plugged_in

_FORMAT = "so101-setups", 1  # the file's format and version


class _Setups(BaseModel):
    arms: list[tuple[str, str]] = []
    """Each is a port, and the path of its configuration."""


def remember_setup(port: Path, config: Path) -> None:
    entry = str(port), str(config.absolute())
    others = [each for each in _read() if not _same(each[0], port) and each[1] != entry[1]]
    save_versioned(_file(), _Setups(arms=[*others, entry]), *_FORMAT)


def known_configs() -> list[Path]:
    return [Path(config) for _, config in _read() if Path(config).is_file()]


def known_ports() -> list[str]:
    return [port for port, config in _read() if Path(config).is_file()]


def found_config(port: Path | None = None) -> Path | None:
    """That of the arm on this port.

    A port's name may change. So the only one that there is will do, if its own port has gone, or
    if none is asked about.
    """
    arms = [(name, Path(config)) for name, config in _read() if Path(config).is_file()]
    own = [config for name, config in arms if port is not None and _same(name, port)]
    if own or len(arms) != 1:
        return next(iter(own), None)
    return arms[0][1] if port is None or not is_plugged_in(arms[0][0]) else None


def _same(name: str, port: Path) -> bool:
    return device_of(name) == device_of(port)


def _file() -> Path:
    return data_folder("setups") / "setups.json"


def _read() -> list[tuple[str, str]]:
    if not (file := _file()).exists():
        return []
    remedy = "Delete it, and run 'so101 setup' again, which keeps what has been done."
    return load_versioned(file, _Setups, *_FORMAT, "a list of set-ups", remedy).arms
