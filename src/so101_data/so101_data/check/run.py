"""One pass over a dataset, holding one episode's values at a time."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from so101_core.errors import BadInputError
from so101_core.frames import Array
from so101_data.check import boundaries, motion, structure, variety
from so101_data.check.findings import DatasetFinding, DatasetFindings, ranges
from so101_data.check.pictures import PictureCheck
from so101_data.check.recorded import NoteCheck
from so101_data.folder import DamagedError
from so101_data.reader import Dataset

_ENOUGH_EPISODES = 50  # episodes; the usual advice for learning one task


@dataclass(frozen=True)
class CheckResult:
    facts: dict[str, Any]
    findings: list[DatasetFinding]
    advice: list[DatasetFinding]
    motions: list[motion.EpisodeMotion]
    spots: dict[int, Array]
    unchecked: list[str]
    """The checks that this dataset gave too little for."""

    def as_json(self) -> dict[str, Any]:
        return self.facts | {
            "findings": [asdict(finding) for finding in self.findings],
            "advice": [asdict(finding) for finding in self.advice],
            "unchecked": self.unchecked,
        }


def check(dataset: Dataset, advance: Callable[[], None] = lambda: None) -> CheckResult:
    """`advance` is called after each episode."""
    found, advice, fps = DatasetFindings(), DatasetFindings(), dataset.info.fps
    structure.check_listing(dataset, found)
    stats, order = structure.StatsCheck(), motion.joint_order(dataset.info)
    pictures, noted = PictureCheck(dataset, found), NoteCheck(dataset, found)
    motions, frames = [], 0
    for episode in dataset.episodes:
        joints = None
        try:
            table = dataset.table(episode)
        except DamagedError as error:
            structure.blame_file(found, [episode.index], error, "tables")
        else:
            if structure.check_table(dataset, episode, table, frames, found):
                stats.add(table)
                joints = motion.joints_of(table, order) if order else None
                try:
                    noted.add(episode, table)
                except BadInputError as error:
                    found.add("damaged_file", [episode.index], str(error), "notes")
        if joints is not None:
            motions.append(motion.summarise(episode, joints, fps))
            motion.check_motion(episode.index, joints, fps, found)
        pictures.add(episode, joints)
        frames += episode.length
        advance()
    stats.finish(dataset, found)
    pictures.finish()
    noted.finish(advice)
    units = dataset.spec.units if dataset.spec else None
    unchecked = boundaries.check_boundaries(boundaries.check_units(motions, units, found), found)
    spots = variety.grasp_spots(motions)
    variety.check_variety(motions, spots, found, advice)
    unchecked += variety.unchecked(motions, spots)
    if order is None:
        unchecked = ["The motion, and whether the videos keep step with it: this is another robot."]
    elif noted.without:
        unchecked.append(
            f"Capture times, gains, alarms and outcomes of episodes {ranges(noted.without)}: "
            "so101 did not record them."
        )
    _advise(dataset, order is not None, noted.without, advice)
    facts = {
        "format": dataset.info.codebase_version,
        "episodes": len(dataset.episodes),
        "frames": frames,
        "fps": fps,
        "cameras": dataset.cameras,
        "units": units,
        "calibration": dataset.spec.calibration if dataset.spec else None,
    }
    return CheckResult(facts, found.listed(), advice.listed(), motions, spots, unchecked)


def _advise(
    dataset: Dataset, is_our_arm: bool, unnoted: list[int], advice: DatasetFindings
) -> None:
    if 0 < len(dataset.episodes) < _ENOUGH_EPISODES:
        advice.add("few_episodes", [], f"The number of episodes is {len(dataset.episodes)}.")
    if not dataset.cameras:
        advice.add("no_camera", [], "The dataset has no pictures.")
    if dataset.info.codebase_version == "v2.1":
        advice.add("old_format", [], "LeRobot 0.6.1 does not open v2.1.")
    if not is_our_arm:
        evidence = "The state and the action are not an SO arm's six joints, and were not judged."
        advice.add("other_robot", [], evidence)
    elif unnoted:
        advice.add(
            "units_unknown", unnoted, "Nothing says whether the joints are degrees or percent."
        )
