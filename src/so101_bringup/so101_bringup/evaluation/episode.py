"""What defines an episode, and what is recorded of it."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from so101_bringup.graph_options import Parts
from so101_bringup.report import Report
from so101_core.config import Config, load_config
from so101_core.errors import BadInputError, Code
from so101_sim.judge import TIME_LIMIT, Verdict
from so101_sim.profiles import profile_named
from so101_sim.scenario import Scenario, draw_scenario

SUCCESS_MM = 40.0
_CHOICES = {"controller": ("scripted", "open-loop"), "via": ("direct", "ros")}


@dataclass(frozen=True)
class Setup:
    profile: str = "measured"
    controller: str = "scripted"
    via: str = "direct"
    rig_seed: int | None = None
    realtime: bool = False
    config_path: Path | None = None
    parts: Parts = field(default_factory=Parts)

    def check(self) -> None:
        """Refuse bad input before any episode begins."""
        for option, allowed in _CHOICES.items():
            if (value := getattr(self, option)) not in allowed:
                raise BadInputError(f"--{option} is {value!r}. Choose from: {', '.join(allowed)}.")
        if self.via != "ros" and self.parts != Parts():
            raise BadInputError("Other controllers, detectors and planners need --via ros.")
        self.scenario(load_config(self.config_path), 0)

    def scenario(self, config: Config, seed: int) -> Scenario:
        return draw_scenario(config, profile_named(self.profile), seed, self.rig_seed)


def record(scenario: Scenario, report: Report, verdict: Verdict, wall_s: float) -> dict[str, Any]:
    return {
        "seed": scenario.seed,
        "rig_seed": scenario.rig.seed,
        **asdict(verdict),
        "duration_s": round(report.duration_s, 2),
        "wall_s": round(wall_s, 2),
        "reported_success": report.code == Code.SUCCESS,
        "message": report.message,
        "phases": list(report.phases),
        "failure": _failure(report, verdict),
        "flaws": scenario.flaws(),
    }


def _failure(report: Report, verdict: Verdict) -> str | None:
    """None for a success at 40 mm; otherwise the judge's objection or the controller's."""
    if verdict.placed and verdict.error_mm <= SUCCESS_MM:
        return None
    if verdict.violation:
        return verdict.violation
    if report.duration_s >= TIME_LIMIT:
        return "timeout"
    return "false_success" if report.code == Code.SUCCESS else report.code.label
