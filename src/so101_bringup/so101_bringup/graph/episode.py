"""An episode on the real ROS graph, started for it alone."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from so101.ros.client import ClientNode
from so101_bringup.graph.options import TwinOptions
from so101_bringup.graph.private import private_graph
from so101_core.config import load_config
from so101_core.errors import CancelledError
from so101_eval.episode import Setup, keep_track, record
from so101_eval.policy_episode import policy_request, report_of
from so101_pick_place.report import Report
from so101_sim.judge import REST_TIME, TIME_LIMIT, Verdict


def verdict(client: ClientNode) -> Verdict:
    return Verdict(**json.loads(client.trigger("twin", "twin/verdict")))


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
    )


def run_episode(setup: Setup, seed: int, fits: Path | None = None) -> dict[str, Any]:
    twin = twin_options(setup, seed)
    nodes = setup.parts, fits, ["act"] * (setup.controller == "act")
    graph = private_graph(twin, setup.config_path, lambda *_: None, "", *nodes)
    with graph as (_, client):
        return play(client, setup, seed)


def _run_policy(client: ClientNode, setup: Setup, watch: Callable[[], None]) -> Report:
    def run() -> tuple[str, str]:
        figures: dict[str, Any] = {}
        sentence = client.run_policy(policy_request(setup), figures, lambda _text: None, watch)
        return sentence, figures["verdict"]

    return report_of(run, client.time)


def play(
    client: ClientNode,
    setup: Setup,
    seed: int,
    on_phase: Callable[[str], None] = lambda _phase: None,
) -> dict[str, Any]:
    began = time.perf_counter()
    client.trigger("twin", "twin/begin")
    deadline, phases = client.time.now() + TIME_LIMIT, []

    def enter(phase: str) -> None:
        phases.append(phase)
        on_phase(phase)

    def in_time() -> None:
        if client.time.now() > deadline:
            raise CancelledError(f"The episode's {TIME_LIMIT:.0f} s are over.")

    try:
        if setup.controller == "act":
            report = _run_policy(client, setup, in_time)
        else:
            open_loop = setup.controller == "open-loop"
            report = client.pick_place(open_loop, on_phase=enter, watch=in_time)
    except CancelledError as error:
        report = Report(error.code, str(error), TIME_LIMIT, tuple(phases))
    client.time.sleep(REST_TIME)
    scenario = setup.scenario(load_config(setup.config_path), seed)
    episode = record(scenario, report, verdict(client), time.perf_counter() - began)
    return keep_track(setup, episode, lambda: json.loads(client.trigger("twin", "twin/track")))
