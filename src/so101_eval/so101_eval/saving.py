"""Fills the folder of `eval --out`: results, plots, videos and the page that shows them."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from so101_core.config import load_config
from so101_core.files import replacing, write_whole
from so101_eval.episode import Episode, Setup, track_file
from so101_eval.error_plot import draw_errors
from so101_eval.page import page
from so101_eval.summary import worst_first
from so101_eval.videos import film_episode
from so101_eval.workspace_map import draw_map


def worth_filming(result: dict[str, Any], tracks: Path, limit: int) -> list[Episode]:
    failed = worst_first(result["episodes"])
    return [episode for episode in failed if track_file(tracks, episode["seed"]).exists()][:limit]


def save(
    result: dict[str, Any],
    setup: Setup,
    out: Path,
    tracks: Path,
    filmed: Sequence[Episode],
    on_video: Callable[[], None] = lambda: None,
) -> None:
    """Videos wait among the tracks until all are made, so that an interruption loses only one."""
    write_whole(out / "results.json", json.dumps(result, indent=1))
    with replacing(out / "map.png") as draft:
        draw_map(result, load_config(setup.config_path), draft)
    plots = {"Map": out / "map.png"}
    if setup.scene == "cube":
        draw_errors(result, plots.setdefault("Errors", tracks / "errors.png"))
    videos = {episode["seed"]: f"failure-{episode['seed']}.mp4" for episode in filmed}
    for episode in filmed:
        if not (path := tracks / videos[episode["seed"]]).exists():
            film_episode(setup, episode, tracks, path)
        on_video()
    for earlier in out.iterdir():
        if re.fullmatch(r"failure-\d+\.mp4", earlier.name):
            earlier.unlink()
    for name in videos.values():
        (tracks / name).replace(out / name)
    pictures = {name: path.read_bytes() for name, path in plots.items()}
    write_whole(out / "report.html", page(result, pictures, videos))
