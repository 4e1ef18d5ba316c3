"""What the episodes, taken together, would teach."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from so101_core.frames import Array
from so101_core.joints import PAN
from so101_core.kinematics import load_model
from so101_data.check.findings import DatasetFindings
from so101_data.check.motion import EpisodeMotion

LONG_IDLE = 2.0  # s; most of the 3.3 s that ACT plans at a time
_ENDLESS_IDLE = 3.0  # s; nearly all of that plan, so a policy may never start
_IDLE_SHARE = 0.1  # share of the episodes; fewer long waits than this are only advice
_SHORT_SHARE = 0.25  # share of its task's usual length, under which an episode was cut off
_SAME_POSE = 4.0  # deg in every joint; about an object's width at the arm's usual reach
_SAME_TIME = 0.5  # s; grasps this near in time can be learned from the clock alone
_MOST = 0.8  # share of the episodes; so many alike make a habit, despite a few others
_FEWEST_FOR_HABIT = 5  # grasps; fewer may be alike by chance
_FEWEST_FOR_GAP = 20  # grasps; fewer leave wide gaps by chance
_GAP_SHARE = 0.4  # share of the grasps' span; an even spread hardly leaves so much empty
_SIDE_SHARE = 0.2  # share of the grasps on each side of a gap, so that an outlier makes none
_LEAST_REACH_GAP = 80  # mm; a narrower gap is left to the policy to bridge
_LEAST_PAN_GAP = 25  # deg; about as wide, at the arm's usual reach


def grasp_spots(motions: list[EpisodeMotion]) -> dict[int, Array]:
    """The tool's x, y and reach in metres, and the pan in degrees; rough for data in percent."""
    model, spots = load_model(), {}
    for motion in motions:
        if motion.grasp is not None:
            point = model.tool_pose(np.radians(motion.grasp.pose))[:3, 3]
            spots[motion.episode] = np.array(
                [*point[:2], model.reach(point), motion.grasp.pose[PAN]]
            )
    return spots


def check_variety(
    motions: list[EpisodeMotion],
    spots: dict[int, Array],
    found: DatasetFindings,
    advice: DatasetFindings,
) -> None:
    """Of one arm's grasps."""
    _habit(motions, found, advice)
    for group in _by_task(motions):
        _gaps({m.episode: spots[m.episode] for m in group if m.episode in spots}, found)


def check_episodes(
    arms: list[list[EpisodeMotion]], found: DatasetFindings, advice: DatasetFindings
) -> None:
    """Of all arms together. Each has a motion for the same episodes."""
    motions = [
        replace(each[0], idle=min(m.idle for m in each), digest="".join(m.digest for m in each))
        for each in zip(*arms, strict=True)
    ]
    _idle_starts(motions, found, advice)
    first: dict[str, int] = {}
    for motion in motions:
        if (original := first.setdefault(motion.digest, motion.episode)) != motion.episode:
            found.of(motion.episode, "duplicate_episode", f"its joint values are {original}'s.")
    for group in _by_task(motions):
        usual = float(np.median([motion.seconds for motion in group]))
        for motion in group:
            if motion.seconds < usual * _SHORT_SHARE:
                evidence = (
                    f"it lasts {motion.seconds:.1f} s, and its task usually takes {usual:.1f}."
                )
                found.of(motion.episode, "short_episode", evidence)


def _by_task(motions: list[EpisodeMotion]) -> list[list[EpisodeMotion]]:
    tasks = defaultdict(list)
    for motion in motions:
        tasks[motion.task].append(motion)
    return list(tasks.values())


def unchecked(motions: list[EpisodeMotion], spots: dict[int, Array]) -> list[str]:
    grasps = Counter(motion.task for motion in motions if motion.episode in spots)
    left = []
    if len(spots) < _FEWEST_FOR_HABIT:
        left.append(f"Whether the grasps vary: that takes {_FEWEST_FOR_HABIT} of them.")
    if min(grasps.values(), default=0) < _FEWEST_FOR_GAP:
        left.append(f"Gaps in the coverage: that takes {_FEWEST_FOR_GAP} grasps for each task.")
    return left


def _idle_starts(
    motions: list[EpisodeMotion], found: DatasetFindings, advice: DatasetFindings
) -> None:
    if late := [motion for motion in motions if motion.idle >= LONG_IDLE]:
        longest = max(motion.idle for motion in late)
        matters = len(late) / len(motions) >= _IDLE_SHARE or longest >= _ENDLESS_IDLE
        evidence = (
            f"Nothing moves for the first {LONG_IDLE:.0f} s in {len(late)} of {len(motions)} "
            f"episodes. The longest wait is {longest:.1f} s."
        )
        (found if matters else advice).add("idle_start", (m.episode for m in late), evidence)


def _habit(motions: list[EpisodeMotion], found: DatasetFindings, advice: DatasetFindings) -> None:
    grasps = {motion.episode: motion.grasp for motion in motions if motion.grasp is not None}
    if len(grasps) < _FEWEST_FOR_HABIT:
        return
    episodes = np.array(list(grasps))
    poses = np.array([grasp.pose for grasp in grasps.values()])
    times = np.array([grasp.time for grasp in grasps.values()])
    same_pose = np.abs(poses - np.median(poses, axis=0)).max(axis=1) <= _SAME_POSE
    same = same_pose & (np.abs(times - np.median(times)) <= _SAME_TIME)
    pose = f"the gripper closes within {_SAME_POSE:.0f} deg of one pose"
    if same.mean() >= _MOST:
        time = f"within {_SAME_TIME} s of {np.median(times):.1f} s from the start"
        evidence = f"In {same.sum()} of {len(same)} episodes {pose}, and {time}."
        found.add("gripper_stereotyped", episodes[same], evidence)
    elif same_pose.mean() >= _MOST:
        evidence = f"In {same_pose.sum()} of {len(same)} episodes {pose}."
        advice.add("narrow_coverage", episodes[same_pose], evidence)


def _gaps(spots: dict[int, Array], found: DatasetFindings) -> None:
    """A band across the table that is empty, with many grasps on each side of it."""
    if len(spots) < _FEWEST_FOR_GAP:
        return
    episodes, places = np.array(list(spots)), np.array(list(spots.values()))
    side = int(np.ceil(_SIDE_SHARE * len(spots)))
    for what, values, unit, least in (
        ("a reach", places[:, 2] * 1e3, "mm", _LEAST_REACH_GAP),
        ("a pan", places[:, 3], "deg", _LEAST_PAN_GAP),
    ):
        order = np.argsort(values)
        at = side + int(np.diff(values[order])[side - 1 : len(spots) - side].argmax())
        low, high = values[order[at - 1 : at + 1]]
        if high - low >= max(least, _GAP_SHARE * np.ptp(values)):
            evidence = (
                f"No grasp has {what} between {low:.0f} and {high:.0f} {unit}, though {at} lie on "
                f"one side and {len(spots) - at} on the other. These two border the gap."
            )
            found.add("coverage_gap", episodes[order[at - 1 : at + 1]], evidence, evidence)
