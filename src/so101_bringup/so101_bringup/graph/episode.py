"""An episode on the real ROS graph, started for it alone."""

import json
from pathlib import Path
from typing import Any

from so101.ros.session import GraphSession
from so101_bringup.graph.options import TwinOptions
from so101_bringup.graph.private import private_graph
from so101_eval.episode import Setup, keep_track
from so101_eval.play import play


def twin_options(setup: Setup, seed: int) -> TwinOptions:
    return TwinOptions(
        setup.profile,
        seed,
        setup.rig_seed,
        setup.realtime,
        disturb=setup.disturb or "",
        day_later=setup.day_later,
        mjcf=str(setup.mjcf.resolve()) if setup.mjcf else "",
        arm=str(setup.arm.resolve()) if setup.arm else "",
        scene=setup.scene,
        things=str(setup.things.resolve()) if setup.things else "",
    )


def run_episode(setup: Setup, seed: int, fits: Path | None = None) -> dict[str, Any]:
    twin = twin_options(setup, seed)
    nodes = setup.parts, fits, ["act"] if setup.controller == "act" else []
    graph = private_graph(twin, setup.config_path, lambda *_: None, "", *nodes)
    with graph as (_, client), GraphSession(client) as session:
        episode = play(session, setup, seed)
        return keep_track(setup, episode, lambda: json.loads(client.trigger("twin", "twin/track")))
