"""The flaws that stay with one arm, its cameras and its table."""

from dataclasses import dataclass, field

import numpy as np

from so101_core.frames import Array, from_rpy, turn_z
from so101_core.mounts import MountName
from so101_hardware.bus import sts3215 as sts


@dataclass(frozen=True)
class Displacement:
    xyz_mm: Array
    rpy_deg: Array

    def matrix(self) -> Array:
        return from_rpy(self.xyz_mm / 1e3, np.radians(self.rpy_deg))


@dataclass(frozen=True)
class CameraFlaws:
    mount: Displacement
    focal_scale: Array
    centre_error_px: Array
    """Both describe the intrinsics that the controller is given."""
    distortion: tuple[float, float, float]
    exposure_s: float
    frame_delay_s: float
    stamp_delay_s: float
    k1_error: float = 0.0
    """Of the intrinsics that the controller is given."""
    quarter_turns: int = 0
    """About its own axis, as the camera's board was screwed on."""
    rolling_shutter_s: float = 0.0
    defocus_px: float = 0.0
    """The blur's sigma for what is 50 mm away. It falls to none at 120 mm."""
    auto_exposure: bool = False
    jpeg_quality: int | None = None

    def error(self) -> Array:
        """The camera's true pose in its nominal optical frame."""
        return np.asarray(self.mount.matrix() @ turn_z(self.quarter_turns * np.pi / 2))


@dataclass(frozen=True)
class CameraStand:
    """A fixed camera that looks at the table's centre from somewhere else than the usual place."""

    bearing_deg: float
    """From the centre to the camera: 0 is opposite the arm, and 90 to the arm's left."""
    height_m: float
    down_deg: float


@dataclass(frozen=True)
class SideCamera:
    """A fixed camera after the first."""

    stand: CameraStand
    flaws: CameraFlaws


@dataclass(frozen=True)
class Handiwork:
    """What was printed, cut and stuck by hand. Rows are x and y in millimetres, and degrees."""

    corner_tags: Array
    cube_tags: Array
    cube_error_mm: float
    ink: float
    sheen: float
    """The darkest and the palest that ink looks, as shares of the paper's brightness."""


@dataclass(frozen=True)
class Rig:
    """Arrays run over the six joints, or over the link that each one moves."""

    seed: int
    supply_v: float
    backlash_deg: Array
    zero_error_deg: Array
    """The measured angle less the true one."""
    mass_scale: Array
    stiffness_scale: Array
    link_error_mm: Array
    flex_deg_per_nm: Array
    homing_offsets: Array
    base: Displacement
    tag_scale: float
    wrist_camera: CameraFlaws
    overhead_camera: CameraFlaws
    """Of the wrist-role camera and the first fixed one, whatever their names."""
    reply_loss: float
    side_cameras: tuple[SideCamera, ...] = ()
    rotor_inertia: Array = field(default_factory=lambda: np.full(6, sts.ROTOR_INERTIA))
    dry_friction: Array = field(default_factory=lambda: np.full(6, sts.DRY_FRICTION))
    load_friction: Array = field(default_factory=lambda: np.array(sts.LOAD_FRICTION))
    dead_time_s: Array = field(default_factory=lambda: np.full(6, sts.DEAD_TIME))
    damping: Array | None = None
    heat_capacity: float | None = None
    """These two follow from the servos' variant, unless they were measured on an owner's arm."""
    factory_registers: bool = False
    load_noise: float = 0.0
    """With any, the current is noisy too."""
    gripper_span_deg: float | None = None
    camera_mount: MountName | None = None
    stand: CameraStand | None = None
    table: str | None = None
    handiwork: Handiwork | None = None
    """For these five, None is as configured or as in the URDF."""
