"""Which task a request is for."""

from collections.abc import Callable
from typing import Any

from so101_pick_place.ports import PickPorts
from so101_pick_place.recovery.camera_check import to_be_checked
from so101_pick_place.requests import in_words
from so101_pick_place.task import PickPlace
from so101_pick_place.things.task import ThingPickPlace


def task_for(
    ports: PickPorts,
    source: Any,
    destination: Any,
    on_phase: Callable[[str], None] = lambda _phase: None,
) -> PickPlace | ThingPickPlace:
    worded = in_words(source, to_pick=True) or in_words(destination, to_pick=False)
    return (ThingPickPlace if worded else PickPlace)(to_be_checked(ports), on_phase)
