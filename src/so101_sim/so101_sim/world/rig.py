"""One sample of the flaws that stay with an arm and its cameras."""

from dataclasses import replace
from functools import partial

import numpy as np

from so101_core.config import Config
from so101_core.frames import Array
from so101_sim.world.camera_mounts import sample_side_stand, side_camera_names
from so101_sim.world.flaws import CameraFlaws, Displacement, Rig, SideCamera
from so101_sim.world.homemade import as_homemade, as_webcam
from so101_sim.world.own_arm import as_measured
from so101_sim.world.profiles import Profile

EPISODES_PER_RIG = 10  # so that one alignment serves several

# For each joint's zero, from one day to the next.
_OVERNIGHT_SIGMA_DEG = np.array([1.5, 1.0, 0.55, 1.8, 0, 0])
_OVERNIGHT_CAMERA_MM = 15.0  # along each axis, as after a bump against its stand
_OVERNIGHT_CAMERA_DEG = 1.0  # about each axis; likewise


def rig_seed_of(seed: int, pinned: int | None = None) -> int:
    """Unless a rig is pinned, ten seeds in a row share one."""
    return seed // EPISODES_PER_RIG if pinned is None else pinned


def sample_rig(config: Config, profile: Profile, seed: int) -> Rig:
    rng = np.random.default_rng([1, seed])
    within = partial(_within, rng)
    camera = partial(_sample_camera, rng, profile)
    sides = range(len(side_camera_names(config)))
    rig = Rig(
        seed=seed,
        supply_v=rng.uniform(*profile.supply_v),
        backlash_deg=rng.uniform(*profile.backlash_deg, 6),
        zero_error_deg=np.append(within(profile.zero_error_deg, 5), 0),
        mass_scale=1 + within(0.15 * profile.build_error, 6),
        stiffness_scale=1 + within(0.2 * profile.build_error, 6),
        link_error_mm=within(0.5 * profile.build_error, 6, 3),
        flex_deg_per_nm=rng.uniform(0, 0.5 * profile.build_error, 6),
        homing_offsets=np.round(within(2000, 6)),
        base=Displacement(
            within(profile.base_error * np.array([10.0, 10, 0]), 3),
            within(profile.base_error * np.array([0.5, 0.5, 2]), 3),
        ),
        tag_scale=1 + float(within(profile.tag_scale)),
        wrist_camera=camera(profile.wrist_camera_mm, profile.wrist_camera_deg),
        overhead_camera=camera(profile.overhead_camera_mm, profile.overhead_camera_deg),
        reply_loss=profile.reply_loss,
        side_cameras=tuple(_sample_side_camera(config, profile, seed, index) for index in sides),
    )
    rig = as_homemade(rig, config) if profile.homemade else rig
    return rig if profile.arm is None else as_measured(rig, profile.arm)


def _within(rng: np.random.Generator, bound: float | Array, *shape: int) -> Array:
    return np.asarray(bound * rng.uniform(-1, 1, shape) + 0.0)


def _sample_camera(
    rng: np.random.Generator, profile: Profile, mm: float, deg: float
) -> CameraFlaws:
    return CameraFlaws(
        mount=Displacement(_within(rng, mm, 3), _within(rng, deg, 3)),
        focal_scale=1 + _within(rng, profile.focal_error, 2),
        centre_error_px=_within(rng, profile.centre_error_px, 2),
        distortion=profile.distortion,
        exposure_s=profile.exposure_s,
        frame_delay_s=rng.uniform(*profile.frame_delay_s),
        stamp_delay_s=rng.uniform(*profile.stamp_delay_s),
    )


def _sample_side_camera(config: Config, profile: Profile, seed: int, index: int) -> SideCamera:
    """From a generator of its own, so that adding a camera changes nothing else."""
    rng = np.random.default_rng([13, seed, index])
    flaws = _sample_camera(rng, profile, profile.overhead_camera_mm, profile.overhead_camera_deg)
    flaws = as_webcam(rng, flaws) if profile.homemade else flaws
    return SideCamera(sample_side_stand(rng, config, index, flaws), flaws)


def as_told(config: Config, rig: Rig) -> Config:
    """With the one thing that an owner chooses from pictures: which camera mount is fitted."""
    if rig.camera_mount is None:
        return config
    return config.changed("arm", camera_mount=rig.camera_mount, camera_pose=())


def a_day_later(rig: Rig) -> Rig:
    """The zeros have shifted since it was calibrated, and the overhead camera has been moved."""
    rng, camera = np.random.default_rng([9, rig.seed]), rig.overhead_camera
    zeros = rig.zero_error_deg + rng.normal(0, _OVERNIGHT_SIGMA_DEG)
    mount = Displacement(
        camera.mount.xyz_mm + _OVERNIGHT_CAMERA_MM * rng.uniform(-1, 1, 3),
        camera.mount.rpy_deg + _OVERNIGHT_CAMERA_DEG * rng.uniform(-1, 1, 3),
    )
    return replace(rig, zero_error_deg=zeros, overhead_camera=replace(camera, mount=mount))
