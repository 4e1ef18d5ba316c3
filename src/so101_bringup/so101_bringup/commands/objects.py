"""`so101 objects`."""

import itertools
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from so101.jobs.readiness import Needs
from so101.target import Target
from so101_bringup.commands.options import Json
from so101_bringup.commands.output import Output
from so101_bringup.commands.target import opened, with_target
from so101_core.errors import BadInputError

if TYPE_CHECKING:
    from so101_core.ports import Image

Rows = list[dict[str, Any]]


@with_target(scene=True)
def objects(
    target: Target,
    image: Annotated[
        Path | None, typer.Argument(metavar="[IMAGE]", help="A photograph, instead of the camera.")
    ] = None,
    find: Annotated[
        str | None, typer.Option(metavar="TEXT", help="List only what fits this, best first.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="For the picture. [default: runs/objects.png; none for an IMAGE]"
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """List what is on the table, and save a picture with each thing marked.

    Nothing moves, unless the wrist camera is the only one: the arm then looks over the table.

    Without IMAGE, --port or --sim, it looks through the running graph's fixed camera.
    """
    from so101_perception.capture.image_files import write_picture
    from so101_perception.scene.overlay import draw_boxes

    if out is not None and out.exists():
        raise BadInputError(f"{out} exists.", "Name a new file.")
    if image is not None and not target.is_graph:
        raise BadInputError("A photograph needs no arm.", "Leave out --port and --sim.")
    rows, picture = (
        _by_camera(target, find) if image is None else _in_photograph(image, target, find)
    )
    if out is None and image is None:
        names = (Path("runs", f"objects{f'-{n}' * (n > 1)}.png") for n in itertools.count(1))
        (out := next(name for name in names if not name.exists())).parent.mkdir(exist_ok=True)
    if out is not None:
        draw_boxes(picture, ((row["label"], row["box"]) for row in rows))
        write_picture(out, picture)
    output = Output(as_json)
    if rows:
        cells = (
            [v if isinstance(v, str) else " ".join(map(str, v)) for v in row.values()]
            for row in rows
        )
        output.table(tuple(rows[0]), cells)
    else:
        output.say("Nothing is on the table." if find is None else "Nothing fits those words.")
    if out is not None:
        output.say(f"Picture: {out}")
    output.finish({"objects": rows, "picture": out and str(out)})


def _by_camera(target: Target, find: str | None) -> tuple[Rows, "Image"]:
    from so101.jobs import objects as job

    with opened(target, needs=Needs(["fixed"])) as session:
        listing = job.objects(session, find)
    rows = [
        {
            "label": each.label,
            "box": each.box,
            "position": [round(value, 3) for value in each.position],
            "size": [round(value, 3) for value in each.size],
        }
        for each in listing.objects
    ]
    return rows, listing.picture


def _in_photograph(path: Path, target: Target, find: str | None) -> tuple[Rows, "Image"]:
    from so101_core.config import load_config
    from so101_perception.capture.image_files import read_picture
    from so101_perception.things.namer import namer_for
    from so101_perception.things.photograph import matching, things_in
    from so101_perception.things.words import describe

    wanted = None if find is None else describe(find, to_pick=False)
    if wanted is not None and wanted.near is not None:
        raise BadInputError("A photograph has no x and y in metres.", "Name the thing in words.")
    namer, picture = namer_for(load_config(target.config)), read_picture(path, upright=True)
    things = things_in(picture)
    things = things if wanted is None else matching(wanted, things, namer)
    return [{"label": thing.label, "box": thing.box} for thing in things], picture


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 objects --sim --scene objects --seed 3")(objects)
