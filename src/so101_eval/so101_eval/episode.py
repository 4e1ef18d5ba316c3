"""What defines an episode, and what is recorded of it."""

import hashlib
import json
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from so101_act.backends.registry import load_policy
from so101_act.rollout.cameras import match_cameras
from so101_act.rollout.request import RolloutRequest
from so101_core.config import Config, load_config
from so101_core.errors import BadInputError, Code
from so101_core.files import replacing
from so101_pick_place.report import Report
from so101_ros.parts import Parts
from so101_sim.faults.disturbance_names import parse_disturbance
from so101_sim.faults.disturbances import Disturbance
from so101_sim.judge import MAX_FORCE, SUCCESS_MM, TIME_LIMIT, Verdict
from so101_sim.twin import Twin
from so101_sim.world.foreign_model import load_foreign
from so101_sim.world.profiles import profile_named
from so101_sim.world.scenario import Scenario, calibration_scenario, sample_scenario
from so101_sim.world.tabletop import parse_scene
from so101_sim.world.tabletop_sampling import with_tabletop
from so101_sim.world.user_meshes import mesh_files

Episode = dict[str, Any]
PRECISE_MM = 10.0  # a third of the cube; what counts as `success`
FINE_MM = 5.0  # reported too, to tell good rigs apart
_CHOICES = {
    "controller": ("scripted", "open-loop", "act", "MODULE:CLASS"),
    "via": ("direct", "ros"),
}


@dataclass(frozen=True)
class Setup:
    profile: str = "measured"
    controller: str = "scripted"
    via: str = "direct"
    rig_seed: int | None = None
    realtime: bool = False
    config_path: Path | None = None
    parts: Parts = field(default_factory=Parts)
    disturb: str | None = None
    day_later: bool = False
    mjcf: Path | None = None
    align: bool = False
    """Whether each rig is aligned before its first episode."""
    arm: Path | None = None
    tracks: Path | None = None
    """A folder in which to keep the true states of each episode that is not precise."""
    checkpoint: Path | None = None
    """For the controller act, which runs any kind of checkpoint."""
    scene: str = "cube"
    things: Path | None = None
    """A folder of meshes, in place of the twin's own shapes."""
    policy: RolloutRequest = field(default_factory=RolloutRequest)
    """Its task, units and cameras. The fields above say which policy it is."""

    @property
    def rollout(self) -> RolloutRequest:
        return replace(self.policy, checkpoint=self.checkpoint, controller=self.user_class)

    @property
    def user_class(self) -> str:
        """MODULE:CLASS, if that is the controller."""
        return self.controller if ":" in self.controller else ""

    @property
    def runs_policy(self) -> bool:
        return self.controller == "act" or bool(self.user_class)

    def check(self) -> None:
        """Refuse bad input before any episode begins."""
        for option, allowed in _CHOICES.items():
            if (value := getattr(self, option)) not in allowed and not (
                option == "controller" and self.user_class
            ):
                raise BadInputError(f"--{option} is {value!r}. Choose from: {', '.join(allowed)}.")
        if self.via != "ros" and self.parts != Parts():
            raise BadInputError("Other controllers, detectors and planners need --via ros.")
        if self.runs_policy:
            match_cameras(load_policy(self.rollout), self.rollout, load_config(self.config_path))
        elif self.checkpoint is not None:
            raise BadInputError("Only a policy has a --checkpoint. Leave --controller out.")
        scene = parse_scene(self.scene)
        able = self.controller == "scripted" or (self.runs_policy and scene == "brick")
        if scene != "cube" and not (able and self.align):
            raise BadInputError(
                "Things without tags need an aligned arm, and the scripted controller. A policy "
                "can only be given --scene brick.",
                "Leave out --controller and --no-align.",
            )
        if scene == "sorting":
            raise BadInputError(
                "That scene takes several picks.", "Run examples/sort_by_colour.py on it."
            )
        if self.things is not None and scene != "objects":
            raise BadInputError("--things belongs to --scene objects.", "Leave --scene out.")
        if self.disturb is not None:
            parse_disturbance(self.disturb)
        config = load_config(self.config_path)
        if not config.table.corner_tags and (self.mjcf or not self.align):
            raise BadInputError(
                "A rig without corner tags must be set up, and on our own arm.",
                "Leave out --no-align and --mjcf.",
            )
        self.scenario(config, 0)
        self.plant_digest(config)

    def plant_digest(self, config: Config) -> str | None:
        """Stands for the content of the MJCF file and all that it names."""
        return load_foreign(self.mjcf, config.arm.nominal).digest if self.mjcf else None

    def things_digest(self) -> list[str]:
        paths = mesh_files(self.things) if self.things else []
        return [hashlib.sha256(path.read_bytes()).hexdigest() for path in paths]

    def policy_digest(self) -> str | None:
        if not self.runs_policy:
            return None
        loaded = load_policy(self.rollout)
        return hashlib.sha256(loaded.source.read_bytes()).hexdigest()

    def scenario(self, config: Config, seed: int) -> Scenario:
        profile = profile_named(self.profile, self.arm)
        scenario = sample_scenario(config, profile, seed, self.rig_seed, self.day_later)
        return with_tabletop(config, scenario, self.scene, self.things)

    def twin(self, config: Config, seed: int) -> Twin:
        """An episode's, with its disturbance lying in wait."""
        twin = Twin(config, self.scenario(config, seed), self.mjcf)
        if self.disturb is not None:
            Disturbance(twin, self.disturb)
        return twin

    def calibration_twin(self, config: Config, rig_seed: int, frozen: bool = False) -> Twin:
        """The rig before any disturbance, and before the night of `day_later`.

        It is the same for all of the rig's episodes. Frozen, its zeros have not drifted.
        """
        scenario = calibration_scenario(
            config, profile_named(self.profile, self.arm), rig_seed, frozen
        )
        return Twin(config, scenario, self.mjcf)


def record(scenario: Scenario, report: Report, verdict: Verdict, wall_s: float) -> dict[str, Any]:
    account = json.loads(json.dumps(asdict(report)))
    del account["code"]
    failure = _failure(scenario, report, verdict)
    success = verdict.placed and verdict.error_mm <= PRECISE_MM
    if (tabletop := scenario.tabletop) is not None:
        success = failure is None
        account |= {
            "request": tabletop.request,
            "shape": tabletop.toys[0].form if tabletop.goals else None,
        }
    return {
        "seed": scenario.seed,
        "rig_seed": scenario.rig.seed,
        **account,
        **asdict(verdict),
        "duration_s": round(report.duration_s, 2),
        "wall_s": round(wall_s, 2),
        "reported_success": report.code == Code.SUCCESS,
        "success": success,
        "failure": failure,
        "flaws": scenario.flaws(),
    }


def not_run(setup: Setup, seed: int, alignment: dict[str, Any]) -> Episode | None:
    """The episode of a rig whose set-up was refused, or did harm. None for any other rig."""
    harmed = alignment["peak_force_n"] > MAX_FORCE
    if alignment["accepted"] and not harmed:
        return None
    message = alignment["refusal"] or f"The arm hit with {alignment['peak_force_n']:.0f} N."
    with closing(setup.twin(load_config(setup.config_path), seed)) as twin:
        verdict = replace(twin.verdict(), peak_force_n=alignment["peak_force_n"])
        episode = record(twin.scenario, Report(Code.MISALIGNED, message, 0.0, ()), verdict, 0.0)
    return episode | {"failure": "set_up_collision" if harmed else "set_up_refused"}


def precise(episode: Episode) -> bool:
    """In a scene without tags, the judge's verdict alone counts."""
    if "request" in episode:
        return bool(episode["success"])
    return bool(episode["placed"] and episode["error_mm"] <= PRECISE_MM)


def track_file(tracks: Path, seed: int) -> Path:
    return tracks / f"{seed}.npy"


def keep_track(setup: Setup, episode: Episode, track: Callable[[], ArrayLike]) -> Episode:
    """`track` is called only if the episode may get a video."""
    if setup.tracks is not None and not precise(episode):
        with replacing(track_file(setup.tracks, episode["seed"])) as draft:
            np.save(draft, np.asarray(track(), np.float32))
    return episode


def _failure(scenario: Scenario, report: Report, verdict: Verdict) -> str | None:
    """None for a success at 40 mm; otherwise the judge's objection or the controller's."""
    tabletop = scenario.tabletop
    if verdict.placed and (tabletop is not None or verdict.error_mm <= SUCCESS_MM):
        return None
    if verdict.others_moved and not verdict.violation:
        return "wrong_thing_moved"
    if tabletop is not None and not tabletop.goals and not verdict.violation:
        return None if report.code == Code.NO_CUBE and not verdict.grasped else "not_refused"
    if verdict.violation:
        return verdict.violation
    if report.code == Code.CANCELLED or (tabletop is None and report.duration_s >= TIME_LIMIT):
        return "timeout"
    if report.code == Code.MISPLACED and not verdict.lifted:
        return Code.EMPTY_GRASP.label
    return "false_success" if report.code == Code.SUCCESS else report.code.label
