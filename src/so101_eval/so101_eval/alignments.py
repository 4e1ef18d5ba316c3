"""Calibrates each rig once, through its replies and pixels, and keeps the result.

That is `align` among corner tags, and `setup` without them.
"""

import hashlib
import json
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from so101.jobs.align import align_arm
from so101.session.twin import TwinSession
from so101.setup.choices import Choices
from so101.setup.folder import CONFIG_NAME, SetupFolder
from so101.setup.progress import Listener
from so101.setup.rehearsal import set_up_twin
from so101_calibration.alignment.validation import AlignResult
from so101_core.config import Config, load_config
from so101_core.errors import Code, So101Error
from so101_core.files import write_whole
from so101_core.folders import cache_folder
from so101_eval.episode import Setup
from so101_eval.sources import code_digest
from so101_hardware.calibration.identify import Expectation
from so101_sim.twin import Twin
from so101_sim.world.profiles import profile_named
from so101_sim.world.rig import rig_seed_of
from so101_sim.world.scenario import calibration_scenario

_OUTCOME = "outcome.json"
_UNINVOLVED = tuple(
    f"so101_{name}"
    for name in (
        *("act", "bringup", "data", "interfaces", "moveit", "pbvs", "pick_place"),
        *("recorder", "ros", "web"),
    )
)


def fits_for(setup: Setup, seed: int) -> Path | None:
    """The folder with the alignment of this episode's rig. It has none if the fit was refused."""
    if not setup.align:
        return None
    config = load_config(setup.config_path)
    rig_seed = rig_seed_of(seed, setup.rig_seed)
    folder = cache_folder("alignments") / _key(setup, config, rig_seed)
    folder.mkdir(exist_ok=True)
    with FileLock(folder / "lock"):  # another worker may be at it
        if not (summary := folder / _OUTCOME).exists():
            calibrate = _align if config.table.corner_tags else _set_up
            write_whole(summary, json.dumps(calibrate(setup, config, rig_seed, folder)))
    return folder


def as_set_up(setup: Setup, fits: Path | None) -> Setup:
    """With the configuration that the rig's set-up has written, if it had one."""
    written = None if fits is None else fits / CONFIG_NAME
    return replace(setup, config_path=written) if written and written.exists() else setup


def _align(setup: Setup, config: Config, rig_seed: int, folder: Path) -> dict[str, Any]:
    with closing(setup.calibration_twin(config, rig_seed)) as twin:
        try:
            outcome = align_twin(twin, config, folder).summary()
        except So101Error as error:
            if error.code == Code.INTERNAL_ERROR:  # no fault of the rig's, and not to keep
                raise
            outcome = {"accepted": False, "refusal": str(error)}
        return outcome | {"peak_force_n": twin.verdict().peak_force_n}


def _set_up(setup: Setup, config: Config, rig_seed: int, folder: Path) -> dict[str, Any]:
    scenario = calibration_scenario(config, profile_named(setup.profile, setup.arm), rig_seed)
    for left in (*folder.glob("*.json"), *folder.glob("*.yaml")):  # by a worker that was killed
        left.unlink()
    files = SetupFolder(folder, None, f"twin {rig_seed}")
    result = set_up_twin(config, scenario, folder, files, Choices(trial=False), Listener())
    refusal = None if result.ready else result.message
    return {"accepted": result.ready, "refusal": refusal, **result.figures}


def outcome_in(fits: Path) -> dict[str, Any]:
    """How the alignment went, without its values."""
    outcome = json.loads((fits / _OUTCOME).read_text(encoding="utf-8"))
    return {key: value for key, value in outcome.items() if key != "alignment"}


def align_twin(twin: Twin, config: Config, fits: Path) -> AlignResult:
    with TwinSession(twin, config, Expectation(aligned=False)) as session, session.held():
        return align_arm(session, fits)


def _key(setup: Setup, config: Config, rig_seed: int) -> str:
    rig = (
        replace(setup, day_later=False, rig_seed=rig_seed, scene="cube", things=None)
        .scenario(config, 0)
        .flaws()
    )
    settings = config.model_dump(exclude={"pick"})
    code = code_digest(config.arm.model, _UNINVOLVED)
    text = json.dumps([rig_seed, rig, settings, setup.plant_digest(config), code])
    return hashlib.sha256(text.encode()).hexdigest()[:16]
