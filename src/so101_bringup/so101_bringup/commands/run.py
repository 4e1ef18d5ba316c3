"""`so101 run`."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from so101.terminal import note
from so101_bringup.commands.choice import DISCOVERY_TIME, chosen_bench, running_graph
from so101_bringup.commands.options import (
    CalibrationFile,
    CheckpointDir,
    ConfigFile,
    Fault,
    Follower,
    Json,
    Namespace,
    Network,
    Port,
    Profile,
    RigSeed,
    Seed,
    Sim,
    Step,
    UnitsName,
)
from so101_bringup.commands.output import Output
from so101_core.errors import BadInputError, Code, So101Error

if TYPE_CHECKING:
    from so101.bench import Bench
    from so101_act.loaded_policy import LoadedPolicy
    from so101_act.rollout.request import RolloutRequest


def run(
    model: Annotated[str, typer.Option(metavar="NAME", help="The kind of policy: act.")] = "act",
    checkpoint: CheckpointDir = None,
    step: Step = None,
    task: Annotated[
        str, typer.Option(metavar="TEXT", help="What is to be judged. ACT does not read it.")
    ] = "",
    port: Port = None,
    sim: Sim = False,
    seconds: Annotated[float, typer.Option(metavar="N", help="End after this long.")] = 40.0,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save run.json and run.png here.")
    ] = None,
    gentle: Annotated[
        bool, typer.Option("--gentle", help="Only small, slow motions, to test the path.")
    ] = False,
    no_ensemble: Annotated[
        bool, typer.Option("--no-ensemble", help="Play one chunk after another.")
    ] = False,
    precision: Annotated[str, typer.Option(metavar="NAME", help="auto, fp32 or int8.")] = "auto",
    units: UnitsName = None,
    fps: Annotated[
        int | None, typer.Option(metavar="N", help="Its rate, if it is not stored.")
    ] = None,
    camera_names: Annotated[
        str, typer.Option(metavar="PAIRS", help="Its names for ours, as in front=overhead.")
    ] = "",
    other_arm: Annotated[
        bool, typer.Option("--other-arm", help="Run it though its calibration is another.")
    ] = False,
    calibration: CalibrationFile = None,
    follower: Follower = False,
    profile: Profile = "measured",
    seed: Seed = 0,
    rig_seed: RigSeed = None,
    fault: Fault = None,
    namespace: Namespace = "",
    _network: Network = False,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Let a policy move the arm, until it is back at rest where it began.

    Without --checkpoint it is the policy that comes with so101, which picks on the twin, and on a
    real arm tests the path from policy to servo with small, slow motions. Try --gentle first with
    your own. Without --port or --sim, the running graph's act node does it.

    The cube onto the plate is judged afterwards, by the twin or a calibrated overhead camera, and a
    failure ends with status 1. Any other run is reported as unjudged.
    """
    if model.lower() != "act":
        raise BadInputError(f"There is no model {model!r}. Choose act.")
    from so101.jobs.policy_judging import run_in_graph
    from so101_act import shipped
    from so101_act.backends.registry import load_policy
    from so101_act.checkpoint import chosen_folder
    from so101_act.rollout.request import RolloutRequest, parse_camera_pairs
    from so101_data.units import parse_units

    in_graph = port is None and not sim
    # The act node may be on another computer, and have the checkpoint there.
    folder = checkpoint if in_graph and step is None else chosen_folder(checkpoint, step)
    terms = parse_units(units), fps, parse_camera_pairs(camera_names), other_arm, gentle
    request = RolloutRequest(folder, task, seconds, not no_ensemble, precision.lower(), *terms, out)
    output = Output(as_json)
    result: dict[str, Any] = {"model": "act", "task": task, "verdict": "unjudged"}
    result["cube_to_plate"] = False
    try:
        if in_graph:
            with running_graph(namespace, calibration, fault, config) as client:
                client.wait_until_ready(DISCOVERY_TIME)
                code, message = Code.SUCCESS, run_in_graph(client, request, result, note)
        else:
            loaded = load_policy(request)
            twin = fault, profile, seed, shipped.rig_for(folder, rig_seed)
            with chosen_bench(port, sim, config, calibration, *twin, follower=follower) as bench:
                code, message = Code.SUCCESS, _direct(bench, loaded, request, result)
    except So101Error as error:
        if not result.get("ticks"):
            raise
        code, message = error.code, str(error)
    output.say(message)
    output.say(
        "{ticks} ticks, {missed_ticks} missed. Medians: inference {median_inference_ms:.0f} ms, "
        "observation {median_observation_age_ms:.0f} ms old.".format(**result)
    )
    if (judge := result.get("judge")) and result["verdict"] == "unjudged" and code != Code.SUCCESS:
        where = f"{judge['error_mm']:.0f} mm from the plate's centre"
        output.say(f"The twin's judge: {'placed' if judge['placed'] else 'not placed'}, {where}.")
    output.conclude(result, code, message)


def _direct(
    bench: "Bench", loaded: "LoadedPolicy", request: "RolloutRequest", result: dict[str, Any]
) -> str:
    from so101.jobs.policy import bench_ports
    from so101.jobs.policy_judging import bench_judge
    from so101_act.rollout.judging import beyond_judging, tasks_of
    from so101_act.rollout.runner import Runner

    with ExitStack() as afterwards, bench.driving() as (driver, job):
        ports = bench_ports(bench, driver, job)
        runner = Runner(loaded, request, ports, note)
        afterwards.callback(runner.save)
        tasks = tasks_of(request, loaded)
        judge = bench_judge(bench, driver, job, tasks)
        try:
            ending = runner.run()
        except BadInputError as refusal:
            raise BadInputError(f"{refusal} The arm holds; 'so101 park' lets go.") from None
        finally:
            result |= runner.trace.figures() | ({} if runner.gentle else bench.judged())
        excused = beyond_judging(tasks, runner.gentle)
        judged = excused or judge(runner.trace)
        result |= {"verdict": judged.verdict, "cube_to_plate": excused is None}
        return judged.conclude(ending)


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 run --model act --sim")(run)
