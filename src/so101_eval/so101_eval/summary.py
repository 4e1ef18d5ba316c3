"""Rates, their intervals, and medians of an evaluation."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import beta

from so101_act import shipped
from so101_act.checkpoint import MODEL, STEPS, kind_of
from so101_eval.episode import FINE_MM, PRECISE_MM, Episode, Setup, precise
from so101_ros.parts import CHOICES
from so101_sim.faults.disturbance_names import DISTURBANCE_KINDS, parse_disturbance
from so101_sim.judge import SUCCESS_MM

FORMAT_VERSION = 1  # of results.json
COLUMNS = ("measure", "result", "95 % interval")


def _within(limit: float) -> Callable[[Episode], bool]:
    return lambda episode: episode["placed"] and episode["error_mm"] <= limit


_RATES: dict[str, tuple[str, Callable[[Episode], bool]]] = {
    "lifted": ("lifted", lambda episode: episode["lifted"]),
    "success_40mm": ("success at 40 mm", _within(SUCCESS_MM)),
    "success_10mm": ("success at 10 mm", precise),
    "success_5mm": ("success at 5 mm", _within(FINE_MM)),
    "success": ("success", precise),
    "wrong_thing_moved": ("another thing moved", lambda e: bool(e["others_moved"])),
    "false_success": ("false success", lambda e: e["reported_success"] and bool(e["failure"])),
}
_ONLY_FOR = {
    "cube": ("success_40mm", "success_10mm", "success_5mm"),
    "things": ("success", "wrong_thing_moved"),
}
_BREAKDOWNS: dict[str, Callable[[Episode], object]] = {
    "shape": lambda episode: episode["shape"],
    "table": lambda episode: episode["flaws"]["table"],
}
_DISTURBANCE_RATES = {
    "disturbed": "disturbed",
    "recovered": "success at 10 mm when disturbed",
    "failure_class": "failure class right",
}
_MEDIANS = {
    "median_error_mm": ("median error when placed", "mm"),
    "median_duration_s": ("median arm time", "s"),
    "median_wall_s": ("median wall time", "s"),
}


def interval(hits: Sequence[bool], rigs: Sequence[int]) -> tuple[float, float]:
    """Clopper and Pearson's 95 % interval. Rigs fail whole, so each rig counts as one trial.

    With a single rig each episode does, and the interval holds for that rig alone.
    """
    trials = len(hits) if len(set(rigs)) == 1 else len(set(rigs))
    good = trials * sum(hits) / len(hits)
    low = beta.ppf(0.025, good, trials - good + 1) if any(hits) else 0.0
    high = 1.0 if all(hits) else beta.ppf(0.975, good + 1, trials - good)
    return round(float(low), 4), round(float(high), 4)


def _rate(episodes: list[Episode], counts: Callable[[Episode], bool]) -> dict[str, Any]:
    hits = [bool(counts(episode)) for episode in episodes]
    bounds = interval(hits, [episode["rig_seed"] for episode in episodes])
    return {"count": sum(hits), "of": len(hits), "rate": sum(hits) / len(hits), "interval": bounds}


def _of_disturbance(episodes: list[Episode], cause: str | None) -> dict[str, Any]:
    """An episode that the disturbance never befell says nothing about recovery or naming."""
    rates = {"disturbed": _rate(episodes, lambda episode: episode["disturbed"])}
    if fired := [episode for episode in episodes if episode["disturbed"]]:
        rates["recovered"] = _rate(fired, precise)
        if cause is not None:
            named = Counter(episode.get("failure_class") or "none" for episode in fired)
            right = _rate(fired, lambda episode: episode.get("failure_class") == cause)
            rates["failure_class"] = right | {"expected": cause, "named": dict(named.most_common())}
    return rates


def results(setup: Setup, episodes: list[Episode]) -> dict[str, Any]:
    summary: dict[str, Any] = {"episodes": len(episodes)}
    summary["rigs"] = len({episode["rig_seed"] for episode in episodes})
    for key, (_, counts) in _RATES.items():
        if key not in _ONLY_FOR["things" if setup.scene == "cube" else "cube"]:
            summary[key] = _rate(episodes, counts)
    for name, group_of in _BREAKDOWNS.items() if setup.scene != "cube" else ():
        groups = sorted({str(group) for e in episodes if (group := group_of(e)) is not None})
        members = {group: [e for e in episodes if group_of(e) == group] for group in groups}
        summary[f"by_{name}"] = {group: _rate(some, precise) for group, some in members.items()}
    if setup.disturb is not None:
        summary |= _of_disturbance(
            episodes, DISTURBANCE_KINDS[parse_disturbance(setup.disturb)].failure_class
        )
    for key in _MEDIANS:
        among = [e for e in episodes if e["placed"] or key != "median_error_mm"]
        values = [episode[key.removeprefix("median_")] for episode in among]
        summary[key] = round(float(np.median(values)), 2) if values else None
    set_ups = [e["alignment"]["peak_force_n"] for e in episodes if e.get("alignment")]
    summary["peak_force_n"] = max([e["peak_force_n"] for e in episodes] + set_ups)
    summary["failures"] = dict(Counter(e["failure"] for e in episodes if e["failure"]))
    request = {key: getattr(setup, key) for key in ("controller", "profile", "via", "rig_seed")}
    request |= {"disturb": setup.disturb, "day_later": setup.day_later, "align": setup.align}
    request |= {"scene": setup.scene, "things": setup.things and str(setup.things)}
    request["mjcf"] = setup.mjcf and str(setup.mjcf)
    request["arm"] = setup.arm and str(setup.arm)
    request["checkpoint"] = setup.checkpoint and str(setup.checkpoint)
    request["policy"] = setup.checkpoint and label_of(setup.checkpoint)
    request |= {key: getattr(setup.parts, key) for key in CHOICES}
    return {"version": FORMAT_VERSION, **request, "summary": summary, "episodes": episodes}


def label_of(checkpoint: Path) -> str:
    """Its kind, and the part of its path that tells it from others."""
    if checkpoint == shipped.FOLDER:
        return kind_of(checkpoint)
    parts = [part for part in checkpoint.absolute().parts if part not in (STEPS, MODEL)]
    if parts[-2:-1] == ["snapshots"]:  # Hugging Face's cache has models--OWNER--NAME.
        parts = parts[-3].split("--")
    return f"{kind_of(checkpoint)} {'/'.join(parts[-2:])}"


def rows(summary: dict[str, Any]) -> list[tuple[str, str, str]]:
    table = []
    names = {key: name for key, (name, _) in _RATES.items()} | _DISTURBANCE_RATES
    for name, rate in ((name, summary[key]) for key, name in names.items() if key in summary):
        result = f"{rate['count']} of {rate['of']} ({100 * rate['rate']:.1f} %)"
        table.append(
            (name, result, "{:.1f} to {:.1f} %".format(*np.multiply(100, rate["interval"])))
        )
    for key, (name, unit) in _MEDIANS.items():
        table.append((name, "none" if summary[key] is None else f"{summary[key]:.1f} {unit}", ""))
    if "peak_force_n" in summary:
        table.append(("hardest hit, set-up included", f"{summary['peak_force_n']:.1f} N", ""))
    return table


def breakdowns(summary: dict[str, Any]) -> list[tuple[str, list[tuple[str, str]]]]:
    """For a scene without tags: each heading, with its groups and their successes."""
    return [
        (name, [(group, f"{rate['count']} of {rate['of']}") for group, rate in groups.items()])
        for name in _BREAKDOWNS
        if (groups := summary.get(f"by_{name}"))
    ]


def title(result: dict[str, Any]) -> str:
    twists = [
        result["mjcf"] and f"as {Path(result['mjcf']).name}",
        result.get("scene", "cube") != "cube" and f"scene {result['scene']}",
        result["day_later"] and "a day later",
        result["disturb"] and f"with {result['disturb']}",
    ]
    twin = ", ".join([f"the {result['profile']} twin", *filter(None, twists)])
    rigs = len({episode["rig_seed"] for episode in result["episodes"]})
    return (
        f"{result.get('policy') or result['controller']} on {twin}, {result['via']} wiring: "
        f"{result['summary']['episodes']} simulated episodes on {rigs} rig{'s' * (rigs != 1)}"
    )


def outcome(episode: Episode) -> str:
    if precise(episode):
        return "success" if "request" in episode else f"success at {PRECISE_MM:.0f} mm"
    return str(episode["failure"] or f"missed at {PRECISE_MM:.0f} mm")


def worst_first(episodes: list[Episode]) -> list[Episode]:
    """Those that are not precise: false successes, harm to the arm, other failures, near misses."""

    def gravity(e: Episode) -> tuple[bool, bool, bool, float]:
        failed = bool(e["failure"])
        return failed and e["reported_success"], bool(e["violation"]), failed, e["error_mm"]

    return sorted((e for e in episodes if not precise(e)), key=gravity, reverse=True)
