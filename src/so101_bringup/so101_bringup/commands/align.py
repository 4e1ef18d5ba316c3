"""`so101 align`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import typer

from so101.jobs.readiness import Needs
from so101.setup.choices import Choices
from so101.target import Target
from so101.terminal import note
from so101_bringup.commands.options import (
    Json,
)
from so101_bringup.commands.output import Output
from so101_bringup.commands.setup import guide
from so101_bringup.commands.target import opened, with_target
from so101_core.joints import ARM_JOINTS

if TYPE_CHECKING:
    from so101_core.alignment import Alignment


@with_target()
def align(
    target: Target,
    as_json: Json = False,
) -> None:
    """Fit the joints' zeros, the base, both cameras and the corner tags, by looking at the tags.

    This is kinematic and hand-eye calibration.

    Clear the table but for the cube, which lies best near the middle. The arm tours it for about a
    minute, and ends at home. Every later start of this arm uses the result. Without --port or
    --sim, the running graph lends its arm.

    On a table without corner tags, it measures the cameras again as 'so101 setup' did.
    """
    from so101.jobs.align import align_arm
    from so101_core.alignment import alignment_path
    from so101_core.config import load_config

    output = Output(as_json)
    if target.config and not target.is_graph:
        config = load_config(target.config)
        devices = tuple(
            filter(None, (config.cameras.named(n).device for n in config.cameras.names))
        )
        if not config.table.corner_tags:
            roles = tuple(sorted(config.cameras.roles))
            guide(target, Choices(None, None, devices, roles, again=True, trial=False), output)
    with opened(target, needs=Needs(["wrist", "fixed"])) as session:
        fits, config = session.expectation.fits, session.config
        assert fits is not None
        outcome = align_arm(session, fits, lambda step: note(f"  {step}"))
    result, found = outcome.summary() | session.timing(), outcome.alignment
    output.say(
        f"On {outcome.poses_left_out} poses left out of the fit, the arm missed the tags by "
        f"{outcome.error_before * 1e3:.1f} mm before, and {outcome.error_after * 1e3:.1f} mm after."
    )
    if found is None:
        output.say(f"Refused, and nothing was changed: {outcome.refusal}")
        output.finish(result | {"file": None}, ok=False)
    else:
        path = alignment_path(fits, found.calibration)
        output.table(("fitted", "value"), _rows(found, config.table.tag_ids))
        output.say(f"Saved in {path}. The arm is home, and holds.")
        output.finish(result | {"file": str(path)})


def _rows(found: "Alignment", tag_ids: Sequence[int]) -> list[tuple[str, str]]:
    import numpy as np

    def numbers(values: "np.typing.ArrayLike", unit: str) -> str:
        scaled = np.multiply(values, 1e3) if unit[0] == "m" else np.degrees(values)
        return f"{', '.join(f'{value:.1f}' for value in np.ravel(scaled))} {unit}"

    delay = "not measured" if found.stamp_delay is None else numbers(found.stamp_delay, "ms")
    return [
        *(
            (f"{name}'s zero", numbers(z, "deg"))
            for name, z in zip(ARM_JOINTS, found.zeros, strict=True)
        ),
        ("sag of lift, elbow, flex", numbers(found.sag[1:4], "deg per N*m")),
        ("base", f"{numbers(found.base_shift, 'mm')}; {numbers(found.base_tilt, 'deg')}"),
        (
            "wrist camera",
            f"{numbers(found.camera_shift, 'mm')}; {numbers(found.camera_turn, 'deg')}",
        ),
        ("its picture's turn", f"{90 * found.picture_turns} deg"),
        ("its stamps' delay", delay),
        ("mirrored pictures", ", ".join(found.mirrored) or "none"),
        *(
            (f"corner tag {tag}", f"{numbers((x, y), 'mm')}; {numbers(turn, 'deg')}")
            for tag, (x, y, turn) in zip(tag_ids, found.corner_tags or (), strict=False)
        ),
    ]


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 align --port /dev/ttyACM0 --config mine.yaml")(align)
