"""CH340 and FTDI adapters, played by pseudo-terminals with udev's links and ftdi_sio's timer."""

import errno
import fcntl
import os
import pty
import select
import subprocess
import termios
from contextlib import closing
from pathlib import Path

import pytest
from serial.tools.list_ports_common import ListPortInfo

from so101_core.errors import BadInputError, BusLostError
from so101_hardware.bus import link, serial_ports
from so101_hardware.bus.link import SerialLink
from so101_hardware.bus.serial_ports import stable_name, usb_ports

BAUD = 1_000_000
ASYNC_LOW_LATENCY = 1 << 13  # linux/tty_flags.h
FLAGS = 4  # which int of struct serial_struct


class Adapter(ListPortInfo):
    def __init__(self, socket, product, serial_number, interface):
        self.far_end, near_end = pty.openpty()
        super().__init__(os.ttyname(near_end))
        os.close(near_end)
        self.vid, self.pid, self.product, self.serial_number = 1, 2, product, serial_number
        self.location = f"1-{socket}" if interface is None else f"1-{socket}:1.{interface}"
        self.requests, self.refuses = [], False

    def received(self):
        return os.read(self.far_end, 99) if select.select([self.far_end], [], [], 5)[0] else b""


class Usb:
    """Links are named as in udev's 60-serial.rules. Of equal claims to one, the latest wins."""

    def __init__(self, root):
        self.root, self.adapters = root, []
        for name in ("by-id", "by-path", "sys"):
            (root / name).mkdir()

    def plug(self, socket, product="CH340", serial_number=None, interface=None):
        adapter = Adapter(socket, product, serial_number, interface)
        identity = "_".join(filter(None, (product, serial_number)))
        adapter.by_id = str(self.root / f"by-id/usb-{identity}-if0{interface or 0}-port0")
        adapter.by_path = str(self.root / f"by-path/pci-usb-0:{socket}:1.{interface or 0}-port0")
        adapter.timer = self.root / "sys" / adapter.name / "latency_timer"
        if product.startswith("FT"):
            adapter.timer.parent.mkdir(exist_ok=True)
            adapter.timer.write_text("16\n")
        self.adapters.append(adapter)
        self._link()
        return adapter

    def unplug(self, adapter):
        self.adapters.remove(adapter)
        os.close(adapter.far_end)
        adapter.timer.unlink(missing_ok=True)
        self._link()

    def _link(self):
        for old in self.root.glob("by-*/*"):
            old.unlink()
        links = {name: a.device for a in self.adapters for name in (a.by_id, a.by_path)}
        for name, device in links.items():
            Path(name).symlink_to(device)

    def ioctl(self, descriptor, request, *arguments, real=fcntl.ioctl):
        """ftdi_sio runs the timer at 1 ms, and shows that in sysfs, while the flag is set."""
        if request not in (termios.TIOCGSERIAL, termios.TIOCSSERIAL):
            return real(descriptor, request, *arguments)
        (adapter,) = (a for a in self.adapters if a.device == os.ttyname(descriptor))
        adapter.requests.append(request)
        if adapter.refuses:
            raise OSError(errno.EPERM, os.strerror(errno.EPERM))
        if request == termios.TIOCSSERIAL and arguments[0][FLAGS] & ASYNC_LOW_LATENCY:
            adapter.timer.write_text("1\n")
        return 0


@pytest.fixture
def usb(tmp_path, monkeypatch):
    usb = Usb(tmp_path)
    monkeypatch.setattr(serial_ports, "STABLE_FOLDERS", (tmp_path / "by-id", tmp_path / "by-path"))
    monkeypatch.setattr(serial_ports, "USB_SERIAL_DEVICES", tmp_path / "sys")
    monkeypatch.setattr(serial_ports.list_ports, "comports", lambda: list(usb.adapters))
    monkeypatch.setattr(fcntl, "ioctl", usb.ioctl)
    monkeypatch.setattr(link, "_REOPEN_PERIOD", 0.0)
    yield usb
    for adapter in list(usb.adapters):
        usb.unplug(adapter)


def test_adapters_with_serial_numbers_go_by_identity(usb):
    adapters = [usb.plug(socket, "CH343", f"58FA{socket}", interface=0) for socket in (1, 2)]
    assert usb_ports() == [adapter.by_id for adapter in adapters]


def test_the_two_ports_of_one_adapter_are_not_taken_for_two_adapters(usb):
    ports = [usb.plug(1, "FT2232", "FT1", interface) for interface in (0, 1)]
    assert usb_ports() == [port.by_id for port in ports]


@pytest.mark.parametrize(("product", "serial_number"), [("CH340", None), ("CP2102", "0001")])
def test_an_adapter_without_a_serial_number_goes_by_socket_even_when_alone(
    usb, product, serial_number
):
    adapter = usb.plug(1, product, serial_number)
    assert usb_ports() == [adapter.by_path]
    for name in (adapter.device, adapter.by_id, adapter.by_path):
        assert stable_name(name) == adapter.by_path


@pytest.mark.parametrize("serial_number", [None, "A50285BI"])
def test_a_name_that_two_adapters_share_is_refused_with_their_sockets(usb, tmp_path, serial_number):
    one, two = (usb.plug(socket, serial_number=serial_number) for socket in (1, 2))
    assert usb_ports() == [one.by_path, two.by_path]
    (tmp_path / "follower").symlink_to(one.by_id)
    for name in (one.by_id, str(tmp_path / "follower")):
        with pytest.raises(BadInputError, match="may lead to any of 2 adapters") as refusal:
            SerialLink(name, BAUD)
        assert f"{one.by_path} or {two.by_path}" in str(refusal.value)


def test_a_link_from_the_users_own_udev_rule_is_kept(usb, tmp_path):
    adapter, _ = usb.plug(1), usb.plug(2)
    (own := tmp_path / "follower").symlink_to(adapter.device)
    assert stable_name(str(own)) == str(own)
    with closing(SerialLink(str(own), BAUD)) as wire:
        wire.write(b"goal")
        assert adapter.received() == b"goal"


@pytest.mark.parametrize("name", ["device", "by_id", "by_path"])
def test_after_a_replug_the_link_never_opens_the_other_arm(usb, name):
    follower = usb.plug(1)
    with closing(SerialLink(getattr(follower, name), BAUD)) as wire:
        usb.unplug(follower)
        with pytest.raises(BusLostError):
            wire.write(b"goal")
        leader = usb.plug(2)
        assert os.path.realpath(follower.by_id) == leader.device
        with pytest.raises(BusLostError):
            wire.write(b"goal")
        follower = usb.plug(1)
        wire.write(b"goal")
        assert follower.received() == b"goal"


def test_an_adapter_that_is_unplugged_during_the_listing_does_no_harm(usb, monkeypatch):
    adapter, vendors = usb.plug(1), [None]

    def comports():
        while vendors:
            int(vendors.pop(), 16)  # as pyserial does with an idVendor that has gone
        return [adapter]

    monkeypatch.setattr(serial_ports.list_ports, "comports", comports)
    assert usb_ports() == [adapter.by_path]


def test_an_ftdi_adapters_timer_is_lowered_at_every_opening(usb):
    adapter = usb.plug(1, "FT232R", "A1")
    with closing(SerialLink(adapter.device, BAUD)) as wire:
        assert serial_ports.latency_timer_ms(adapter.by_id) == 1
        usb.unplug(adapter)
        with pytest.raises(BusLostError):
            wire.write(b"goal")
        adapter = usb.plug(2, "FT232R", "A1")
        assert serial_ports.latency_timer_ms(adapter.by_id) == 16
        wire.write(b"goal")
        assert serial_ports.latency_timer_ms(adapter.by_id) == 1


@pytest.mark.parametrize(("product", "timer"), [("CH343", None), ("FT232R", 1)])
def test_only_an_ftdi_adapter_is_asked_and_devices_is_then_silent(usb, cli, product, timer):
    adapter = usb.plug(1, product, "A1")
    (port,) = cli("devices", "--json").json["ports"]
    assert (port["port"], port["latency_timer_ms"], port["warning"]) == (adapter.by_id, timer, None)
    assert bool(adapter.requests) == (product == "FT232R")


def test_a_timer_that_stays_high_gets_a_command_that_can_be_pasted(usb, cli):
    usb.plug(1, "FT232R", "A1").refuses = True
    *_, warning, command = cli("devices").out.splitlines()
    assert "latency timer stays at 16 ms" in warning
    sudo = 'sudo() { echo "$*"; if [ "$1" = tee ]; then cat; fi; }'
    pasted = subprocess.run(
        ["bash", "-c", f"{sudo}\n{command}"], capture_output=True, text=True, check=True
    )
    assert pasted.stdout.splitlines() == [
        "tee /etc/udev/rules.d/99-so101-ftdi.rules",
        'ACTION!="remove", SUBSYSTEM=="usb-serial", DRIVER=="ftdi_sio", ATTR{latency_timer}="1"',
        "udevadm control --reload-rules",
        "udevadm trigger --subsystem-match=usb-serial",
    ]
