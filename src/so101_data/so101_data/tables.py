"""The content of the files that we write for LeRobot."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from so101_data import layout, video
from so101_data.reader import Columns
from so101_data.spec import Spec


def info(spec: Spec, episodes: int, frames: int, tasks: int) -> dict[str, Any]:
    joints = {"dtype": "float32", "shape": [6], "names": list(layout.JOINT_NAMES)}
    features: dict[str, Any] = {layout.ACTION: joints, layout.STATE: joints}
    for name, (width, height) in spec.cameras.items():
        features[layout.IMAGES + name] = {
            "dtype": "video",
            "shape": [height, width, 3],
            "names": ["height", "width", "channels"],
            "info": {
                "video.height": height,
                "video.width": width,
                "video.codec": video.CODEC,
                "video.pix_fmt": video.PIXELS,
                "video.fps": spec.fps,
                "video.channels": 3,
                "video.g": video.KEYFRAME_INTERVAL,
                "video.crf": video.QUALITY,
                "video.preset": video.PRESET,
                "has_audio": False,
                "is_depth_map": False,
            },
        }
    for key in ("timestamp", *layout.COUNTERS):
        dtype = "int64" if key in layout.COUNTERS else "float32"
        features[key] = {"dtype": dtype, "shape": [1], "names": None}
    return {
        "codebase_version": "v3.0",
        "robot_type": "so_follower",
        "total_episodes": episodes,
        "total_frames": frames,
        "total_tasks": tasks,
        "chunks_size": layout.FILES_IN_A_CHUNK,
        "data_files_size_in_mb": 100,
        "video_files_size_in_mb": 200,
        "fps": spec.fps,
        "splits": {"train": f"0:{episodes}"} if episodes else {},
        "data_path": layout.DATA_PATH,
        "video_path": layout.VIDEO_PATH if spec.cameras else None,
        "features": features,
    }


def counters(length: int, fps: float, episode: int, first: int, task: int) -> Columns:
    frames = np.arange(length, dtype=np.int64)
    return {
        "timestamp": (frames / fps).astype(np.float32),
        "frame_index": frames,
        "episode_index": np.full_like(frames, episode),
        "index": first + frames,
        "task_index": np.full_like(frames, task),
    }


def from_columns(columns: Columns) -> Any:
    return pa.table(
        {
            key: pa.FixedSizeListArray.from_arrays(pa.array(column.ravel()), column.shape[1])
            if column.ndim == 2
            else pa.array(np.ascontiguousarray(column))
            for key, column in columns.items()
        }
    )


def episode_row(
    episode: int,
    frames: range,
    fps: float,
    starts: Mapping[str, float],
    texts: Sequence[str],
    stats: dict[str, dict[str, Any]],
) -> Any:
    """`starts` are the seconds into each video, by its key, at which the episode begins."""
    chunk, file = divmod(episode, layout.FILES_IN_A_CHUNK)
    place, seconds = {"chunk_index": chunk, "file_index": file}, len(frames) / fps
    groups: dict[str, Any] = {
        "data": place,
        **{
            f"videos/{key}": place | {"from_timestamp": start, "to_timestamp": start + seconds}
            for key, start in starts.items()
        },
        **{f"stats/{key}": values for key, values in stats.items()},
        "meta/episodes": place,
    }
    row = {
        "episode_index": episode,
        "tasks": list(texts),
        "length": len(frames),
        "dataset_from_index": frames.start,
        "dataset_to_index": frames.stop,
    }
    for prefix, group in groups.items():
        row |= {f"{prefix}/{name}": value for name, value in group.items()}
    return pa.Table.from_pylist([row])


def tasks(texts: Sequence[str]) -> Any:
    """LeRobot takes a task's text from the pandas index, which the file's metadata must name."""
    kinds = (("task_index", "int64", "int64"), ("task", "unicode", "object"))
    columns = [
        {"name": n, "field_name": n, "pandas_type": ours, "numpy_type": theirs, "metadata": None}
        for n, ours, theirs in kinds
    ]
    pandas = {"index_columns": ["task"], "column_indexes": [], "columns": columns}
    return pa.table(
        {"task_index": np.arange(len(texts), dtype=np.int64), "task": pa.array(texts, pa.string())},
        metadata={"pandas": json.dumps(pandas)},
    )
