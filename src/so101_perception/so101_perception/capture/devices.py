"""Finds the cameras that are plugged in, and a name for each that lasts.

On Linux that is a link to its Video4Linux node, and elsewhere a name from `named_cameras`.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

from so101_core.config import CAMERA_PREFIX, CameraConfig
from so101_core.errors import BadInputError, So101Error
from so101_perception.capture import named_cameras
from so101_perception.capture.stream import Settings, Stream

DEV = Path("/dev")
HAS_V4L2 = sys.platform == "linux"


@dataclass(frozen=True)
class Device:
    node: Path
    """/dev/videoN. The number follows the order of plugging in. Beyond Linux, the lasting name."""
    name: str
    sizes: tuple[tuple[int, int], ...]
    """Empty if the system does not say."""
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
    if not HAS_V4L2:
        return [
            Device(Path(name), camera.name, (), by_id=None, by_path=None, lookalike=False)
            for name, camera in named_cameras.plugged_in().items()
        ]
    from so101_perception.capture.v4l2 import DeviceDescription, describe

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
    if not HAS_V4L2:
        return path.name.startswith(CAMERA_PREFIX)
    return path.is_char_device() or (path.is_relative_to(DEV) and not path.is_file())


def is_there(path: Path) -> bool:
    """Whether this camera is plugged in, or the file that stands in for one exists."""
    if not HAS_V4L2 and is_device(path):
        return path.name in named_cameras.plugged_in()
    return path.exists()


def node_of(path: Path) -> Path:
    """The `node` of the camera that this names."""
    return path.resolve() if HAS_V4L2 else Path(path.name)


def open_device(path: Path, name: str, camera: CameraConfig) -> Stream:
    if not HAS_V4L2:
        return named_cameras.NamedStream(path.name, name, camera)
    from so101_perception.capture.v4l2 import V4l2Stream

    return V4l2Stream(path, name, camera)


def settings_of(path: Path) -> Settings | None:
    """Its focus and exposure as they are now. None if the system does not say."""
    if not HAS_V4L2:
        return None
    from so101_perception.capture import v4l2

    return v4l2.settings_of(path)


def lasting_path(path: Path) -> Path:
    """A name that will lead to this same camera after replugging, as far as there is one."""
    cameras = find_cameras() if HAS_V4L2 and path.exists() else []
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
