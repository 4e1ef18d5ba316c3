"""The steps that calibrate the two cameras, and what they leave on the disk.

The lens is saved first, then the configuration, and last the alignment, which knows that lens. So
a set-up that is killed in between leaves no alignment that would pass for a right one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path

from so101.session.base import Session
from so101.setup.folder import SetupFolder
from so101_calibration.self_calibration.fixed_camera import FixedCalibration, FixedResult
from so101_calibration.self_calibration.wrist_camera import (
    OtherMountError,
    WristCalibration,
    WristResult,
)
from so101_core.alignment import Alignment, alignment_path, save_alignment, stored_alignment
from so101_core.config import Role
from so101_core.errors import BadInputError, NoTableError
from so101_core.fitted_with import FittedWith, lens_digest
from so101_core.holding import require_empty_jaws
from so101_core.mirroring import flipped_lens
from so101_core.ports import Camera, Frame, Image, Lens
from so101_core.results import unused_name
from so101_hardware.driver.direct_arm import DirectArm
from so101_pick_place.journal import Journal
from so101_pick_place.motion import PickMotion
from so101_pick_place.recovery.camera_check import check_camera, to_be_checked

_MOUNT_CHANGES = 3  # a side, a kind, and one more after a closer look


@dataclass(frozen=True)
class _Shown:
    """The Camera port, which also hands each picture to whoever shows it."""

    camera: Camera
    show: Callable[[Image], None]

    def next_frame(self, after: float) -> Frame:
        frame = self.camera.next_frame(after)
        self.show(frame.rgb)
        return frame


class Measuring:
    def __init__(
        self,
        session: Session,
        folder: SetupFolder,
        identity: str,
        say: Callable[[str], None],
        show: Callable[[str, Image], None],
    ) -> None:
        """`identity` is that of the arm's calibration."""
        assert session.expectation.fits is not None
        self._session, self._folder, self._show = session, folder, show
        self._say = say
        self._identity, self._fits = identity, session.expectation.fits

    def stored(self, *roles: Role) -> Alignment | None:
        """The arm's alignment, if it holds for the configured cameras with these roles."""
        config = self._session.config
        own = config if self._folder.record.began_from else None  # Version 1 is bound to this.
        try:
            found = stored_alignment(self._fits, self._identity, own)
        except BadInputError:  # It is damaged, and will be replaced.
            return None
        if (then := found.fitted_with) is None:
            return None
        if not then.table.corner_tags:
            if not then.lenses.keys() >= set(roles):
                return None
            then = then.model_copy(update={"lenses": {role: then.lenses[role] for role in roles}})
        files = (config.cameras.named(config.cameras.require(role)).intrinsics for role in roles)
        holds = then.change(config, found.base_shift) is None
        return found if holds and all(f and Path(f).is_file() for f in files) else None

    def fixed_camera_is_in_place(self, alignment: Alignment) -> bool:
        """The arm shows it the jaw to find out. Corner tags need no such check."""
        if alignment.showing is None:
            return True
        with self._session.picking({"fixed"}) as ports:
            require_empty_jaws(ports.arm, ports.clock, ports.workcell.config)
            try:
                check_camera(PickMotion(to_be_checked(ports), Journal(lambda _phase: None)))
            except NoTableError:
                return False
        return True

    def wrist(self) -> WristResult:
        session, changes = self._session, 0
        while True:
            camera = self._camera(session.config.cameras.require("wrist"))
            try:
                with session.driving(aligned=False) as (driver, job):
                    arm = DirectArm(driver, job)
                    result = WristCalibration(session.config, job, arm, camera, self._say).run()
                break
            except OtherMountError as error:
                if (changes := changes + 1) > _MOUNT_CHANGES:
                    raise
                self._say(f"{error.cause} Beginning again with that.")
                session.reconfigure(session.config.changed("arm", camera_mount=error.mount))
        self._keep("wrist", result.lens, result.alignment, {})
        return result

    def fixed(self) -> FixedResult:
        session, cameras = self._session, self._session.config.cameras
        known = self.stored("wrist") if cameras.wrist_name else None
        camera = self._camera(cameras.require("fixed"))
        with session.driving(aligned=False) as (driver, job):
            arm = DirectArm(driver, job)
            result = FixedCalibration(session.config, job, arm, camera, known, self._say).run()
        lenses = known.fitted_with.lenses if known and known.fitted_with else {}
        self._keep("fixed", result.lens, result.alignment, lenses)
        return result

    def _camera(self, name: str) -> Camera:
        return _Shown(
            self._session.camera(name, calibrated=False), lambda rgb: self._show(name, rgb)
        )

    def _keep(self, role: Role, lens: Lens, found: Alignment, lenses: dict[Role, str]) -> None:
        """An intrinsics file is of the picture as the camera delivers it."""
        config = self._session.config.changed("table", corner_tags=False)
        camera = config.cameras.named(name := config.cameras.require(role))
        mirrored = ("wrist" if role == "wrist" else "overhead") in found.mirrored
        file = self._folder.save_lens(
            name, flipped_lens(lens) if mirrored else lens, str(camera.focus)
        )
        camera = camera.model_copy(update={"intrinsics": str(file)})
        config = config.changed("cameras", **{name: camera})
        self._folder.save_config(config)
        self._session.reconfigure(config)
        path = alignment_path(self._fits, self._identity)
        if path.exists() and not lenses:
            copy = unused_name(self._folder.path / f"earlier-{path.name}")
            copy.write_bytes(path.read_bytes())
            self._say(f"This replaces the arm's earlier alignment, which is kept as {copy}.")
        bound = {
            "calibration": self._identity,
            "created": datetime.now(timezone.utc).isoformat(timespec="seconds"),
            "fitted_with": FittedWith.of(config).model_copy(
                update={"lenses": lenses | {role: lens_digest(str(file))}}
            ),
        }
        save_alignment(found.model_copy(update=bound), path)
