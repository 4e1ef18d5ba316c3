"""Where a dataset keeps what, and what its columns are called."""

from collections.abc import Sequence

from so101_core.errors import BadInputError
from so101_core.joints import JOINTS

INFO, STATS, TASKS = "meta/info.json", "meta/stats.json", "meta/tasks.parquet"
SPEC = "so101/dataset.json"

STATE, ACTION, IMAGES = "observation.state", "action", "observation.images."
COUNTERS = ("frame_index", "episode_index", "index", "task_index")
JOINT_NAMES = tuple(f"{joint}.pos" for joint in JOINTS)

FILES_IN_A_CHUNK = 1000  # files in one folder; LeRobot's default
_NUMBERED = "chunk-{chunk_index:03d}/file-{file_index:03d}"
DATA_PATH = f"data/{_NUMBERED}.parquet"
VIDEO_PATH = f"videos/{{video_key}}/{_NUMBERED}.mp4"
ROW_PATH = f"meta/episodes/{_NUMBERED}.parquet"
NOTE_PATH = f"so101/episodes/{_NUMBERED}.json"
CAPTURE_PATH = f"so101/capture/{_NUMBERED}.parquet"

TIME_TOLERANCE = 1e-4
"""Seconds by which LeRobot lets a video frame miss its row."""


OLD_CONVENTION = (
    "LeRobot's convention of before June 2025 (main_shoulder_pan and so on), whose zeros and signs "
    "are not today's"
)


def in_old_convention(labels: Sequence[str]) -> bool:
    return any(label.lower().startswith(f"main_{JOINTS[0]}") for label in labels)


def require_todays_convention(labels: Sequence[str]) -> None:
    if in_old_convention(labels):
        raise BadInputError(
            f"The joints are in {OLD_CONVENTION}, so the same values are other poses.",
            "Convert the data with 'so101 dataset fix DATASET --out converted --convert-old'.",
        )


def in_another_order(labels: Sequence[str]) -> bool:
    """Whether one of our joints is named in another place than ours."""
    return any(
        joint in label.lower() and ours != theirs
        for ours, joint in enumerate(JOINTS)
        for theirs, label in enumerate(labels)
    )


def own_file(template: str, episode: int, video_key: str = "") -> str:
    """We give each episode files of its own, so that no commit rewrites an earlier one's."""
    chunk, file = divmod(episode, FILES_IN_A_CHUNK)
    return template.format(chunk_index=chunk, file_index=file, video_key=video_key)
