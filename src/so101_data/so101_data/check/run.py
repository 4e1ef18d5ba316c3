"""One pass over a dataset, holding one episode's values at a time."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from so101_core.errors import BadInputError
from so101_core.frames import Array
from so101_data.arms import arms_of
from so101_data.check import boundaries, motion, structure, variety
from so101_data.check.findings import DatasetFinding, DatasetFindings, ranges
from so101_data.check.pictures import PictureCheck
from so101_data.check.recorded import NoteCheck
from so101_data.folder import DamagedError
from so101_data.reader import Dataset

_ENOUGH_EPISODES = 50  # episodes; the usual advice for learning one task


@dataclass(frozen=True)
class JudgedArm:
    motions: list[motion.EpisodeMotion]
    spots: dict[int, Array]


@dataclass(frozen=True)
class CheckResult:
    facts: dict[str, Any]
    findings: list[DatasetFinding]
    advice: list[DatasetFinding]
    arms: dict[str, JudgedArm]
    """By name, which is empty for a single one."""
    posters: dict[tuple[int, str], bytes]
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
    stats, arms = structure.StatsCheck(), arms_of(dataset.info)
    pictures, noted = PictureCheck(dataset, found), NoteCheck(dataset, found)
    motions: dict[str, list[motion.EpisodeMotion]] = {arm.name: [] for arm in arms}
    frames = 0
    for episode in dataset.episodes:
        joints = {}
        try:
            table = dataset.table(episode)
        except DamagedError as error:
            structure.blame_file(found, [episode.index], error, "tables")
        else:
            if structure.check_table(dataset, episode, table, frames, found):
                stats.add(table)
                joints = {arm.name: motion.joints_of(table, arm) for arm in arms}
                try:
                    noted.add(episode, table)
                except BadInputError as error:
                    found.add("damaged_file", [episode.index], str(error), "notes")
        none_grasps = not any(map(motion.grasps, joints.values()))
        for name, each in joints.items():
            motions[name].append(motion.summarise(episode, each, fps))
            motion.check_motion(episode.index, each, fps, found.of_arm(name), none_grasps)
        pictures.add(episode, joints)
        frames += episode.length
        advance()
    stats.finish(dataset, found)
    pictures.finish()
    noted.finish(advice)
    units = dataset.spec.units if dataset.spec else None
    judged, unchecked = {}, []
    for name, own in motions.items():
        its, advised = found.of_arm(name), advice.of_arm(name)
        judged[name] = JudgedArm(own, spots := variety.grasp_spots(own))
        unchecked += boundaries.check_boundaries(
            boundaries.check_units(own, units, its), its, advised
        )
        variety.check_variety(own, spots, its, advised)
        unchecked += variety.unchecked(own, spots)
    unchecked = list(dict.fromkeys(unchecked))
    variety.check_episodes(list(motions.values()), found, advice)
    if not arms:
        unchecked = ["The motion, and whether the videos keep step with it: this is another robot."]
    elif noted.without:
        unchecked.append(
            f"Capture times, gains, alarms and outcomes of episodes {ranges(noted.without)}: "
            "so101 did not record them."
        )
    _advise(dataset, bool(arms), noted.without, advice)
    facts = {
        "format": dataset.info.codebase_version,
        "episodes": len(dataset.episodes),
        "frames": frames,
        "fps": fps,
        "cameras": dataset.cameras,
        "arms": list(motions),
        "units": units,
        "calibration": dataset.spec.calibration if dataset.spec else None,
    }
    findings, hints = (each.listed(dataset.folder.root) for each in (found, advice))
    return CheckResult(facts, findings, hints, judged, pictures.posters, unchecked)


def _advise(
    dataset: Dataset, is_our_arm: bool, unnoted: list[int], advice: DatasetFindings
) -> None:
    if 0 < len(dataset.episodes) < _ENOUGH_EPISODES:
        advice.add("few_episodes", [], f"The number of episodes is {len(dataset.episodes)}.")
    if not dataset.cameras:
        advice.add("no_camera", [], "The dataset has no pictures.")
    if dataset.info.codebase_version == "v2.1":
        advice.add("old_format", [], "LeRobot no longer opens v2.1.")
    if not is_our_arm:
        evidence = "The state and the action are not the joints of SO arms, and were not judged."
        advice.add("other_robot", [], evidence)
    elif unnoted:
        advice.add(
            "units_unknown", unnoted, "Nothing says whether the joints are degrees or percent."
        )
