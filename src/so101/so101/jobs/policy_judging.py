"""Who judges a run of a policy: on a twin its judge, and elsewhere the overhead camera.

The twin is asked from here, once the run has ended, so that its truth reaches no controller.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from so101.bench import Bench
from so101.jobs.pick import overview_of
from so101_act.rollout.judging import CameraJudge, Judgement, judgement
from so101_act.rollout.request import RolloutRequest
from so101_act.rollout.trace import Trace
from so101_core.errors import CollisionError, MisplacedError, ServoFaultError
from so101_core.ports import Clock, Scene
from so101_hardware.driver.driver import Driver
from so101_perception.scene.survey import survey

if TYPE_CHECKING:
    from so101.ros.client import ClientNode


def twin_judgement(verdict: Mapping[str, Any]) -> Judgement:
    """From the fields of the twin's Verdict, by the evaluation's success at 40 mm."""
    from so101_sim.judge import SUCCESS_MM

    witness = "The twin's judge"
    if verdict["violation"] == "collision":
        text = f"{witness} saw the arm hit something with {verdict['peak_force_n']:.0f} N."
        return Judgement("failure", text, CollisionError)
    if verdict["violation"]:
        return Judgement("failure", f"{witness} saw a servo's protection trip.", ServoFaultError)
    judged = judgement(witness, verdict["error_mm"] / 1e3, SUCCESS_MM / 1e3, verdict["lifted"])
    if judged.verdict == "success" and not verdict["placed"]:
        text = f"{judged.sentence} But it did not lie there, flat and free of the arm, in time."
        return Judgement("failure", text, MisplacedError)
    return judged


def bench_judge(
    bench: Bench, driver: Driver, clock: Clock, tasks: Sequence[str]
) -> Callable[[Trace], Judgement]:
    """Call before the run, and what it returns after."""

    def look() -> Scene:
        with bench.camera("overhead") as camera:  # only now, since the policy may open it too
            return survey(overview_of(driver, clock, bench.config, camera), clock, need_plate=True)

    if (attendant := bench.attendant) is None:
        return CameraJudge(look, bench.config.pick.tolerance, tasks).judge
    return lambda _trace: twin_judgement(asdict(attendant.twin.verdict()))


def run_in_graph(
    client: "ClientNode",
    request: RolloutRequest,
    figures: dict[str, Any],
    say: Callable[[str], None],
    watch: Callable[[], object] = lambda: None,
) -> str:
    """As ClientNode.run_policy. Unless the camera finds a failure, a twin has the last word."""
    on_twin = client.count_services(client.resolve_service_name("twin/verdict"))
    if on_twin:
        client.trigger("twin", "twin/begin")
    sentence = client.run_policy(request, figures, say, watch)
    if not (on_twin and figures["cube_to_plate"]):
        return sentence
    judged = twin_judgement(json.loads(client.trigger("twin", "twin/verdict")))
    figures["verdict"] = judged.verdict
    return judged.conclude("The policy has ended, and the arm holds.")
