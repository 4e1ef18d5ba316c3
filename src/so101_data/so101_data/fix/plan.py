"""Decides what becomes of each episode, and refuses what cannot be done, before any writing."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from so101_core.errors import BadInputError
from so101_data import layout, tables
from so101_data.check.findings import ranges
from so101_data.check.run import check
from so101_data.fix.conversion import Conversion
from so101_data.fix.request import FixRequest
from so101_data.metadata import Episode
from so101_data.reader import Dataset
from so101_data.spec import Spec

_SPOIL_AN_EPISODE = {
    *("missing_file", "damaged_file", "metadata_mismatch", "not_finite", "video_mismatch"),
    *("video_out_of_step", "video_frozen", "video_blank", "cameras_swapped", "capture_gaps"),
    *("mixed_units", "gripper_flat", "joint_stuck", "poor_tracking", "joint_jump", "servo_alarm"),
    *("action_is_state", "joint_at_limit", "short_episode", "duplicate_episode", "failed_episode"),
}
"""Other findings are mended, or are about the episodes taken together, with none to blame."""


@dataclass(frozen=True)
class Planned:
    source: Dataset
    conversion: Conversion
    episode: Episode
    dropped: str
    """Why; empty if it is kept."""


def plan_episodes(
    sources: Sequence[Dataset], request: FixRequest, advance: Callable[[], None]
) -> list[Planned]:
    """`advance` is called for each episode that is checked."""
    numbered, first = {}, 0
    for source in sources:
        conversion = Conversion(source, request)
        for episode in sorted(source.episodes, key=lambda episode: episode.index):
            numbered[first + episode.index] = Planned(source, conversion, episode, "")
        first = max(numbered, default=-1) + 1
    if unknown := (request.drop | (request.keep or frozenset())) - numbered.keys():
        raise BadInputError(
            f"There is no episode {ranges(unknown)[:80]}.", f"There are: {ranges(numbered)[:80]}."
        )
    flagged = {source: _flagged(source, advance) for source in sources if request.drop_flagged}
    plan = []
    for number, each in numbered.items():
        named = number in request.drop or (request.keep is not None and number not in request.keep)
        codes = flagged.get(each.source, {}).get(each.episode.index, ())
        plan.append(replace(each, dropped="as asked" if named else ", ".join(codes)))
    if all(each.dropped for each in plan):
        raise BadInputError(
            "No episode would be left.", "See 'so101 dataset check DATASET', and keep some."
        )
    return plan


def _flagged(source: Dataset, advance: Callable[[], None]) -> dict[int, dict[str, None]]:
    codes: dict[int, dict[str, None]] = defaultdict(dict)
    for finding in check(source, advance).findings:
        for episode in finding.episodes if finding.code in _SPOIL_AN_EPISODE else ():
            codes[episode][finding.code] = None
    return codes


def common_info(sources: Sequence[Dataset], request: FixRequest) -> dict[str, Any]:
    """The new info.json, but for its counts. Raises BadInputError if the sources do not merge."""
    conversions = [Conversion(source, request) for source in sources]
    infos = [_info(*pair) for pair in zip(sources, conversions, strict=True)]
    traits = [
        {"the rate": info["fps"], "the units": conversion.units or "unknown"}
        | {key: _kind(feature) for key, feature in info["features"].items()}
        for info, conversion in zip(infos, conversions, strict=True)
    ]
    for source, own in zip(sources, traits, strict=True):
        for name in sorted(own.keys() | traits[0].keys()):
            if (theirs := own.get(name, "absent")) != (first := traits[0].get(name, "absent")):
                raise BadInputError(
                    f"They differ in {name[:80]!r}: {first!r:.200} in {sources[0].folder.root}, "
                    f"and {theirs!r:.200} in {source.folder.root}.",
                    "Give --from-units and --units."
                    if name == "the units"
                    else "Merge only datasets with the same rate, cameras and joints.",
                )
    return infos[0]


def common_spec(sources: Sequence[Dataset], request: FixRequest) -> Spec | None:
    """None unless we recorded them all."""
    first = sources[0].spec
    if first is None or not all(source.spec for source in sources):
        return None
    return replace(first, units=request.units or first.units)


def _info(source: Dataset, conversion: Conversion) -> dict[str, Any]:
    old, ours = source.folder.json(layout.INFO), tables.info(Spec("any"), 0, 0, 0)
    features = dict(old["features"])
    for key in (key for key in (layout.STATE, layout.ACTION) if key in features):
        features[key] = conversion.feature(features[key], source.info.features[key].labels)
    features |= {key: ours["features"][key] for key in ("timestamp", *layout.COUNTERS)}
    fps = source.info.fps
    return ours | {
        "robot_type": old.get("robot_type"),
        "fps": int(fps) if fps.is_integer() else fps,
        "video_path": layout.VIDEO_PATH if source.info.videos else None,
        "features": features,
    }


def _kind(feature: dict[str, Any]) -> tuple[object, ...]:
    names = None if feature["dtype"] in ("video", "image") else feature.get("names")
    return feature["dtype"], feature["shape"], names
