"""A RolloutRequest as a RunPolicy goal, and a run's figures as its result; and both back."""

from pathlib import Path
from typing import Any

from so101_act.rollout.request import RolloutRequest, parse_camera_pairs
from so101_act.rollout.trace import Trace
from so101_core.errors import BadInputError
from so101_core.files import path_from_afar
from so101_core.hub import is_hub_name
from so101_data.units import parse_units
from so101_interfaces.action import RunPolicy

_AS_THEY_ARE = ("task", "seconds", "ensemble", "other_arm", "gentle")


def goal_msg(request: RolloutRequest) -> Any:
    """A goal cannot name a class, since whoever can reach the node could then run code there."""
    if request.controller:
        raise BadInputError(
            "The act node runs only checkpoints.",
            "Run a class with 'so101 run --controller FILE.py:CLASS'.",
        )

    def absolute(path: Path | None) -> str:
        return "" if path is None else str(path.absolute())

    checkpoint = request.checkpoint

    return RunPolicy.Goal(
        checkpoint=str(checkpoint)
        if checkpoint and is_hub_name(checkpoint)
        else absolute(checkpoint),
        precision=request.precision,
        units=request.units or "",
        fps=request.fps or 0,
        cameras=",".join(map("=".join, request.cameras.items())),
        out=absolute(request.out),
        dataset=absolute(request.dataset),
        **{name: getattr(request, name) for name in _AS_THEY_ARE},
    )


def request_from(goal: Any) -> RolloutRequest:
    checkpoint = Path(goal.checkpoint) if goal.checkpoint else None
    if checkpoint is not None and not is_hub_name(checkpoint):
        checkpoint = path_from_afar(goal.checkpoint)
    return RolloutRequest(
        checkpoint=checkpoint,
        dataset=path_from_afar(goal.dataset) if goal.dataset else None,
        precision=goal.precision.lower(),
        units=parse_units(goal.units),
        fps=goal.fps or None,
        cameras=parse_camera_pairs(goal.cameras),
        out=path_from_afar(goal.out) if goal.out else None,
        **{name: getattr(goal, name) for name in _AS_THEY_ARE},
    )


def fill_result(result: Any, trace: Trace) -> None:
    for name, value in trace.summary().items():
        setattr(result, name, value)
    limited = trace.limits.seconds()
    result.limits, result.limited_s = list(limited), list(limited.values())


def figures_from(result: Any) -> dict[str, Any]:
    """The same as `Trace.figures`, with `verdict` and `cube_to_plate`."""
    # Rounding undoes the message's float32.
    figures = {name: round(getattr(result, name), 2) for name in Trace().summary()}
    return figures | {
        "limited_s": dict(zip(result.limits, result.limited_s, strict=True)),
        "verdict": result.verdict,
        "cube_to_plate": result.cube_to_plate,
    }
