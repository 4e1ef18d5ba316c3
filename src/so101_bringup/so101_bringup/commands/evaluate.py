"""`so101 eval`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from so101.target import LARGEST_SEED, Target
from so101.terminal import note
from so101_bringup.commands.options import (
    ArmFile,
    CameraNames,
    ConfigFile,
    Control,
    Detector,
    Json,
    Planner,
    Profile,
    RigSeed,
    Roles,
    Scene,
    Step,
    UnitsName,
    parse_roles,
)
from so101_bringup.commands.output import Output, progress
from so101_core.errors import BadInputError
from so101_core.results import Results, job_identity
from so101_sim.faults.disturbance_names import DISTURBANCE_KINDS, parse_disturbance

if TYPE_CHECKING:
    from so101_eval.episode import Setup

_MOST_EPISODES = 100_000  # days of work on a laptop; more is taken for a mistake
_MOST_VIDEOS = 500  # as many as the report has rows


def evaluate(
    controller: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="scripted, open-loop (no wrist camera), act, or your policy as MODULE:CLASS. By "
            "default scripted, or the --checkpoint.",
        ),
    ] = "",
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
    checkpoint: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="DIR", help="A run, a checkpoint or a Hub name. Repeat it to compare."
        ),
    ] = None,
    step: Step = None,
    task: Annotated[str, typer.Option(metavar="TEXT", help="What a policy is to do.")] = "",
    units: UnitsName = None,
    camera_names: CameraNames = "",
    port: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Try policies on this arm, not on the twin.")
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(metavar="N", help="For each trial on an arm; by default 40.")
    ] = None,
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
    corner_tags: Annotated[
        bool,
        typer.Option(
            "--corner-tags/--no-corner-tags", help="Without them, each rig gets 'so101 setup'."
        ),
    ] = True,
    cameras: Roles = None,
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
    """Score a controller on the twin, or policies on an arm. The same command resumes.

    With --port, the scripted pick lays the cube out and the fixed camera judges. For any other
    task, you are asked to do both.
    """
    from so101_act import shipped
    from so101_act.checkpoint import chosen_folder
    from so101_act.rollout.request import RolloutRequest, parse_camera_pairs
    from so101_bringup.commands import comparing
    from so101_data.units import parse_units
    from so101_eval import batch
    from so101_eval.episode import Setup
    from so101_ros.parts import Parts
    from so101_sim.world.tabletop import parse_scene

    output, parts = Output(as_json), Parts(control, detector, planner)
    folders = [chosen_folder(each, step) for each in checkpoint or ()] or [
        chosen_folder(None, step)
    ]
    controller = controller or ("act" if checkpoint else "scripted")
    if controller.lower() == "act" and port is None:
        folders[0], rig_seed = folders[0] or shipped.FOLDER, shipped.rig_for(folders[0], rig_seed)
    pairs, roles = parse_camera_pairs(camera_names), parse_roles(cameras)
    if not corner_tags or (roles is not None and len(roles) < 2):
        config = _bare(config, roles, port)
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
        checkpoint=folders[0],
        policy=RolloutRequest(task=task, units=parse_units(units), cameras=pairs),
        scene="objects" if things and scene == "cube" else parse_scene(scene),
        things=things,
    )
    setups = {_name(setup, n, folders): replace(setup, checkpoint=f) for n, f in enumerate(folders)}
    if port is not None:
        _require_real(setup, (per_rig, jobs, align) == (None, 1, None), out)
        assert out is not None
        longest = RolloutRequest.seconds if seconds is None else seconds
        policies = {name: replace(each.rollout, seconds=longest) for name, each in setups.items()}
        target = Target(port=port, config=config)
        output.finish(comparing.on_arm(target, policies, episodes, seed, out, output))
    if seconds is not None:
        raise BadInputError("The twin gives every policy 30 s.", "Leave --seconds out.")
    for each in setups.values():
        each.check()
    seeds = batch.rigs_of(range(seed, seed + episodes), rig_seed, per_rig)
    score = partial(_on_twin, seeds=seeds, per_rig=per_rig, jobs=jobs, videos=videos, output=output)
    if len(setups) == 1:
        output.finish(score(setup, out), stored=True)
    job = job_identity("compare", [batch.request_of(each, seeds) for each in setups.values()])
    with Results(("results.json", "report.html"), job).writing(out):
        results = {
            name: score(each, out and out / f"policy-{place}")
            for place, (name, each) in enumerate(setups.items(), 1)
        }
        result = comparing.on_twin(results, job, out, output)
    output.finish(result, stored=True)


def _bare(config: Path | None, roles: tuple[str, ...] | None, port: Path | None) -> Path:
    """A copy of the configuration for a table without corner tags. One camera alone needs none."""
    from so101.setup.rehearsal import bare_config
    from so101_bringup.graph.options import kept_copy
    from so101_core.config import load_config

    if port is not None:
        raise BadInputError(
            "An arm has the cameras and tags of its configuration.",
            "Leave out --cameras and --no-corner-tags.",
        )
    if not (bare := bare_config(load_config(config), roles)).cameras.names:
        raise BadInputError("A pick needs a camera.", "Give --cameras wrist, or fixed.")
    return kept_copy(bare)


def _name(setup: "Setup", place: int, folders: list[Path | None]) -> str:
    """Numbered, since two labels may be alike."""
    from so101_eval.summary import label_of

    folder = folders[place]
    return f"{place + 1}. {setup.controller if folder is None else label_of(folder)}"


def _require_real(setup: "Setup", plain: bool, out: Path | None) -> None:
    if not setup.checkpoint and not setup.user_class:
        raise BadInputError(
            "--port tries a policy.", "Add --checkpoint DIR, or --controller MODULE:CLASS."
        )
    own = ("controller", "checkpoint", "policy", "config_path", "align")
    if not plain or setup != type(setup)(**{name: getattr(setup, name) for name in own}):
        raise BadInputError("An arm has no profile, rig, scene or wiring.", "Leave those out.")
    if out is None:
        raise BadInputError("Trials on an arm are always kept.", "Add --out DIR.")


def _on_twin(
    setup: "Setup",
    out: Path | None,
    seeds: dict[int, int],
    per_rig: int | None,
    jobs: int,
    videos: int,
    output: Output,
) -> dict[str, Any]:
    from so101_eval import batch, summary

    if setup.via == "ros":
        from so101_bringup.graph.episode import run_episode
    else:
        from so101_eval.play import run_episode
    files = "results.json", "map.png", "report.html", "failure-*.mp4"
    results = Results(files, job_identity("eval", batch.request_of(setup, seeds)))
    with results.writing(out), batch.journal(setup, seeds, out) as journal:
        if out is not None:
            setup = replace(setup, tracks=journal.folder)
        if journal.done:
            note(f"Resuming after {len(journal.done)} episodes.")
        with progress("episodes", len(seeds), len(journal.done)) as advance:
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
    return result


def _failure_row(episode: dict[str, Any]) -> tuple[object, ...]:
    spots = ("{:.2f}, {:.2f}".format(*episode[key]) for key in ("cube_start_m", "target_m"))
    return (episode["seed"], episode["rig_seed"], episode["failure"], *spots)


def _save(result: dict[str, Any], setup: "Setup", out: Path, videos: int) -> None:
    from so101_eval.saving import save, worth_filming

    assert setup.tracks is not None
    filmed = worth_filming(result, setup.tracks, videos)
    with progress("videos", len(filmed)) as advance:
        save(result, setup, out, setup.tracks, filmed, advance)


def register(app: typer.Typer) -> None:
    example = (
        "Example: so101 eval --profile homemade --episodes 30 --per-rig 3 --jobs 2 --out runs/a"
    )
    kinds = "\n".join(f"  {name:<19}{kind.meaning}" for name, kind in DISTURBANCE_KINDS.items())
    app.command("eval", epilog=f"\b\nDisturbances:\n{kinds}\n\n{example}")(evaluate)
