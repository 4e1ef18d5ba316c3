"""`so101 run`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from so101.target import Target
from so101.terminal import note
from so101_bringup.commands.options import (
    CameraNames,
    CheckpointDir,
    Json,
    Step,
    UnitsName,
)
from so101_bringup.commands.output import Output
from so101_bringup.commands.target import opened, require_two_ports, with_target
from so101_core.errors import BadInputError, Code, So101Error

if TYPE_CHECKING:
    from so101_act.rollout.request import RolloutRequest


@with_target()
def run(
    target: Target,
    model: Annotated[
        str, typer.Option(metavar="NAME", help="Its kind, such as act. The checkpoint tells.")
    ] = "",
    checkpoint: CheckpointDir = None,
    controller: Annotated[
        str,
        typer.Option(metavar="MODULE:CLASS", help="A policy of your own, instead of a checkpoint."),
    ] = "",
    step: Step = None,
    task: Annotated[
        str,
        typer.Option(metavar="TEXT", help="For a policy that reads it, and for the verdict."),
    ] = "",
    seconds: Annotated[float, typer.Option(metavar="N", help="End after this long.")] = 40.0,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save the log, its plot and videos here.")
    ] = None,
    dataset: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Add the run to this dataset as an episode.")
    ] = None,
    leader: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            readable=False,
            help="Take over with this arm; --dataset gets the correction.",
        ),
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
    camera_names: CameraNames = "",
    other_arm: Annotated[
        bool, typer.Option("--other-arm", help="Run it though its calibration is another.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Let a policy move the arm, until it is back at rest where it began.

    Without --checkpoint it is the policy that comes with so101, which picks on the twin, and on a
    real arm tests the path from policy to servo with small, slow motions. Try --gentle first with
    your own. Without --port or --sim, the running graph's act node does it, and a
    --controller runs in this process on the graph's arm.

    The cube onto the plate is judged afterwards, by the twin or a calibrated fixed camera, and a
    failure ends with status 1. Any other run is reported as unjudged.
    """
    from so101_act import shipped
    from so101_act.checkpoint import CONFIG, chosen_folder, kind_of
    from so101_act.rollout.request import RolloutRequest, parse_camera_pairs
    from so101_data.units import parse_units

    # The act node may be on another computer, and have the checkpoint there.
    folder = checkpoint if target.is_graph and step is None else chosen_folder(checkpoint, step)
    here = folder is not None and (folder / CONFIG).is_file()
    kind = kind_of(folder) if here or folder is None else model.lower()
    if model.lower() not in ("", kind):
        raise BadInputError(f"The policy's kind is {kind}, not {model!r}.", "Leave --model out.")
    request = RolloutRequest(
        checkpoint=folder,
        controller=controller,
        task=task,
        seconds=seconds,
        ensemble=not no_ensemble,
        precision=precision.lower(),
        units=parse_units(units),
        fps=fps,
        cameras=parse_camera_pairs(camera_names),
        other_arm=other_arm,
        gentle=gentle,
        out=out,
        dataset=dataset,
    )
    if target.sim and not controller:
        target = replace(target, rig_seed=shipped.rig_for(folder, target.rig_seed))
    output = Output(as_json)
    if leader is not None:
        _attended(target, leader, request, output)
        return
    result: dict[str, Any] = {"model": controller or kind, "task": task, "verdict": "unjudged"}
    result["cube_to_plate"] = False
    try:
        with opened(target) as session:
            code, message = Code.SUCCESS, session.run_policy(request, result, note)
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


def _attended(target: Target, leader: Path, request: "RolloutRequest", output: Output) -> None:
    from so101 import terminal
    from so101.jobs.intervention import run_attended
    from so101.jobs.teleoperation import leader_of

    if request.dataset is None or request.out is not None or request.gentle or target.sim:
        raise BadInputError(
            "--leader records corrections on a real arm.",
            "Give --dataset DIR, and leave out --out, --gentle and --sim.",
        )
    require_two_ports(target, leader)
    if terminal.terminal_operator() is None:
        raise BadInputError("There is no terminal to press keys at.", "Leave out --leader.")
    with (
        opened(target) as session,
        leader_of(session, leader, None) as arm,
        terminal.keys() as keys,
    ):
        kept = run_attended(session, arm, request, keys, note)
    output.say(f"The arm holds. {request.dataset} has {kept} more corrections.")
    output.finish({"corrections": kept})


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 run --model act --sim")(run)
