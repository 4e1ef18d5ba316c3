"""`so101 characterize --dataset`: fits the twin to an arm that is not attached."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from so101.terminal import note
from so101_bringup.commands.output import progress
from so101_calibration.from_logs import gaps
from so101_calibration.from_logs import report as log_report
from so101_calibration.from_logs.logs import read_logs
from so101_calibration.identification.report import FORMAT, set_aside
from so101_core.config import Config
from so101_core.errors import BadInputError
from so101_core.files import replacing, write_whole
from so101_core.joints import ARM_JOINTS
from so101_core.results import Results
from so101_data.reader import Dataset
from so101_data.units import Units
from so101_hardware.calibration.joint_map import Calibration
from so101_hardware.calibration.store import CalibrationStore
from so101_hardware.dynamics_file import save_dynamics


def characterize_dataset(
    folder: Path,
    out: Path,
    config: Config,
    calibration_file: Path | None,
    units: Units | None,
    side: str | None,
    results: Results,
) -> dict[str, Any]:
    """Fills `out`, and returns the result as JSON types."""
    dataset = Dataset(folder)
    calibration = _calibration(dataset, calibration_file)
    arm = read_logs(dataset, config.arm.nominal, calibration, units, side)
    fitted, left_out = gaps.split(arm.logs)
    results.require_room(out)
    out.mkdir(parents=True, exist_ok=True)
    note(f"Fitting {len(fitted)} episodes.")
    with progress("episodes left out", len(left_out)) as advance:
        comparison = gaps.compare(
            config, [*fitted.values()], [*left_out.values()], arm.travel, advance
        )

    created = datetime.now().astimezone().isoformat("T", "seconds")
    identity = calibration.identity if calibration else ""
    dynamics = comparison.dynamics.model_copy(update={"calibration": identity, "created": created})
    held_up = [index for index, log in left_out.items() if gaps.is_held_up(log)]
    plots = log_report.plots(comparison, list(left_out))
    files = {name: out / f"{name}.json" for name in ("dynamics", "results")}
    files |= {"report": out / "report.html"} | {name: out / f"{name}.png" for name in plots}
    still = [name for name in ARM_JOINTS if getattr(dynamics, name).strength is None]
    result: dict[str, Any] = {
        "job": results.job,
        "dataset": str(folder),
        "calibration": identity or None,
        "created": created,
        "units": arm.units,
        "fitted_episodes": list(fitted),
        "left_out_episodes": list(left_out),
        "gap_deg": comparison.table(),
        "held_up_episodes": held_up,
        "free_gap_deg": comparison.table(free_only=True) if len(held_up) < len(left_out) else None,
        "dynamics": dynamics.model_dump(),
        "remarks": [
            *arm.remarks,
            *(f"{name} hardly moves in this dataset, and is not fitted." for name in still),
            f"The servos are about as stiff as on {dynamics.supply:g} V, so that is the supply.",
        ],
        "files": {name: str(path) for name, path in files.items()},
    }
    if held_up and (free := result["free_gap_deg"]):
        rest = ", ".join(f"{name} {gap['fitted']:.2f}" for name, gap in free.items())
        result["remarks"].append(
            f"Something holds a joint up in episodes {', '.join(map(str, held_up))}, which no "
            f"servo model can know. Without those, the fitted twin's gaps are: {rest}."
        )
    with results.writing(out):
        write_whole(files["results"], json.dumps(FORMAT | result))
        set_aside(files["dynamics"])
        save_dynamics(dynamics, files["dynamics"])
        for name, (_, png) in plots.items():
            with replacing(files[name]) as draft:
                draft.write_bytes(png)
        write_whole(files["report"], log_report.page(result, dict(plots.values())))
    return result


def _calibration(dataset: Dataset, file: Path | None) -> Calibration | None:
    """The one named, or else the dataset's own if this computer knows it."""
    store, recorded = CalibrationStore(), dataset.spec and dataset.spec.calibration
    if file is None:
        known = (record.calibration for _, record in store.history())
        return next((each for each in known if each.identity == recorded), None)
    calibration = store.load(file).calibration
    if recorded not in (None, calibration.identity):
        raise BadInputError(
            f"The dataset was recorded with calibration {recorded}, and {file} is "
            f"{calibration.identity}. Name that one, or leave out --calibration."
        )
    return calibration
