"""How flawed the twin may be. Pairs are uniform ranges; single figures are a plus-or-minus."""

from dataclasses import dataclass, replace
from pathlib import Path

from so101_core.errors import BadInputError
from so101_hardware.dynamics_file import Dynamics, load_dynamics

Range = tuple[float, float]


@dataclass(frozen=True)
class Profile:
    name: str
    supply_v: Range = (7.4, 7.4)
    backlash_deg: Range = (0, 0)
    zero_error_deg: float = 0
    build_error: float = 0
    """Multiplies: masses 15 %, stiffness 20 %, links 0.5 mm, flex up to 0.5 deg per N*m."""
    zero_drift_sigma_deg: float | tuple[float, ...] = 0
    base_error: float = 0
    """Multiplies: 10 mm, 2 deg of yaw, 0.5 deg of tilt."""
    tag_scale: float = 0
    wrist_camera_mm: float = 0
    wrist_camera_deg: float = 0
    overhead_camera_mm: float = 0
    overhead_camera_deg: float = 0
    distortion: tuple[float, float, float] = (0, 0, 0)
    focal_error: float = 0
    centre_error_px: float = 0
    noise_sigma: float = 0
    blur_sigma_px: float = 0
    brightness: Range = (1, 1)
    exposure_s: float = 0
    varied_table: bool = False
    clutter: int = 0
    frame_delay_s: Range = (0, 0)
    stamp_delay_s: Range = (0, 0)
    reply_loss: float = 0
    cube_mass_kg: Range = (0.02, 0.02)
    jaw_friction: Range = (1, 1)
    homemade: bool = False
    """Adds what so101_sim/homemade.py draws: the ways in which owners' own rigs differ."""
    arm: Dynamics | None = None
    """Measured values, which replace those sampled."""


_WEBCAM = (-0.43, 0.20, -0.05)  # k1, k2 and k3 of a wide webcam's barrel distortion

PROFILES = {
    profile.name: profile
    for profile in (
        Profile("ideal"),
        Profile(
            "measured",
            supply_v=(5.0, 7.4),
            backlash_deg=(0.6, 1.3),
            zero_error_deg=5,
            build_error=1,
            zero_drift_sigma_deg=0.3,
            base_error=1,
            tag_scale=0.005,
            wrist_camera_mm=3,
            wrist_camera_deg=2,
            overhead_camera_mm=25,
            overhead_camera_deg=2,
            distortion=_WEBCAM,
            focal_error=0.003,
            centre_error_px=1.5,
            noise_sigma=3,
            blur_sigma_px=0.7,
            brightness=(0.7, 1.2),
            exposure_s=0.008,
            varied_table=True,
            clutter=2,
            frame_delay_s=(0.05, 0.1),
            stamp_delay_s=(0, 0.03),
            reply_loss=0.002,
            cube_mass_kg=(0.01, 0.04),
            jaw_friction=(0.6, 1.0),
        ),
        Profile(
            "harsh",
            supply_v=(5.0, 5.0),
            backlash_deg=(1.3, 2.0),
            zero_error_deg=8,
            build_error=2,
            zero_drift_sigma_deg=0.6,
            base_error=2,
            tag_scale=0.01,
            wrist_camera_mm=5,
            wrist_camera_deg=4,
            overhead_camera_mm=50,
            overhead_camera_deg=5,
            distortion=_WEBCAM,
            focal_error=0.01,
            centre_error_px=4,
            noise_sigma=6,
            blur_sigma_px=1.1,
            brightness=(0.4, 1.3),
            exposure_s=0.016,
            varied_table=True,
            clutter=5,
            frame_delay_s=(0.1, 0.15),
            stamp_delay_s=(0, 0.06),
            reply_loss=0.02,
            cube_mass_kg=(0.01, 0.06),
            jaw_friction=(0.4, 1.0),
        ),
    )
}


PROFILES["homemade"] = replace(
    PROFILES["measured"],
    name="homemade",
    zero_drift_sigma_deg=(1, 0.4, 0.4, 0.4, 0.4, 0.4),
    wrist_camera_mm=5,
    wrist_camera_deg=4,
    homemade=True,
)


def profile_named(name: str, arm: Path | str | None = None) -> Profile:
    if name.lower() not in PROFILES:
        raise BadInputError(f"There is no profile {name!r}. Choose from: {', '.join(PROFILES)}.")
    profile = PROFILES[name.lower()]
    return replace(profile, arm=load_dynamics(Path(arm))) if arm else profile
