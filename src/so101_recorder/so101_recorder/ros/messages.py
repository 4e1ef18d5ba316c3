"""A recording's plan and tally as ROS messages, and back."""

from collections import Counter
from dataclasses import fields
from typing import Any

from so101_core.files import path_from_afar
from so101_interfaces.action import RecordEpisodes
from so101_interfaces.msg import RecordingTally
from so101_recorder.plan import RecordingFormat, RecordingPlan, Tally, parse_cameras

_IN_THE_GOAL = RecordEpisodes.Goal.get_fields_and_field_types()
_SETTINGS = tuple(field.name for field in fields(RecordingPlan) if field.name in _IN_THE_GOAL)
_COUNTS = tuple(field.name for field in fields(Tally) if field.name != "failures")


def goal_msg(plan: RecordingPlan) -> Any:
    wanted, settings = plan.format, {name: getattr(plan, name) for name in _SETTINGS}
    return RecordEpisodes.Goal(
        folder=str(wanted.folder.absolute()),
        task=wanted.task,
        cameras="" if wanted.cameras is None else ",".join(wanted.cameras) or "none",
        width=wanted.size[0],
        height=wanted.size[1],
        fps=wanted.fps,
        **settings | {"patience": float(plan.patience)},
    )


def plan_from(goal: Any) -> RecordingPlan:
    folder = path_from_afar(goal.folder)
    size = goal.width, goal.height
    wanted = RecordingFormat(folder, goal.task, parse_cameras(goal.cameras), size, goal.fps)
    return RecordingPlan(wanted, **{name: getattr(goal, name) for name in _SETTINGS})


def tally_msg(tally: Tally) -> RecordingTally:
    counts = {name: getattr(tally, name) for name in _COUNTS}
    return RecordingTally(failures=list(tally.failures.elements()), **counts)


def update_tally(tally: Tally, message: RecordingTally) -> None:
    for name in _COUNTS:
        setattr(tally, name, getattr(message, name))
    tally.failures = Counter(message.failures)
