"""The step that finds out which camera is which."""

from collections.abc import Callable, Collection, Sequence

from so101.session.base import Session
from so101_calibration.self_calibration.camera_roles import RoleFinder
from so101_core.config import CamerasConfig, Config, Role, load_config
from so101_core.errors import StaleCameraError
from so101_core.ports import Image
from so101_hardware.driver.direct_arm import DirectArm
from so101_perception.capture.candidates import CameraCandidate

_MOST_FIXED = 5  # what the configuration takes beside a wrist camera


def find_cameras(
    session: Session,
    candidates: Sequence[CameraCandidate],
    roles: Collection[str],
    show: Callable[[str, Image], None],
) -> tuple[Config, list[str]]:
    """The session's configuration with the cameras that follow the arm, and the others' labels.

    They are opened one at a time, since USB may not carry all of them at once.
    """
    seen: list[tuple[Role | None, float, CameraCandidate]] = []
    if candidates:
        with session.driving(aligned=False) as (driver, job):
            finder = RoleFinder(session.config, job, DirectArm(driver, job))
            for candidate in candidates:
                with candidate.open(candidate.size_for("wrist"), job) as opened:
                    role, share, picture = finder.role_of(opened)
                seen.append((role if role in roles else None, share, candidate))
                if seen[-1][0] is not None:
                    show(candidate.label, picture)
    seen.sort(key=lambda each: -each[1])
    wrists, fixed = ([c for found, _, c in seen if found == role] for role in ("wrist", "fixed"))
    if len(wrists) > 1:
        raise StaleCameraError(
            f"Both {wrists[0].label} and {wrists[1].label} see the jaw from as near as a wrist "
            "camera does.",
            "Move the fixed camera out of the arm's reach, 40 cm or more above the table.",
        )
    usual, cameras = load_config().cameras, {}
    chosen: dict[Role, list[CameraCandidate]] = {"wrist": wrists, "fixed": fixed[:_MOST_FIXED]}
    for role, found in chosen.items():
        for index, candidate in enumerate(found):
            (width, height), name = candidate.size_for(role), usual.require(role)
            camera = usual.named(name)
            if index == 0 and (own := session.config.cameras.name_of(role)):
                name, camera = own, session.config.cameras.named(own)
            if session.simulated and candidate.label != name:
                raise StaleCameraError(
                    f"The twin's {candidate.label} camera looks like a {role} one."
                )
            values = {"device": candidate.device, "width": width, "height": height}
            if any(getattr(camera, key) != value for key, value in values.items()):
                values["intrinsics"] = ""  # They were another camera's.
            cameras[f"side{index}" if index else name] = camera.model_copy(update=values)
    config = session.config.model_copy(update={"cameras": CamerasConfig.model_validate(cameras)})
    return config, [candidate.label for role, _, candidate in seen if role is None]
