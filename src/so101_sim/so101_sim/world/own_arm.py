"""Makes a sampled rig into the arm that `so101 characterize` has measured."""

from dataclasses import replace

import numpy as np

from so101_core.frames import Array
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.torques import link_scales
from so101_hardware.dynamics_file import Dynamics
from so101_sim.world.flaws import Rig

_LEAST_PLAY = 0.02  # degrees, since the plant has play in all of its joints or in none


def as_measured(rig: Rig, arm: Dynamics) -> Rig:
    """What the file leaves unknown stays as it was sampled."""

    def known(quantity: str, sampled: Array) -> Array:
        return np.append(arm.of_drives(quantity, sampled[:5]), sampled[5])

    # A joint that no weight could load has its inertia and friction given for a strength of 1.
    relative = np.isfinite(arm.of_drives("inertia", np.nan))
    strengths = np.where(np.append(relative, False), 1.0, rig.stiffness_scale)
    # The twin hides as much play from its encoders as it shows them.
    backlash = np.degrees(2 * known("backlash", np.radians(rig.backlash_deg) / 2))
    supply, strengths = arm.supply or rig.supply_v, known("strength", strengths)
    nominal_damping = strengths * sts.motor(supply).back_emf + sts.VISCOUS_FRICTION
    return replace(
        rig,
        supply_v=supply,
        stiffness_scale=strengths,
        mass_scale=rig.mass_scale if arm.masses is None else link_scales(arm.masses),
        backlash_deg=np.maximum(backlash, _LEAST_PLAY) if backlash.any() else backlash,
        rotor_inertia=known("inertia", rig.rotor_inertia),
        damping=known("damping", nominal_damping),
        dry_friction=known("friction", rig.dry_friction),
        load_friction=known("load_friction", rig.load_friction),
        dead_time_s=known("dead_time", rig.dead_time_s),
        heat_capacity=arm.heat_capacity,
    )
