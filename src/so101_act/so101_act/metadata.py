"""What a policy's weights cannot say: the arm, units and motions that it was trained on."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from so101_core.json_file import load_versioned, save_versioned
from so101_data.notes import Gains
from so101_data.units import Units

FILE, FORMAT, VERSION = "so101.json", "so101-policy", 1


class PolicyMetadata(BaseModel, frozen=True, allow_inf_nan=False):
    """None stands for what the data, or someone else's checkpoint, does not tell."""

    units: Units | None = None
    fps: Annotated[float, Field(gt=0, le=10_000)] | None = None
    gains: Gains | None = None
    calibration: str | None = None
    joints: list[str] = []
    low: list[float] | None = None
    high: list[float] | None = None
    """The range of the states in training."""
    start: list[float] | None = None
    """The median of the episodes' first states."""
    tasks: list[str] = []
    step: int | None = None


def load_metadata(folder: Path) -> PolicyMetadata:
    remedy = "Restore it from a copy, or delete it and give --units."
    return load_versioned(
        folder / FILE, PolicyMetadata, FORMAT, VERSION, "a policy's metadata", remedy
    )


def save_metadata(metadata: PolicyMetadata, folder: Path) -> None:
    save_versioned(folder / FILE, metadata, FORMAT, VERSION)
