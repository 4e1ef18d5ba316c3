"""Videos of failed episodes, rendered afterwards from the states that the twin kept."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import av
import numpy as np

from so101_core.config import Config, load_config
from so101_core.files import replacing
from so101_core.ports import Image
from so101_eval.episode import Episode, Setup, track_file
from so101_perception.scene import overlay
from so101_sim.rendering.cameras import Exposure, Renderer
from so101_sim.twin import TRACK_RATE

_HEIGHT = 360  # pixels; enough to see the jaws, and quick to render
_UNMOVED = 5e-4
"""Metres or radians. A state this near the last one rendered is not rendered again."""


def film_episode(setup: Setup, episode: Episode, tracks: Path, path: Path) -> None:
    """The fixed and the wrist camera side by side, without their noise, blur and delay."""
    setup = replace(setup, rig_seed=episode["rig_seed"])
    with replacing(path) as draft, av.open(str(draft), "w") as video:
        stream = video.add_stream("h264", TRACK_RATE, {"preset": "veryfast"})
        for index, picture in enumerate(_pictures(setup, episode["seed"], tracks)):
            if not index:
                stream.height, stream.width = picture.shape[:2]
            seconds = index / TRACK_RATE
            text = f"simulated  seed {episode['seed']}  {seconds:4.1f} s"
            if episode["disturbed"] and seconds >= episode["disturbed_at_s"]:
                text += f"  {episode['disturbance']}"
            overlay.label(picture, text, (10, _HEIGHT - 12), (255, 255, 255))
            video.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        video.mux(stream.encode())


def _pictures(setup: Setup, seed: int, tracks: Path) -> Iterator[Image]:
    config = load_config(setup.config_path)
    twin = setup.twin(config, seed)
    clean = replace(twin.scenario.conditions, noise_sigma=0, blur_sigma_px=0)
    model, scenario = twin.plant.model, replace(twin.scenario, conditions=clean)
    shown = np.array(np.inf)
    with closing(Renderer(model, _with_small_cameras(config), scenario)) as renderer:
        for state in np.load(track_file(tracks, seed)).astype(float):
            if np.abs(state - shown).max() > _UNMOVED:
                shown, (qpos, obstacle) = state, np.split(state, [model.nq])
                exposures = (
                    Exposure(camera, 0, 0.0, (qpos, qpos, qpos), False, obstacle)
                    for camera in reversed(config.cameras.tag_readers or config.cameras.names)
                )
                picture = np.hstack([renderer.render(each).rgb for each in exposures])
            yield picture.copy()


def _with_small_cameras(config: Config) -> Config:
    cameras = {
        name: camera.model_copy(
            update={
                "width": 2 * round(_HEIGHT * camera.width / camera.height / 2),
                "height": _HEIGHT,
            }
        )
        for name, camera in config.cameras
    }
    return config.model_copy(update={"cameras": config.cameras.model_copy(update=cameras)})
