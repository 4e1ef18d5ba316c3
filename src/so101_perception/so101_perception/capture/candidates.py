"""Cameras that may be the arm's, before anything is configured."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from so101_core.config import Role, load_config
from so101_core.errors import BadInputError
from so101_core.ports import Camera, Clock
from so101_perception.capture.devices import find_cameras, is_device, lasting_path
from so101_perception.capture.socket_stream import SocketStream

Size = tuple[int, int]

_COMMON = (640, 480), (1280, 720), (1920, 1080)  # for a camera that does not list its sizes
_LARGEST = 1920, 1080  # pixels; the most that can be configured


@dataclass(frozen=True)
class CameraCandidate:
    device: str
    """What to configure. A twin's camera has none."""
    label: str
    sizes: Sequence[Size]
    open: Callable[[Size, Clock], AbstractContextManager[Camera]]

    def sizes_for(self, role: Role) -> list[Size]:
        """Those to try: the role's default first, and then by their nearness to it."""
        usual = load_config().cameras
        camera = usual.named(usual.require(role))
        offered = [s for s in self.sizes or _COMMON if s[0] <= _LARGEST[0] and s[1] <= _LARGEST[1]]
        offered.sort(key=lambda s: abs(s[0] - camera.width) + abs(s[1] - camera.height))
        return offered[: len(_COMMON)]


def plugged_in(devices: Sequence[str]) -> list[CameraCandidate]:
    """These, or else all."""
    cameras = find_cameras()
    if not devices:
        return [_candidate(str(each.path), each.name, each.sizes) for each in cameras]
    candidates = []
    for device in devices:
        path = Path(device).expanduser()
        if path.is_socket():
            stream = SocketStream(path)
            stream.close()
            sizes: Sequence[Size] = [(stream.mode.width, stream.mode.height)]
            path = path.absolute()
        elif is_device(path):
            path = lasting_path(path)
            sizes = next((each.sizes for each in cameras if each.path == path), ())
        else:
            raise BadInputError(
                f"{path} is no camera.", "'so101 camera list' names those there are."
            )
        candidates.append(_candidate(str(path), path.name, sizes))
    return candidates


def _candidate(device: str, label: str, sizes: Sequence[Size]) -> CameraCandidate:
    return CameraCandidate(device, label, sizes, partial(_open, device))


def _open(device: str, size: Size, clock: Clock) -> AbstractContextManager[Camera]:
    from so101_perception.capture.real_camera import open_camera  # A twin's set-up needs no PyAV.

    config = load_config()
    name = config.cameras.require("wrist")
    camera = config.cameras.named(name).model_copy(
        update={"device": device, "width": size[0], "height": size[1]}
    )
    return open_camera(
        config.changed("cameras", **{name: camera}), name, calibrated=False, clock=clock
    )
