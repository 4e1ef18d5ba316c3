"""The parts of `so101 eval` that try policies on a real arm, and compare several."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from so101.target import Target
from so101.terminal import note
from so101_act.backends.registry import load_policy
from so101_act.rollout.request import RolloutRequest
from so101_bringup.commands.output import Output, progress
from so101_bringup.commands.target import opened
from so101_core.files import write_whole
from so101_core.results import Results, job_identity
from so101_eval import comparison
from so101_eval.trials import JOURNAL, TrialLog, Trials


def on_arm(
    target: Target,
    policies: Mapping[str, RolloutRequest],
    scenes: int,
    seed: int,
    out: Path,
    output: Output,
) -> dict[str, Any]:
    """The arm parks at the end. However it ends, the report has the trials so far."""
    weights = [hashlib.sha256(load_policy(r).source.read_bytes()) for r in policies.values()]
    job = job_identity("trials", policies, [each.hexdigest() for each in weights], seed)
    with Results((JOURNAL, "results.json", "report.html"), job).writing(out):
        log = TrialLog.open(out, job)
        left = scenes * len(policies) - sum(trial["scene"] < scenes for trial in log.trials)
        try:
            if left:
                with opened(target) as session:
                    trials = Trials(session, policies, log, seed, note)
                    with session.held(), progress("trials", left) as advance:
                        for _ in trials.run(scenes):
                            advance()
                        session.park()
        finally:
            if log.trials:
                title = f"{len(log.trials)} trials on the arm at {target.port}"
                result = report(title, log.by_policy(), None, job, out, output)
    return result | {"trials": log.trials}


def on_twin(
    results: Mapping[str, dict[str, Any]], job: str, out: Path | None, output: Output
) -> dict[str, Any]:
    """`results` are those of an evaluation each, in the folders policy-1 and so on."""
    trials = {
        name: {
            e["seed"]: comparison.Trial(
                e["failure"] is None, e["message"], f"policy-{place}/report.html"
            )
            for e in result["episodes"]
        }
        for place, (name, result) in enumerate(results.items(), 1)
    }
    first = next(iter(results.values()))
    rigs = {episode["seed"]: episode["rig_seed"] for episode in first["episodes"]}
    title = f"Success at 40 mm in {len(rigs)} simulated scenes on the {first['profile']} twin"
    return report(title, trials, rigs, job, out, output) | {"results": results}


def report(
    title: str,
    trials: comparison.Trials,
    rigs: Mapping[int, int] | None,
    job: str,
    out: Path | None,
    output: Output,
) -> dict[str, Any]:
    ranked = comparison.standings(trials, rigs)
    result = {"format": "so101-comparison", "version": 1, "job": job, "policies": ranked}
    output.say(f"\n{title}.\n")
    output.table(comparison.COLUMNS, comparison.rows(ranked))
    if out is not None:
        write_whole(out / "results.json", json.dumps(result, indent=1))
        write_whole(out / "report.html", comparison.page(title, ranked, trials))
        output.say(f"\nReport: {out / 'report.html'}")
    return result
