"""What the operating system knows of serial ports."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from so101_core.errors import BadInputError
from so101_core.port_names import device_of

# By the adapter's serial number if it has one of its own, or else by its socket.
STABLE_FOLDERS = (Path("/dev/serial/by-id"), Path("/dev/serial/by-path"))
USB_SERIAL_DEVICES = Path("/sys/bus/usb-serial/devices")
LOW_LATENCY_MS = 1  # ms; what ftdi_sio gives a port in low latency mode. Its default is 16
_NO_SERIAL_NUMBER = (None, "", "0001")  # most CP2102 adapters have 0001
_MOST_LINKS = 40  # links in a chain; Linux follows no more


def usb_ports() -> list[str]:
    return sorted(stable_name(adapter.device) for adapter in _adapters())


def stable_name(path: str) -> str:
    """A name for the port that outlasts replugging, where ttyACM0 may come back as ttyACM1.

    A link is kept, unless it goes by an identity that another adapter could have as well.
    Other systems than Linux keep a port's name by themselves.
    """
    if sys.platform != "linux":
        return path
    if Path(path).is_symlink() and not _goes_by_id(path):
        return path
    adapter = _adapter_at(path)
    if adapter and (adapter.serial_number in _NO_SERIAL_NUMBER or _lookalikes(adapter)):
        return _socket_name(path)
    return path if Path(path).is_symlink() else next(iter(_aliases(path)), path)


def check_unambiguous(path: str) -> None:
    """Raises BadInputError for a by-id name that fits several of the adapters now plugged in.

    udev gives that link to any one of them, and may move it whenever one is plugged in.
    """
    adapter = _adapter_at(path) if sys.platform == "linux" and _goes_by_id(path) else None
    if adapter and (others := _lookalikes(adapter)):
        sockets = sorted(_socket_name(each.device) for each in (adapter, *others))
        raise BadInputError(
            f"{path} may lead to any of {len(sockets)} adapters that have no serial numbers of "
            "their own.",
            f"Keep each arm in one socket, and name that: {' or '.join(sockets)}",
        )


def latency_timer_ms(path: str) -> int | None:
    """How long an FTDI adapter holds back a short reply. None for any other port."""
    if sys.platform != "linux":
        return None
    with suppress(OSError, ValueError):
        return int((USB_SERIAL_DEVICES / _node(path).name / "latency_timer").read_text())
    return None


def other_user(path: str) -> str | None:
    """Another process that has this terminal open, as far as /proc shows."""
    device = device_of(path)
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


def _node(path: str) -> Path:
    return Path(device_of(path))


def _adapters() -> list[ListPortInfo]:
    try:
        ports = list_ports.comports()
    except TypeError:  # how pyserial fails when an adapter is unplugged while it reads sysfs
        ports = list_ports.comports()
    return [port for port in ports if port.vid is not None]


def _adapter_at(path: str) -> ListPortInfo | None:
    return next((each for each in _adapters() if _node(each.device) == _node(path)), None)


def _lookalikes(adapter: ListPortInfo) -> list[ListPortInfo]:
    """The other adapters with this one's by-id name."""
    return [
        other
        for other in _adapters()
        if _identity(other) == _identity(adapter) and other.device != adapter.device
    ]


def _identity(adapter: ListPortInfo) -> tuple[object, ...]:
    """What udev makes a by-id name of. The interface tells apart the ports of one adapter."""
    interface = (adapter.location or "").partition(":")[2]
    maker, product = adapter.manufacturer or adapter.vid, adapter.product or adapter.pid
    return maker, product, adapter.serial_number, interface


def _aliases(path: str) -> list[str]:
    links = (link for folder in STABLE_FOLDERS for link in sorted(folder.glob("*")))
    return [str(link) for link in links if _node(str(link)) == _node(path)]


def _socket_name(path: str) -> str:
    """The by-path link or, where udev has made none, the device itself."""
    return next((name for name in _aliases(path) if not _goes_by_id(name)), str(_node(path)))


def _goes_by_id(path: str) -> bool:
    """Whether it is a by-id link, or the user's own link to one."""
    link = Path(path).absolute()
    with suppress(OSError):  # the chain of links has ended
        for _ in range(_MOST_LINKS):
            if link.parent.name == "by-id":
                return True
            link = link.parent / link.readlink()
    return False
