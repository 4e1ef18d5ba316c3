"""Which implementations a graph is made of."""

from dataclasses import dataclass

from so101_core.errors import BadInputError

CHOICES = {
    "control": ("so101", "ros2_control"),
    "detector": ("so101", "apriltag_ros"),
    "planner": ("so101", "moveit"),
}


@dataclass(frozen=True)
class Parts:
    """Whose controller, detector and planner to use; see CHOICES."""

    control: str = "so101"
    detector: str = "so101"
    planner: str = "so101"
    rviz: bool = False
    act: bool = True
    """False if the policy's node is to run on another computer."""
    recorder: bool = True

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if (value := getattr(self, name)) not in allowed:
                raise BadInputError(f"{name} is {value!r}. Choose from: {', '.join(allowed)}.")
