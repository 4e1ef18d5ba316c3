"""Finds the cameras that are plugged in, and a name for each that lasts."""

from dataclasses import dataclass
from pathlib import Path

from so101_core.errors import BadInputError, So101Error
from so101_perception.capture.v4l2 import DeviceDescription, describe

DEV = Path("/dev")


@dataclass(frozen=True)
class Device:
    node: Path
    """/dev/videoN. The number follows the order of plugging in."""
    name: str
    sizes: tuple[tuple[int, int], ...]
    by_id: Path | None
    by_path: Path | None
    """Names the socket."""
    lookalike: bool
    """Another camera has the same identity, so the by-id link may lead to either."""
    problem: str = ""

    @property
    def path(self) -> Path:
        """The name to configure."""
        return (None if self.lookalike else self.by_id) or self.by_path or self.node


def find_cameras() -> list[Device]:
    by_id, by_path = _links("by-id"), _links("by-path")
    found: dict[Path, tuple[DeviceDescription, str]] = {}
    for node in sorted(DEV.glob("video[0-9]*"), key=lambda node: (len(node.name), node.name)):
        try:
            if (description := describe(node)) is not None:
                found[node] = description, ""
        except So101Error as error:
            link = by_path.get(node.resolve())
            if link is None or link.name.endswith("-index0"):
                found[node] = DeviceDescription("unknown", ()), str(error)
    # udev makes one link for one identity, so of two such cameras one is left without.
    unlinked = {found[node][0].name for node in found if node.resolve() not in by_id}
    names = [description.name for description, _ in found.values()]
    return [
        Device(
            node,
            description.name,
            description.sizes,
            by_id.get(node.resolve()),
            by_path.get(node.resolve()),
            description.name in unlinked and names.count(description.name) > 1,
            problem,
        )
        for node, (description, problem) in found.items()
    ]


def is_device(path: Path) -> bool:
    """Also true of a camera that is unplugged."""
    return path.is_char_device() or (path.is_relative_to(DEV) and not path.is_file())


def lasting_path(path: Path) -> Path:
    """A name that will lead to this same camera after replugging, as far as there is one."""
    cameras = find_cameras() if path.exists() else []
    device = next((d for d in cameras if d.node.resolve() == path.resolve()), None)
    if device is None:
        return path
    if path.parent.name == "by-id" and device.lookalike:
        raise BadInputError(
            f"{path} may lead to either of two cameras that have no serial numbers of their own. "
            "Name each by its socket, with the by-path link from 'so101 camera list'."
        )
    return path if path.is_symlink() else device.path


def _links(kind: str) -> dict[Path, Path]:
    """By the node they lead to; of several, the first in the alphabet."""
    links = sorted((DEV / "v4l" / kind).glob("*"), reverse=True)
    return {link.resolve(): link for link in links}
