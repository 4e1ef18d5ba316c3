"""The step that finds out which camera is which."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from so101.session.base import Session
from so101_calibration.self_calibration.camera_roles import RoleFinder
from so101_core.config import CameraConfig, CamerasConfig, Config, Role, load_config
from so101_core.errors import BadInputError, StaleCameraError
from so101_core.ports import Clock, Image
from so101_hardware.driver.direct_arm import DirectArm
from so101_perception.capture.candidates import CameraCandidate, Size

_MOST_CAMERAS = 6  # what a configuration takes


@dataclass(frozen=True)
class Seen:
    candidate: CameraCandidate
    role: Role | None = None
    share: float = 0.0
    """Of its picture, which follows the arm."""
    size: Size = (0, 0)
    problem: str = ""


def same_device(one: str, other: str) -> bool:
    return bool(one and other) and Path(one).resolve() == Path(other).resolve()


def try_cameras(
    session: Session, candidates: Sequence[CameraCandidate], show: Callable[[str, Image], None]
) -> list[Seen]:
    """They are opened one at a time, since USB may not carry all of them at once."""
    session.reconfigure(session.config)  # The doctor may have left one open.
    if not candidates:
        return []
    seen = []
    with session.driving(aligned=False) as (driver, job):
        finder = RoleFinder(session.config, job, DirectArm(driver, job))
        for candidate in candidates:
            try:
                size = _working_size(candidate, "wrist", job)
                with candidate.open(size, job) as camera:
                    role, share, picture = finder.role_of(camera)
                size = _working_size(candidate, role, job) if role == "fixed" else size
            except (BadInputError, StaleCameraError) as error:
                seen.append(Seen(candidate, problem=str(error)))
                continue
            seen.append(Seen(candidate, role, share, size))
            if role is not None:
                show(candidate.label, picture)
    return seen


def _working_size(candidate: CameraCandidate, role: Role, clock: Clock) -> Size:
    error = BadInputError(f"{candidate.label} has no picture size of 1920x1080 or less.")
    for size in candidate.sizes_for(role):
        try:
            with candidate.open(size, clock):
                return size
        except BadInputError as refusal:
            error = refusal
    raise error


def with_cameras(config: Config, seen: Sequence[Seen], roles: Collection[str]) -> Config:
    """A camera that is configured already keeps its name and its keys. Raises if it has gone."""
    found = sorted((each for each in seen if each.role in roles), key=lambda each: -each.share)
    if len(wrists := [each.candidate.label for each in found if each.role == "wrist"]) > 1:
        raise StaleCameraError(
            f"Both {wrists[0]} and {wrists[1]} see the jaw from as near as a wrist camera does.",
            "Move the fixed camera out of the arm's reach, 40 cm or more above the table.",
        )
    problems = [each.problem for each in seen if each.problem]
    own = {name: config.cameras.named(name) for name in config.cameras.names}
    own = {name: camera for name, camera in own.items() if camera.role in roles}
    matches = {name: next((e for e in found if _is_it(name, own[name], e)), None) for name in own}
    new, cameras = [each for each in found if each not in matches.values()], {}
    for name, camera in own.items():
        if matches[name] is not None:
            cameras[name] = camera
        elif other := next((each for each in new if each.role == camera.role), None):
            cameras[name] = _on_device(camera, other)
            new.remove(other)
        elif camera.device:
            raise StaleCameraError(
                " ".join(
                    [f"The {name} camera, {camera.device}, does not show the arm.", *problems]
                ),
                "Plug it in and uncover it. To do without, give --cameras wrist, fixed or none.",
            )
    if problems and not found:
        raise StaleCameraError(" ".join(problems), "To go on without one, give --cameras none.")
    usual = load_config().cameras
    for each in new[: _MOST_CAMERAS - len(cameras)]:
        assert each.role is not None
        names = (usual.require(each.role), *(f"side{n}" for n in range(1, _MOST_CAMERAS + 1)))
        cameras[next(n for n in names if n not in cameras)] = _on_device(
            usual.named(names[0]), each
        )
    return config.model_copy(update={"cameras": CamerasConfig.model_validate(cameras)})


def _is_it(name: str, camera: CameraConfig, seen: Seen) -> bool:
    device, label = seen.candidate.device, seen.candidate.label
    return seen.role == camera.role and (
        same_device(camera.device, device) if device else label == name
    )


def _on_device(camera: CameraConfig, seen: Seen) -> CameraConfig:
    if not seen.candidate.device:
        raise StaleCameraError(
            f"The twin's {seen.candidate.label} camera looks like a {seen.role} one."
        )
    width, height = seen.size
    values = {"device": seen.candidate.device, "intrinsics": "", "width": width, "height": height}
    return camera.model_copy(update=values)
