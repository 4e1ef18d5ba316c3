"""Datasets laid out as LeRobot lays them out, made without our writer."""

import io
import json

import av
import numpy as np
import PIL.Image
import pyarrow as pa
import pyarrow.parquet as pq

from so101_core.joints import JOINTS

FPS, SIZE = 10, (32, 24)


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(content), path, row_group_size=50)
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(row) + "\n" for row in content))
    elif path.suffix == ".json":
        path.write_text(json.dumps(content, indent=1))
    else:
        with av.open(str(path), "w") as file:
            stream = file.add_stream("libx264", FPS, options={"g": "7", "crf": "12"})
            stream.width, stream.height = SIZE
            stream.codec_context.thread_count = 1
            for rgb in content:
                file.mux(stream.encode(av.VideoFrame.from_ndarray(rgb, format="rgb24")))
            file.mux(stream.encode(None))


def png(rgb):
    PIL.Image.fromarray(rgb).save(file := io.BytesIO(), "PNG")
    return {"bytes": file.getvalue(), "path": None}


def foreign(root, shown, films=None, version="v3.0", embedded=False):
    """`films` holds, for each camera, each episode's pictures. v3.0 shares files among episodes."""
    old, place = version == "v2.1", {"chunk_index": 0, "file_index": 0}
    films = {f"observation.images.{name}": film for name, film in (films or {}).items()}
    videos = {} if embedded else films
    joints = {"dtype": "float32", "shape": [6], "names": [f"{joint}.pos" for joint in JOINTS]}
    camera = {"dtype": "image" if embedded else "video", "shape": [*SIZE[::-1], 3]}
    rows, listed = [], []
    for index, each in enumerate(shown):
        first = len(rows)
        for frame, (state, action) in enumerate(zip(each.state, each.action, strict=True)):
            row = {"observation.state": state.tolist(), "action": action.tolist(), "task_index": 0}
            row |= {"timestamp": frame / FPS, "frame_index": frame, "episode_index": index}
            row |= {key: png(film[index][frame]) for key, film in films.items() if embedded}
            rows.append(row | {"index": len(rows)})
        entry = {"episode_index": index, "length": len(rows) - first, "tasks": ["pick"]}
        if old:
            save(root / f"data/chunk-000/episode_{index:06d}.parquet", rows[first:])
            for key, film in videos.items():
                save(root / f"videos/chunk-000/{key}/episode_{index:06d}.mp4", film[index])
        else:
            entry |= {"dataset_from_index": first, "dataset_to_index": len(rows)}
            entry |= {f"data/{name}": value for name, value in place.items()}
            for key, film in videos.items():
                start, end = (sum(map(len, film[:n])) / FPS for n in (index, index + 1))
                times = {"from_timestamp": start, "to_timestamp": end}
                entry |= {f"videos/{key}/{name}": value for name, value in (place | times).items()}
        listed.append(entry)
    if old:
        data_path = "data/chunk-{episode_chunk:03d}/episode_{episode_index:06d}.parquet"
        video_path = "videos/chunk-{episode_chunk:03d}/{video_key}/episode_{episode_index:06d}.mp4"
        save(root / "meta/episodes.jsonl", listed)
        save(root / "meta/tasks.jsonl", [{"task_index": 0, "task": "pick"}])
    else:
        data_path = "data/chunk-{chunk_index:03d}/file-{file_index:03d}.parquet"
        video_path = "videos/{video_key}/chunk-{chunk_index:03d}/file-{file_index:03d}.mp4"
        save(root / "meta/episodes/chunk-000/file-000.parquet", listed)
        save(root / "meta/tasks.parquet", [{"task_index": 0, "task": "pick"}])
        save(root / data_path.format(**place), rows)
        for key, film in videos.items():
            save(root / video_path.format(video_key=key, **place), np.concatenate(film))
        columns = {key: [row[key] for row in rows] for key in ("observation.state", "action")}
        stats = {
            key: {"mean": np.mean(values, 0).tolist(), "std": np.std(values, 0).tolist()}
            for key, values in columns.items()
        }
        save(root / "meta/stats.json", stats)
    info = {"codebase_version": version, "fps": FPS, "total_episodes": len(shown)}
    info |= {"total_frames": len(rows), "data_path": data_path, "video_path": video_path}
    features = {"action": joints, "observation.state": joints} | dict.fromkeys(films, camera)
    save(root / "meta/info.json", info | {"features": features})
    return root


def edit(path, change):
    """`change` alters the file's content in place."""
    is_table = path.suffix == ".parquet"
    content = pq.read_table(path).to_pylist() if is_table else json.loads(path.read_text())
    change(content)
    save(path, content)
