"""From what the experiments recorded to estimates, and to the dynamics that the driver uses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from so101_calibration.identification import backdrive, backlash, grip, heating, response, sag
from so101_calibration.identification.estimate import Estimate, Raw
from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS
from so101_core.kinematics import ArmModel
from so101_hardware.driver.torques import HINGES, TorqueModel
from so101_hardware.dynamics_file import Drive, Dynamics

_REMEDY = "Check that nothing touched the arm, that it held nothing, and the weights' masses."
_TOLERATED = 0.004  # radians by which a fit may do worse than the nominal URDF, as friction can


@dataclass(frozen=True)
class Measurements:
    dynamics: Dynamics | None
    """None if the data support none. `objection` then says why."""
    objection: str | None
    estimates: list[Estimate]
    sag: sag.SagFit
    torques: TorqueModel
    heat_curve: Array | None
    steady_error: tuple[float, float] | None
    """Radians, RMS, without the trim, on poses left out of the fit: before it and after."""


def of_kind(records: dict[str, Raw], kind: str) -> list[Raw]:
    return [raw for name, raw in records.items() if name.partition(" ")[0] == kind]


def sag_trials(records: dict[str, Raw]) -> list[Raw]:
    return [trial for raw in records.values() for trial in raw.get("trials", ())]


def sweeps(records: dict[str, Raw]) -> list[Raw]:
    return [sweep for raw in records.values() for sweep in raw.get("sweeps", ())]


def conclude(model: ArmModel, records: dict[str, Raw], applied: Sequence[float]) -> Measurements:
    """`applied` are the zeros by which the driver had corrected the recorded angles."""
    trials = sag_trials(records)
    gravity = sag.fit(model, trials)
    if gravity.objection is not None:
        objection = f"{gravity.objection} {_REMEDY}"
        return Measurements(None, objection, [], gravity, TorqueModel(model), None, None)
    strengths = zip(ARM_JOINTS[HINGES], gravity.strengths.round(4), strict=True)
    content = {name: Drive(strength=strength) for name, strength in strengths} | {
        "supply": float(np.median([trial["volts"] for trial in trials])),
        "weighed": gravity.weighed,
        "masses": gravity.masses.round(4).tolist(),
        "zeros": (gravity.zeros + applied[HINGES]).round(4).tolist(),
    }
    dynamics = Dynamics.model_validate(content)
    torques, estimates = TorqueModel(model, dynamics, applied), list(gravity.estimates)
    heat_curve = steady_error = None
    for raw in of_kind(records, "response"):
        estimates += response.fit(raw, torques, gravity.weighed)
    for raw in of_kind(records, "backlash"):
        estimates += backlash.fit(raw)
    estimates += backdrive.fit(sweeps(records), torques)
    for raw in of_kind(records, "grip"):
        estimates += grip.fit(raw, model)
    for raw in of_kind(records, "heating"):
        found, heat_curve = heating.fit(raw, torques)
        estimates += found
    for raw in of_kind(records, "check"):
        before, after = (
            float(np.sqrt(np.mean(np.square(raw[key])))) for key in ("before", "after")
        )
        steady_error = before, after
        if after > before + _TOLERATED:
            objection = (
                f"On poses left out of the fit, it makes the steady error {np.degrees(after):.2f} "
                f"deg, where the URDF gives {np.degrees(before):.2f}. {_REMEDY}"
            )
            return Measurements(
                None, objection, estimates, gravity, torques, heat_curve, steady_error
            )
    dynamics = _completed(dynamics, estimates)
    return Measurements(dynamics, None, estimates, gravity, torques, heat_curve, steady_error)


def _completed(dynamics: Dynamics, estimates: list[Estimate]) -> Dynamics:
    content = dynamics.model_dump()
    for estimate in estimates:
        if (key := estimate.quantity.replace(" ", "_")) in Drive.model_fields:
            content[estimate.part][key] = estimate.value
        elif estimate.quantity == "heat capacity":
            content["heat_capacity"] = estimate.value
    return Dynamics.model_validate(content)
