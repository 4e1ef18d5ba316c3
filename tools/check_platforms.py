"""Checks that all which needs no ROS 2 suits macOS and Windows.

check_platforms.py types     runs mypy as if on each of the two
check_platforms.py imports   imports every module that this system should have
check_platforms.py hidden    the same, with what Windows lacks hidden from our code
"""

import builtins
import importlib
import importlib.util
import re
import subprocess
import sys
import types
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
LINUX_ONLY = (
    r"/ros/|so101_ros/(?!dds|parts)|so101_bringup/(graph/|launching)|so101_core/leftovers"
    r"|capture/(v4l2|controls)|servos/serial_port|rendering/camera_sockets"
)
NOT_FOR = {"win32": r"keyboard/posix|posix_port", "darwin": r"keyboard/windows"}
_NOT_TYPED = r"tools/|capture/socket_stream"  # The twin's sockets are never met there.
_NEEDS_TORCH = r"so101_act/training/|things/namer"
_NOT_ON_WINDOWS = {"fcntl", "grp", "linuxpy", "pty", "pwd", "resource", "termios", "tty"}
_ROS = {"rclpy", "so101_interfaces"}


def check_types() -> int:
    statuses = []
    for platform, others in NOT_FOR.items():
        skipped = re.compile("|".join((LINUX_ONLY, others, _NOT_TYPED)))
        files = [*_sources(), *ROOT.glob("lerobot_plugin/lerobot_robot_so101/*.py")]
        names = [str(path) for path in files if not skipped.search(path.as_posix())]
        options = ["--platform", platform, "--follow-imports", "silent"]
        command = [sys.executable, "-m", "mypy", *options, "--cache-dir", f".mypy_cache/{platform}"]
        statuses.append(subprocess.call([*command, *names], cwd=ROOT))
    return max(statuses)


def import_all(platform: str, with_torch: bool) -> int:
    skipped = [LINUX_ONLY, NOT_FOR.get(platform, NOT_FOR["darwin"])]
    skipped += [] if with_torch else [_NEEDS_TORCH]
    failed = False
    for path in _sources():
        parts = path.relative_to(ROOT).with_suffix("").parts[2:]
        if not re.search("|".join(skipped), "/" + "/".join(parts)):
            try:
                importlib.import_module(".".join(parts).removesuffix(".__init__"))
            except (ImportError, AttributeError) as error:
                print(f"{path}: {error}")
                failed = True
    return int(failed)


def pretend_windows() -> None:
    """Only our own modules are deceived, since the libraries are built for this system."""
    real_import = builtins.__import__
    stand_ins = {
        "msvcrt": types.SimpleNamespace(),
        "sys": _changed("sys", (), platform="win32"),
        "os": _changed("os", ("getuid", "nice", "O_DIRECTORY", "O_NOFOLLOW", "sched_getaffinity")),
        "signal": _changed("signal", ("SIGHUP", "SIGKILL"), SIGBREAK=21),
        "socket": _changed("socket", ("AF_UNIX",)),
        "socketserver": _changed("socketserver", ("UnixStreamServer",)),
    }

    def windows_import(name: str, scope: Any = None, *others: Any, **named: Any) -> Any:
        if str((scope or {}).get("__name__")).startswith("so101"):
            if name.partition(".")[0] in _NOT_ON_WINDOWS | _ROS:
                raise ModuleNotFoundError(f"{scope['__name__']} imports {name}", name=name)
            if name in stand_ins:
                return stand_ins[name]
        return real_import(name, scope, *others, **named)

    builtins.__import__ = windows_import  # type: ignore[assignment]


def _changed(module: str, without: tuple[str, ...], **values: object) -> types.SimpleNamespace:
    kept = vars(importlib.import_module(module)).items()
    return types.SimpleNamespace(**{name: v for name, v in kept if name not in without} | values)


def _sources() -> list[Path]:
    return sorted(path for package in ROOT.glob("src/*/so101*") for path in package.rglob("*.py"))


def main(arguments: list[str]) -> int:
    if arguments == ["types"]:
        return check_types()
    if arguments == ["imports"]:
        return import_all(sys.platform, with_torch=importlib.util.find_spec("torch") is not None)
    if arguments == ["hidden"]:
        pretend_windows()
        return import_all("win32", with_torch=False)
    print(__doc__, file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
