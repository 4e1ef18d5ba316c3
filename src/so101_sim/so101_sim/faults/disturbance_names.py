"""What can befall an episode, by name. Light enough for the command line's help."""

from typing import NamedTuple

from so101_core.errors import BadInputError


class DisturbanceKind(NamedTuple):
    meaning: str
    failure_class: str | None
    """What a controller should call it, if it is a failure at all."""


DISTURBANCE_KINDS = {
    "cube_moved": DisturbanceKind("the cube slides 30 mm during the descent", None),
    "cube_knocked": DisturbanceKind("the cube is knocked from the jaws in the carry", "slip"),
    "slippery": DisturbanceKind("the cube is too slick and heavy for the usual grip", "slip"),
    "perception_offset": DisturbanceKind(
        "the wrist camera has been knocked on its mount", "perception_offset"
    ),
    "collision": DisturbanceKind("something comes into the gripper's way for 1.5 s", "collision"),
    "sag": DisturbanceKind("shoulder_lift's servo is weak, so the arm droops", "sag"),
    "gripper_timing": DisturbanceKind("the jaw sets off 0.3 to 0.7 s late", "gripper_timing"),
}


def parse_disturbance(text: str) -> str:
    name = text.strip().lower().replace("-", "_")
    if name not in DISTURBANCE_KINDS:
        raise BadInputError(
            f"There is no disturbance {text!r}. Choose from: {', '.join(DISTURBANCE_KINDS)}."
        )
    return name
