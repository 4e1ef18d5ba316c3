"""`so101 demo`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from so101.terminal import note
from so101_bringup.commands.options import ConfigFile, Json, Profile, Scene, Seed
from so101_bringup.commands.output import Output, node_log


def demo(
    seed: Seed = 0,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="For the video and the result. [default: runs/demo-SEED]"),
    ] = None,
    profile: Profile = "measured",
    scene: Scene = "cube",
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Pick and place once on the twin, through the real ROS 2 graph, and save a video."""
    from so101.ros.session import GraphSession
    from so101_bringup.graph.episode import twin_options
    from so101_bringup.graph.private import private_graph
    from so101_bringup.ros.film import filming
    from so101_core.config import load_config
    from so101_core.files import write_whole
    from so101_core.results import Results, job_identity
    from so101_eval.alignments import fits_for
    from so101_eval.episode import Setup
    from so101_eval.play import play

    output, setup = (
        Output(as_json),
        Setup(profile, via="ros", config_path=config, align=True, scene=scene.strip().lower()),
    )
    setup.check()
    job = job_identity("demo", seed, profile, setup.scene, load_config(config))
    results = Results(("episode.json", "demo.mp4"), job)
    folder = out or results.first_free(Path("runs", f"demo-{seed}"))
    with results.writing(folder):
        video = folder / "demo.mp4"
        note("Aligning the twin, unless that was done before.")
        fits = fits_for(setup, seed)
        if (tabletop := setup.scenario(load_config(config), seed).tabletop) is not None:
            output.say(f"Task: {tabletop.request}")
        note("Starting the ROS 2 graph on the twin.")
        with (
            private_graph(twin_options(setup, seed), config, node_log, fits=fits) as (
                _,
                client,
            ),
            filming(client, video) as film,
            GraphSession(client) as session,
        ):

            def enter(phase: str) -> None:
                film.caption = tabletop.request if tabletop else phase
                output.say(f"  {phase}")

            episode = play(session, setup, seed, enter)
        write_whole(
            folder / "episode.json",
            json.dumps({"version": 1, "job": results.job, **episode}, indent=1),
        )
    if episode["failure"]:
        output.say(f"Failed ({episode['failure']}): {episode['message']}")
    lies = f"The cube lies {episode['error_mm']:.1f} mm from the plate's centre."
    took = f"That took {episode['duration_s']:.1f} s of simulated time."
    output.say(f"{episode['message'] if tabletop else lies} {took}\nVideo: {video}")
    result = {**episode, "episodes": [episode], "video": str(video)}
    output.finish(result, ok=episode["failure"] is None)


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 demo --seed 3 --out runs/first")(demo)
