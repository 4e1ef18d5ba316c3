"""The set-up on a twin: with no intrinsics, no corner tags, and no word of its camera's mount."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from so101.session.twin import TwinSession
from so101.setup.choices import Choices
from so101.setup.folder import SetupFolder
from so101.setup.progress import Listener, SetupResult
from so101.setup.steps import Steps
from so101.target import Target
from so101_core.config import Config, load_config
from so101_core.operator import Operator
from so101_core.ports import Camera, Clock
from so101_core.scratch import scratch_folder
from so101_hardware.calibration.identify import Expectation
from so101_hardware.calibration.store import CalibrationStore
from so101_perception.capture.candidates import CameraCandidate, Size
from so101_sim.faults.injection import Faults
from so101_sim.folders import twin_fits
from so101_sim.people.owner import SimulatedOwner, cleared
from so101_sim.twin import Twin
from so101_sim.world.profiles import profile_named
from so101_sim.world.rig import rig_seed_of
from so101_sim.world.scenario import Scenario, calibration_scenario


class _Rehearsal(TwinSession):
    hears_stop = True

    def camera_candidates(self, devices: Sequence[str]) -> list[CameraCandidate]:
        cameras = self.twin.config.cameras
        sizes = {
            name: (cameras.named(name).width, cameras.named(name).height) for name in cameras.names
        }
        return [
            CameraCandidate("", name, [sizes[name]], partial(self._open, name))
            for name in sorted(sizes)
        ]

    def _open(self, name: str, _size: Size, clock: Clock) -> AbstractContextManager[Camera]:
        return self._open_camera(name, clock, calibrated=False)


def bare_config(config: Config, roles: Sequence[str] | None) -> Config:
    """Without corner tags, and with only the cameras that have these roles."""
    names = [
        n for n in config.cameras.names if roles is None or config.cameras.named(n).role in roles
    ]
    return config.model_copy(update={"cameras": config.cameras.only(names)}).changed(
        "table", corner_tags=False
    )


def rehearse(
    target: Target, choices: Choices, operator: Operator | None, listener: Listener
) -> SetupResult:
    rig_seed, profile = rig_seed_of(target.seed, target.rig_seed), profile_named(target.profile)
    roles = sorted(bare_config(load_config(target.config), choices.cameras).cameras.roles)
    name = " ".join(["twin", target.profile.lower(), str(rig_seed), *roles])
    options = ["--sim", "--profile", target.profile.lower(), "--rig-seed", str(rig_seed)]
    with SetupFolder.opened(choices.out, target, name) as folder:
        config = bare_config(load_config(folder.start), choices.cameras)
        scenario = calibration_scenario(config, profile, rig_seed)
        fits = twin_fits(target.profile, target.seed, target.rig_seed, config)
        return set_up_twin(
            config, scenario, fits, folder, choices, listener, options, target.faults, operator
        )


def set_up_twin(
    config: Config,
    scenario: Scenario,
    fits: Path,
    folder: SetupFolder,
    choices: Choices,
    listener: Listener,
    options: Sequence[str] = (),
    faults: Sequence[str] = (),
    operator: Operator | None = None,
) -> SetupResult:
    """The result's figures also have the judge's."""
    twin = Twin(config, cleared(config, scenario, choices.sheet))
    (injected := Faults(twin)).set(faults)
    owner = SimulatedOwner(twin, injected, choices.sheet, operator)
    told = config.cameras.wrist_name is None and choices.mount is None
    if told:  # No camera can find the mount out, so its owner says which it is.
        choices = replace(choices, mount=twin.config.arm.camera_mount)
    with (
        closing(twin),
        scratch_folder() as history,
        _Rehearsal(twin, config, Expectation(None, CalibrationStore(history), fits)) as session,
    ):
        session.reconfigure(config)
        session.attend(owner)
        steps, began = Steps(session, folder, choices, listener, options), twin.time
        result = steps.run()
        figures = folder.record.figures
        if steps.trial is not None:
            figures["error_mm"] = round(owner.miss_of(steps.trial.target) * 1e3, 1)
            folder.save_record()
        judged = {
            "error_mm": figures.get("error_mm") if result.ready else None,
            "peak_force_n": owner.peak_force_n,
            "arm_time_s": round(twin.time - began, 1),
            "owner_tasks": len(owner.asked) + told,
        }
    return replace(result, figures=result.figures | judged)
