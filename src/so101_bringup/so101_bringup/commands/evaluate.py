"""`so101 eval`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from so101.target import LARGEST_SEED
from so101.terminal import note
from so101_bringup.commands.options import (
    ArmFile,
    CheckpointDir,
    ConfigFile,
    Control,
    Detector,
    Json,
    Planner,
    Profile,
    RigSeed,
    Scene,
    Step,
)
from so101_bringup.commands.output import Output, progress
from so101_core.results import Results, job_identity
from so101_sim.faults.disturbance_names import DISTURBANCE_KINDS, parse_disturbance

_MOST_EPISODES = 100_000  # days of work on a laptop; more is taken for a mistake
_MOST_VIDEOS = 500  # as many as the report has rows


def evaluate(
    controller: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="scripted, open-loop (no wrist camera), act, or your policy as MODULE:CLASS.",
        ),
    ] = "scripted",
    profile: Profile = "measured",
    episodes: Annotated[int, typer.Option(min=1, max=_MOST_EPISODES, metavar="N")] = 20,
    seed: Annotated[
        int,
        typer.Option(
            min=0,
            max=LARGEST_SEED - _MOST_EPISODES,
            metavar="N",
            help="The first episode's seed; the others follow it.",
        ),
    ] = 0,
    rig_seed: RigSeed = None,
    per_rig: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=_MOST_EPISODES,
            metavar="N",
            help="Episodes on each rig. Without it, the rig changes with each tenth seed.",
        ),
    ] = None,
    checkpoint: CheckpointDir = None,
    step: Step = None,
    via: Annotated[
        str, typer.Option(metavar="WIRING", help="direct, or ros: a new graph for each episode.")
    ] = "direct",
    jobs: Annotated[int, typer.Option(min=1, max=64, metavar="N", help="Episodes at once.")] = 1,
    scene: Scene = "cube",
    things: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Your STL or OBJ files as the scene's objects."),
    ] = None,
    align: Annotated[
        bool | None,
        typer.Option(
            "--align/--no-align",
            help="Whether to run 'so101 align' on each rig first. All but open-loop do.",
        ),
    ] = None,
    disturb: Annotated[
        str | None, typer.Option(metavar="NAME", help="What befalls each episode; see below.")
    ] = None,
    day_later: Annotated[
        bool,
        typer.Option("--day-later", help="Shift each rig's zeros and overhead camera overnight."),
    ] = False,
    mjcf: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Make this model's bodies the arm.")
    ] = None,
    arm: ArmFile = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save results.json, map.png and report.html here."),
    ] = None,
    videos: Annotated[
        int,
        typer.Option(
            min=0,
            max=_MOST_VIDEOS,
            metavar="N",
            help="Film at most this many failures for the report, worst first.",
        ),
    ] = 10,
    control: Control = "so101",
    detector: Detector = "so101",
    planner: Planner = "so101",
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Score a controller on the twin. If it is interrupted, the same command resumes."""
    from so101_act import shipped
    from so101_act.checkpoint import chosen_folder
    from so101_eval import batch, summary
    from so101_eval.episode import Setup
    from so101_ros.parts import Parts
    from so101_sim.world.tabletop import parse_scene

    output = Output(as_json)
    parts, policy = Parts(control, detector, planner), chosen_folder(checkpoint, step)
    if controller.lower() == "act":
        policy, rig_seed = policy or shipped.FOLDER, shipped.rig_for(policy, rig_seed)
    setup = Setup(
        profile.lower(),
        controller if ":" in controller else controller.lower(),
        via.lower(),
        rig_seed,
        config_path=config,
        parts=parts,
        disturb=None if disturb is None else parse_disturbance(disturb),
        day_later=day_later,
        align=controller.lower() != "open-loop" if align is None else align,
        mjcf=mjcf,
        arm=arm,
        checkpoint=policy,
        scene="objects" if things and scene == "cube" else parse_scene(scene),
        things=things,
    )
    setup.check()
    if setup.via == "ros":
        from so101_bringup.graph.episode import run_episode
    else:
        from so101_eval.play import run_episode
    seeds = batch.rigs_of(range(seed, seed + episodes), rig_seed, per_rig)
    files = "results.json", "map.png", "report.html", "failure-*.mp4"
    results = Results(files, job_identity("eval", batch.request_of(setup, seeds)))
    with results.writing(out), batch.journal(setup, seeds, out) as journal:
        if out is not None:
            setup = replace(setup, tracks=journal.folder)
        if journal.done:
            note(f"Resuming after {len(journal.done)} episodes.")
        with progress("episodes", episodes, len(journal.done)) as advance:
            left = {seed: rig for seed, rig in seeds.items() if seed not in journal.done}
            for episode in batch.run(setup, left, jobs, run_episode):
                journal.add(episode)
                advance()
        result = summary.results(setup, [journal.done[s] for s in seeds])
        result |= {"per_rig": per_rig, "job": results.job}
        if out is not None:
            _save(result, setup, out, videos)
    output.say(f"{summary.title(result)}.\n")
    output.table(summary.COLUMNS, summary.rows(result["summary"]))
    for heading, counts in summary.breakdowns(result["summary"]):
        output.say("")
        output.table((heading, "successes"), counts)
    if classes := result["summary"].get("failure_class"):
        output.say("")
        output.table(("failure class named", "episodes"), classes["named"].items())
    if failures := [e for e in result["episodes"] if e["failure"]]:
        output.say("")
        output.table(
            ("seed", "rig", "failure", "cube (m)", "target (m)"), map(_failure_row, failures)
        )
    output.say(f"\nReport: {out / 'report.html'}" if out else "\nAdd --out DIR for a report.")
    output.finish(result)


def _failure_row(episode: dict[str, Any]) -> tuple[object, ...]:
    spots = ("{:.2f}, {:.2f}".format(*episode[key]) for key in ("cube_start_m", "target_m"))
    return (episode["seed"], episode["rig_seed"], episode["failure"], *spots)


def _save(result: dict[str, Any], setup: Any, out: Path, videos: int) -> None:
    from so101_eval.saving import save, worth_filming

    filmed = worth_filming(result, setup.tracks, videos)
    with progress("videos", len(filmed)) as advance:
        save(result, setup, out, setup.tracks, filmed, advance)


def register(app: typer.Typer) -> None:
    example = (
        "Example: so101 eval --profile homemade --episodes 30 --per-rig 3 --jobs 2 --out runs/a"
    )
    kinds = "\n".join(f"  {name:<19}{kind.meaning}" for name, kind in DISTURBANCE_KINDS.items())
    app.command("eval", epilog=f"\b\nDisturbances:\n{kinds}\n\n{example}")(evaluate)
