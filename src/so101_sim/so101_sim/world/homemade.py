"""What the `homemade` profile draws for a rig, beyond `measured`: the rig as owners build it."""

from dataclasses import replace

import numpy as np

from so101_core.config import Config
from so101_core.frames import Array
from so101_core.joints import ROLL
from so101_core.mounts import MOUNTS
from so101_sim.world.camera_mounts import is_usable
from so101_sim.world.flaws import CameraFlaws, CameraStand, Displacement, Handiwork, Rig

PAPER = 0.9  # of full brightness, so that a table can be brighter still
TABLES = {
    "white": (0.85, 0.85, 0.83),
    "pine": (0.80, 0.66, 0.45),
    "mid-brown": (0.60, 0.42, 0.25),
    "walnut": (0.33, 0.21, 0.13),
    "dark grey": (0.25, 0.25, 0.26),
    "cutting mat": (0.10, 0.40, 0.28),
}
"""RGB, beside paper of the brightness PAPER."""
_MOST_SAMPLES = 1000  # bounds the search for a rig that can be used


def as_homemade(rig: Rig, config: Config) -> Rig:
    rng = np.random.default_rng([11, rig.seed])

    def within(*bounds: float, rows: int | None = None) -> Array:
        return np.asarray(bounds * rng.uniform(-1, 1, (rows or 1, len(bounds)))).squeeze()

    zeros, friction = rig.zero_error_deg.copy(), 1 + within(*[0.3] * 6)
    if rng.random() < 0.5:
        zeros[ROLL] = rng.uniform(-100, 100)
    tilt, ink = rig.base.rpy_deg[:2], rng.uniform(0.10, 0.15)
    rig = replace(
        rig,
        supply_v=12.0 if rng.random() < 1 / 3 else rig.supply_v,
        factory_registers=bool(rng.random() < 0.5),
        dry_friction=rig.dry_friction * friction,
        load_friction=rig.load_friction * friction,
        load_noise=0.01,
        gripper_span_deg=rng.uniform(128, 139),
        zero_error_deg=zeros,
        camera_mount=MOUNTS[rng.integers(len(MOUNTS))],
        wrist_camera=replace(
            as_webcam(rng, rig.wrist_camera), quarter_turns=int(rng.integers(4)), defocus_px=2.5
        ),
        overhead_camera=as_webcam(rng, rig.overhead_camera),
        base=Displacement(within(25, 25, 5), np.append(tilt, rng.uniform(-5, 5))),
        table=list(TABLES)[rng.integers(len(TABLES))],
        handiwork=Handiwork(
            corner_tags=within(10, 10, 5, rows=4),
            cube_tags=within(1, 1, 2, rows=6),
            cube_error_mm=rng.uniform(-0.5, 0.5),
            ink=ink,
            sheen=rng.uniform(ink, 0.25),
        ),
    )
    return replace(rig, stand=_sample_stand(rng, config, rig)) if rng.random() < 0.5 else rig


def as_webcam(rng: np.random.Generator, camera: CameraFlaws) -> CameraFlaws:
    error = rng.uniform(-0.01, 0.01)
    return replace(
        camera, k1_error=error, rolling_shutter_s=0.02, auto_exposure=True, jpeg_quality=60
    )


def _sample_stand(rng: np.random.Generator, config: Config, rig: Rig) -> CameraStand | None:
    """At the front or a side, with the square in view. None if the square is too large for that."""
    if config.cameras.fixed_name is None:
        return None
    camera = config.cameras.named(config.cameras.fixed_name)
    for _ in range(_MOST_SAMPLES):
        bearing = rng.choice([-90, 0, 90]) + rng.uniform(-15, 15)
        stand = CameraStand(float(bearing), rng.uniform(0.35, 0.65), rng.uniform(35, 65))
        if is_usable(stand, config, camera, rig.overhead_camera):
            return stand
    return None
