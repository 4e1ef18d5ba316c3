"""What a check can say, and what to do about each."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Source = Literal["data", "arm", "camera"]

_LEAVE_OUT = "Leave these episodes out"
REMEDIES: dict[str, tuple[Source, str]] = {
    "empty": ("data", "Record some episodes, or finish the download."),
    "missing_file": ("data", "Download or copy the dataset again, with data and videos."),
    "damaged_file": ("data", "Restore the file from a copy, or delete its episodes."),
    "metadata_mismatch": (
        "data",
        "Restore the dataset from a copy, or move its sound episodes to a new one.",
    ),
    "bad_timestamps": ("data", "Rewrite timestamp as frame_index / fps."),
    "not_finite": ("data", f"{_LEAVE_OUT}, and recompute the statistics."),
    "stats_wrong": ("data", "Recompute the statistics: training normalises by them."),
    "video_mismatch": ("data", f"{_LEAVE_OUT}. Record smaller pictures, so that none is dropped."),
    "video_out_of_step": ("camera", f"{_LEAVE_OUT}. Record each camera's newest picture."),
    "video_frozen": (
        "camera",
        f"{_LEAVE_OUT}. Check the camera's cable, and that it sees the arm.",
    ),
    "video_blank": ("camera", f"{_LEAVE_OUT}. Check the lens cap, the light and the exposure."),
    "cameras_swapped": ("camera", f"{_LEAVE_OUT}, and name cameras as 'so101 camera list' does."),
    "capture_gaps": (
        "data",
        "Record at a rate that the cameras and the computer sustain: the policy runs at fps.",
    ),
    "old_convention": ("data", "Calibrate the arm as LeRobot does now, and record new episodes."),
    "mixed_units": ("data", "Convert to one unit, or train on the episodes of one unit alone."),
    "calibration_boundary": (
        "data",
        "Train on one side's episodes alone, and run the policy with that side's calibration.",
    ),
    "gains_changed": ("data", "Train on the episodes of one setting, and run the policy with it."),
    "gripper_flat": (
        "data",
        (
            "If the task needs a grasp, record these again, opening and closing fully. Check the "
            "leader's trigger, and that the gripper's values run from 0 to 100."
        ),
    ),
    "gripper_stereotyped": (
        "data",
        (
            "Put the object somewhere else for each episode. Otherwise a policy learns to close by "
            "habit, without looking."
        ),
    ),
    # The same code, when it was told to move.
    "gripper_flat/arm": ("arm", "Run 'so101 doctor', mend the gripper, and record these again."),
    "joint_stuck": ("arm", "Run 'so101 doctor', mend the joint, and record these again."),
    "poor_tracking": (
        "arm",
        "Run 'so101 doctor', and compare the leader's calibration with the follower's.",
    ),
    "joint_jump": ("arm", "The encoder may wrap within the travel. Run 'so101 calibrate'."),
    "servo_alarm": ("arm", "Run 'so101 doctor', and let the arm rest between episodes."),
    "idle_start": (
        "data",
        "Trim the wait, or move as the recording starts. A policy taught to wait may never start.",
    ),
    "coverage_gap": ("data", "Record episodes with the object in the gap, or never put it there."),
    "short_episode": ("data", f"{_LEAVE_OUT}, if they were ended by mistake."),
    "duplicate_episode": ("data", f"{_LEAVE_OUT}: they add weight and no knowledge."),
    "failed_episode": ("data", f"{_LEAVE_OUT} when training by imitation."),
    # Only ever advice.
    "few_episodes": ("data", "Record about 50 for one task."),
    "narrow_coverage": ("data", "Vary the object's place, unless it will always be there."),
    "action_is_state": ("data", "Record the goals that were sent to the servos as the action."),
    "slow_camera": ("camera", "Run the policy with the camera at the same rate."),
    "no_camera": ("data", "Add a camera, unless the policy needs to see nothing."),
    "units_unknown": ("data", "Run the policy with the use_degrees that the recording had."),
    "old_format": ("data", "Run python -m lerobot.scripts.convert_dataset_v21_to_v30."),
    "other_robot": ("data", "Judge the motion by other means."),
}


@dataclass(frozen=True)
class DatasetFinding:
    code: str
    episodes: tuple[int, ...]
    """Empty if it is about the dataset as a whole."""
    evidence: str
    source: Source
    next_step: str


class DatasetFindings:
    """Gathers what is seen, as one finding for each code and subject."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str, str], tuple[str, set[int]]] = {}

    def add(self, code: str, episodes: Iterable[int], evidence: str, subject: str = "") -> None:
        """The first evidence for a subject stands for the rest."""
        self._seen.setdefault((code, subject), (evidence, set()))[1].update(map(int, episodes))

    def of(self, episode: int, code: str, evidence: str, subject: str = "") -> None:
        self.add(code, [episode], f"Episode {episode}: {evidence}", subject)

    def episodes(self, code: str) -> set[int]:
        return set().union(*(seen[1] for key, seen in self._seen.items() if key[0] == code))

    def listed(self) -> list[DatasetFinding]:
        """In the order of REMEDIES, which puts causes before their effects."""
        return [
            DatasetFinding(
                code.partition("/")[0], tuple(sorted(episodes)), _printable(evidence), *said
            )
            for code, said in REMEDIES.items()
            for (seen, _), (evidence, episodes) in self._seen.items()
            if seen == code
        ]


def _printable(text: str) -> str:
    """Evidence quotes names from the dataset, which must not steer a terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def ranges(episodes: Iterable[int]) -> str:
    """Such as "0-3, 7"."""
    runs: list[list[int]] = []
    for episode in sorted(episodes):
        if runs and runs[-1][1] == episode - 1:
            runs[-1][1] = episode
        else:
            runs.append([episode, episode])
    return ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)
