"""`so101 tags`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from so101_bringup.commands.options import ConfigFile, Json
from so101_bringup.commands.output import Output
from so101_core.errors import BadInputError
from so101_core.results import unused_name
from so101_core.setups import found_config


def print_sheets(
    sheets: Annotated[
        list[str] | None,
        typer.Argument(metavar="SHEET...", help="cube, corners, plate or board. By default all."),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the PDF files.")] = Path("tags"),
    paper: Annotated[str, typer.Option(metavar="NAME", help="a4 or letter.")] = "a4",
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Write true-to-scale PDFs of the cube, the corner tags, the plate and the board."""
    from so101_core.config import load_config
    from so101_perception.printing.page import PAPERS, is_our_pdf, write_pdf
    from so101_perception.printing.sheets import SHEETS

    output, settings, paper = (
        Output(as_json),
        load_config(config or found_config()),
        _one_of("paper", paper, PAPERS),
    )
    files = {_one_of("sheet", name, SHEETS): "" for name in sheets or SHEETS}
    for path in (out / f"{name}.pdf" for name in files):
        if path.exists() and not is_our_pdf(path):
            raise BadInputError(f"{path} is not a sheet of ours. Move it, or name another --out.")
    out.mkdir(parents=True, exist_ok=True)
    for name in files:
        write_pdf(path := out / f"{name}.pdf", SHEETS[name](settings, paper))
        files[name] = str(path)
        output.say(f"Wrote {path}")
    output.say(f"Print on {paper.title()} at 100 %, then measure both rulers on each page.")
    output.finish({"paper": paper, "files": files})


def detect(
    image: Annotated[
        Path, typer.Argument(metavar="IMAGE", help="A picture of up to 50 million pixels.")
    ],
    family: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="tag36h11 or tagStandard41h12. By default tags.family."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the picture with the tags drawn in.")
    ] = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Find the AprilTags in a picture, even if it is mirrored.

    Corners run bottom left, bottom right, top right, top left. As in apriltag_ros, the picture's
    top left corner is (0, 0), and its first pixel's centre (0.5, 0.5).
    """
    import numpy as np

    from so101_core.config import FAMILIES, load_config
    from so101_core.ports import PIXEL_CENTRE, TagFrame
    from so101_perception.capture.image_files import read_picture, write_picture
    from so101_perception.capture.look import tags_either_way
    from so101_perception.scene.overlay import draw_tags

    output, settings = Output(as_json), load_config(config)
    family = _one_of("tag family", family or settings.tags.family, FAMILIES)
    rgb = read_picture(image, upright=True)
    if out is not None and out.exists() and out.samefile(image):
        raise BadInputError(f"{out} is the picture itself. Name another file with --out.")
    if out is not None and out.exists():
        raise BadInputError(f"{out} exists. Move it, or give --out {unused_name(out)}.")
    tags, mirrored = tags_either_way(rgb, family)
    if out is not None:
        draw_tags(rgb, TagFrame(0.0, tags, np.eye(3)))
        write_picture(out, rgb)
    detections = [
        {
            "id": tag.id,
            "corners": (tag.corners + PIXEL_CENTRE).round(3).tolist(),
            "hamming": tag.hamming,
            "decision_margin": round(tag.margin, 1),
        }
        for tag in tags
    ]
    rows = []
    for tag in tags:
        x, y = tag.corners.mean(axis=0) + PIXEL_CENTRE
        side = np.linalg.norm(tag.corners - np.roll(tag.corners, 1, axis=0), axis=1).max()
        rows.append((tag.id, f"{x:.1f}, {y:.1f}", f"{side:.0f}", tag.hamming))
    if rows:
        output.table(("id", "centre (px)", "side (px)", "bits corrected"), rows)
    hint = "" if tags else " A tag needs about 20 pixels and its whole border. Or try --family."
    output.say(f"Found {len(tags)} of {family}.{hint}")
    if mirrored:
        output.say(
            "The picture is mirrored: its tags decode only when it is flipped. The positions are "
            "in the picture as given."
        )
    size = {"width": rgb.shape[1], "height": rgb.shape[0]}
    found = {"family": family, "mirrored": mirrored, "detections": detections}
    output.finish({"image": str(image), **size, **found})


def _one_of(kind: str, given: str, names: Iterable[str]) -> str:
    known = {name.lower(): name for name in names}
    if given.lower() not in known:
        raise BadInputError(f"There is no {kind} {given!r}. Allowed: {', '.join(known.values())}.")
    return known[given.lower()]


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Print tags, and find them.", epilog="Example: so101 tags print")
    group.command("print", epilog="Example: so101 tags print cube corners --paper letter")(
        print_sheets
    )
    group.command(epilog="Example: so101 tags detect photo.jpg --out found.png")(detect)
    app.add_typer(group, name="tags")
