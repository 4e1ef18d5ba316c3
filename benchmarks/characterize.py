"""`so101 characterize` on several of the twin's rigs, against the values they were sampled with.

./so101 exec python benchmarks/characterize.py [FIRST_RIG [RIGS]]
"""

import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import numpy as np

from so101.session.twin import twin_session
from so101.target import Target
from so101_calibration.identification.arm_under_test import ArmUnderTest
from so101_calibration.identification.estimate import Estimate
from so101_calibration.identification.journal import ExperimentJournal
from so101_calibration.identification.procedure import ExperimentPlan, Procedure
from so101_calibration.identification.sag import LINKS
from so101_core.config import load_config
from so101_core.errors import So101Error
from so101_core.joints import JOINTS
from so101_hardware.bus import sts3215 as sts
from so101_sim.servos.servo import VirtualServo
from so101_sim.world.profiles import PROFILES
from so101_sim.world.rig import EPISODES_PER_RIG
from so101_sim.world.scenario import Scenario, sample_scenario


def truth(estimate: Estimate, scenario: Scenario) -> tuple[str, float] | None:
    """The row that an estimate counts in, and the twin's value."""
    rig, conditions, kind = scenario.rig, scenario.conditions, estimate.quantity
    if kind == "mass":
        return f"mass of the {estimate.part}", rig.mass_scale[[1, 2, 4][LINKS.index(estimate.part)]]
    joint = JOINTS.index(estimate.part)
    strength = rig.stiffness_scale[joint]
    # Where no weight shows a servo's strength, its torques are given as if that were 1.
    scale = 1 if 0 < joint < 4 else 1 / strength
    back_emf = sts.motor(rig.supply_v).back_emf
    values = {
        "strength": strength,
        "zero": -np.radians(rig.zero_error_deg + conditions.zero_drift_deg)[joint],
        "inertia": sts.ROTOR_INERTIA * scale,
        "damping": (back_emf * strength + sts.VISCOUS_FRICTION) * scale,
        "friction": rig.dry_friction[joint] * scale,
        "load": rig.load_friction[joint],
        "backlash": np.radians(rig.backlash_deg[joint]) / 2,
        "pads'": conditions.jaw_friction,
        "heat": VirtualServo({}, 7.4).heat_capacity,
    }
    word = kind.split()[0]
    return (word, values[word]) if word in values else None


def main(first: int = 20020, rigs: int = 6) -> None:
    config, rows, others = load_config(), defaultdict(list), defaultdict(list)
    for index in range(rigs):
        profile, seed = (
            ("measured", "harsh")[index % 2],
            (first + index) * EPISODES_PER_RIG,
        )
        with (
            tempfile.TemporaryDirectory() as folder,
            twin_session(Target(sim=True, profile=profile, seed=seed), config) as session,
            session.driving() as (driver, job),
        ):
            stand, journal = (
                ArmUnderTest(driver, job, session.config),
                ExperimentJournal(Path(folder), seed),
            )
            procedure = Procedure(stand, session.operator, ExperimentPlan(), journal)
            try:
                findings = procedure.run(lambda _name: None)
            except So101Error as error:
                print(f"{profile} rig {first + index}: ended with {error}", flush=True)
                continue
            print(
                f"{profile} rig {first + index}: {job.now():.0f} s; "
                f"objection {findings.objection}; "
                f"skipped {list(procedure.skipped)}; steady error before and after "
                f"{np.degrees(findings.steady_error or np.nan).round(2)} deg",
                flush=True,
            )
        scenario = sample_scenario(config, PROFILES[profile], seed)
        for estimate in findings.estimates:
            if row := truth(estimate, scenario):
                rows[row[0]].append((estimate.value, estimate.sigma, row[1]))
            else:
                others[estimate.quantity].append(estimate.value)
    for name, row in rows.items():
        table = np.array(row, dtype=float)
        value, sigma, true = table[np.isfinite(table[:, 0])].T
        if not len(value):
            print(f"{name}: found 0 of {len(row)}")
            continue
        miss = np.abs(value - true)
        print(
            f"{name}: found {len(value)} of {len(row)}; true size {np.median(np.abs(true)):.3g}; "
            f"error median {np.median(miss):.2g}, worst {miss.max(initial=0):.2g}; "
            f"{np.sum(miss <= 2 * sigma)} within two sigma"
        )
    for name, values in others.items():
        found = [value for value in values if value is not None]
        span = f", {min(found):.3g} to {max(found):.3g}" if found else ""
        print(f"{name}: found {len(found)} of {len(values)}{span}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as empty:
        os.environ["XDG_DATA_HOME"] = empty  # so that no earlier fit is used
        main(*map(int, sys.argv[1:]))
