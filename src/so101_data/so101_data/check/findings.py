"""What a check can say, and what to do about each."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from so101_core.shell import quoted

Source = Literal["data", "arm", "camera"]

_FIX = "so101 dataset fix {dataset} --out {new}"
_LEAVE_OUT = f"Leave these episodes out, with '{_FIX} --drop {{episodes}}'"
REMEDIES: dict[str, tuple[Source, str]] = {
    "empty": ("data", "Record some episodes, or finish the download."),
    "missing_file": ("data", "Download or copy the dataset again, with data and videos."),
    "damaged_file": ("data", "Restore the file from a copy, or delete its episodes."),
    "metadata_mismatch": (
        "data",
        f"Restore the dataset from a copy, or rebuild it with '{_FIX} --drop-flagged'.",
    ),
    "bad_timestamps": ("data", f"Rewrite them with '{_FIX}'."),
    "not_finite": ("data", f"{_LEAVE_OUT}."),
    "stats_wrong": ("data", f"Training normalises by them, so recompute them with '{_FIX}'."),
    "video_mismatch": ("data", f"{_LEAVE_OUT}. If frames are missing, record smaller pictures."),
    "video_out_of_step": ("camera", f"{_LEAVE_OUT}. Record each camera's newest picture."),
    "video_frozen": (
        "camera",
        f"{_LEAVE_OUT}. Check the camera's cable, and give it a USB port of its own.",
    ),
    # The same code, when it never changes.
    "video_frozen/blind": ("camera", "Aim the camera at the arm. If it is, check its cable."),
    "video_blank": ("camera", f"{_LEAVE_OUT}. Check the lens cap, the light and the exposure."),
    "cameras_swapped": ("camera", f"{_LEAVE_OUT}, and name cameras as 'so101 camera list' does."),
    "capture_gaps": (
        "data",
        "Record at a rate that the cameras and the computer sustain: the policy runs at fps.",
    ),
    "old_convention": ("data", f"Convert it with '{_FIX} --convert-old'."),
    "mixed_units": ("data", f"{_LEAVE_OUT}, or convert them with --keep and --units."),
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
    "action_is_state": (
        "data",
        (
            "Record again, with the goals that are sent to the servos as the action. A policy that "
            "learns from positions neither squeezes nor overcomes friction."
        ),
    ),
    "joint_at_limit": (
        "arm",
        (
            "Calibrate again, with this joint in the middle of its travel, and sweep all of it. "
            "If it is really at its stop, move the task to where the arm has room."
        ),
    ),
    "start_gap": (
        "data",
        f"Trim the leap with '{_FIX}'. Bring the leader to the follower's pose before recording.",
    ),
    "idle_start": ("data", f"A policy taught to wait may never start. Trim it with '{_FIX}'."),
    "coverage_gap": ("data", "Record episodes with the object in the gap, or never put it there."),
    "short_episode": ("data", f"{_LEAVE_OUT}, if they were ended by mistake."),
    "duplicate_episode": ("data", f"{_LEAVE_OUT}: they add weight and no knowledge."),
    "failed_episode": ("data", f"{_LEAVE_OUT}, when training by imitation."),
    # Only ever advice.
    "few_episodes": ("data", "Record about 50 for one task."),
    "narrow_coverage": ("data", "Vary the object's place, unless it will always be there."),
    "joint_left_turned": ("data", "Unless you calibrated anew there, nothing is wrong."),
    "slow_camera": ("camera", "Run the policy with the camera at the same rate."),
    "no_camera": ("data", "Add a camera, unless the policy needs to see nothing."),
    "units_unknown": ("data", "Run the policy with the use_degrees that the recording had."),
    "old_format": ("data", f"Convert it with '{_FIX}'."),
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
        self._arm = ""

    def of_arm(self, name: str) -> "DatasetFindings":
        """The same findings, to which those of one arm among several are added."""
        view = copy.copy(self)
        view._arm = name and f"The {name} arm. "
        return view

    def add(self, code: str, episodes: Iterable[int], evidence: str, subject: str = "") -> None:
        """The first evidence for a subject stands for the rest."""
        first = self._arm + evidence, set[int]()
        self._seen.setdefault((code, self._arm + subject), first)[1].update(map(int, episodes))

    def of(self, episode: int, code: str, evidence: str, subject: str = "") -> None:
        self.add(code, [episode], f"Episode {episode}: {evidence}", subject)

    def episodes(self, code: str) -> set[int]:
        return set().union(*(seen[1] for key, seen in self._seen.items() if key[0] == code))

    def listed(self, dataset: Path) -> list[DatasetFinding]:
        """In the order of REMEDIES, which puts causes before their effects."""
        folder = dataset.resolve() if dataset.name in ("", "..") else dataset
        paths = {"dataset": folder, "new": f"{folder.name}-fixed"}
        words = {key: _printable(quoted(str(path))) for key, path in paths.items()}
        return [
            DatasetFinding(
                code.partition("/")[0],
                tuple(sorted(episodes)),
                _printable(evidence),
                source,
                remedy.format(episodes=ranges(episodes).replace(" ", ""), **words),
            )
            for code, (source, remedy) in REMEDIES.items()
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
