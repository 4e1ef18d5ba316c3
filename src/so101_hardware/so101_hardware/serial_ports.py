"""What the operating system knows of serial ports."""

import grp
import os
from contextlib import suppress
from pathlib import Path

from serial.tools import list_ports

# By the adapter's serial number if it has one, or else by its socket.
STABLE_FOLDERS = (Path("/dev/serial/by-id"), Path("/dev/serial/by-path"))


def usb_ports() -> list[str]:
    return sorted(stable_name(p.device) for p in list_ports.comports() if p.vid is not None)


def stable_name(path: str) -> str:
    """A name for the port that outlasts replugging, where ttyACM0 may come back as ttyACM1."""
    if not Path(path).is_symlink():
        for folder in STABLE_FOLDERS:
            for alias in sorted(folder.glob("*")):
                if alias.resolve() == Path(path).resolve():
                    return str(alias)
    return path


def group(path: str) -> str:
    """The group that may use the port."""
    with suppress(OSError, KeyError):
        if gid := Path(path).stat().st_gid:
            return grp.getgrgid(gid).gr_name
    return "dialout"


def other_user(path: str) -> str | None:
    """Another process that has this terminal open, as far as /proc shows."""
    device = str(Path(path).resolve())
    if not device.startswith(("/dev/tty", "/dev/pts/")):
        return None
    for process in Path("/proc").glob("[0-9]*"):
        opened = set()
        with suppress(OSError):
            for descriptor in (process / "fd").iterdir():
                with suppress(OSError):
                    opened.add(str(descriptor.readlink()))
            # Whoever made a pseudo-terminal, as the twin does, plays the device.
            serves = device.startswith("/dev/pts/") and any(n.endswith("/ptmx") for n in opened)
            if device in opened and not serves and int(process.name) != os.getpid():
                return f"{(process / 'comm').read_text().strip()} (process {process.name})"
    return None
