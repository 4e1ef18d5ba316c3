"""Which ROS packages there are, by the ament index."""

import os
from pathlib import Path

from so101_core.errors import BadInputError


def prefix_of(package: str) -> Path | None:
    for prefix in filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)):
        if Path(prefix, "share/ament_index/resource_index/packages", package).exists():
            return Path(prefix)
    return None


def install_hint(*packages: str) -> str:
    distro = os.environ.get("ROS_DISTRO", "jazzy")
    names = " ".join(f"ros-{distro}-{package.replace('_', '-')}" for package in packages)
    return f"With ROS 2 installed and sourced: sudo apt install {names}"


def require(wanted_by: str, *packages: str) -> None:
    if missing := [package for package in packages if prefix_of(package) is None]:
        raise BadInputError(
            f"{wanted_by} needs what is not installed: {', '.join(missing)}. "
            f"{install_hint(*missing)}"
        )


def executable_of(package: str, executable: str) -> Path:
    require(executable, package)
    return Path(prefix_of(package) or "", "lib", package, executable)
