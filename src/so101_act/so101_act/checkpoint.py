"""Reads and writes checkpoints: LeRobot's layout, old and new, with our metadata beside it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from so101_act import metadata, scaling, shipped
from so101_act.architecture import Architecture
from so101_act.metadata import PolicyMetadata
from so101_act.provenance import with_training_data
from so101_act.scaling import Scale
from so101_act.tensors import Tensors, read_tensors, write_tensors
from so101_core.errors import BadInputError
from so101_core.hub import local_folder
from so101_core.json_file import read_json
from so101_data.layout import ACTION, STATE

CONFIG, WEIGHTS = "config.json", "model.safetensors"
STEPS, MODEL = "checkpoints", "pretrained_model"
AVERAGE = Path(STEPS, "average")
_COMPACT_TYPE = "so101_compact_act"
"""LeRobot refuses it by this name, where it would load `act` with half of the weights missing."""
_PREFIX = "model."
_REMEDY = "Copy the whole checkpoint again."


@dataclass(frozen=True)
class Checkpoint:
    architecture: Architecture
    weights: Tensors
    scales: dict[str, Scale]
    """By feature. A picture's is for values from 0 to 1; the action's may differ by frame."""
    card: PolicyMetadata


class _ConfigFeature(BaseModel):
    type: Annotated[
        Literal["VISUAL", "STATE", "ACTION", "ENV"],
        BeforeValidator(lambda name: str(name).strip().upper()),
    ]
    shape: Annotated[list[int], Field(min_length=1, max_length=3)]


class Features(BaseModel):
    input_features: dict[str, _ConfigFeature]
    output_features: dict[str, _ConfigFeature]
    normalization_mapping: dict[str, str] = dict.fromkeys(("visual", "state", "action"), "MEAN_STD")

    @property
    def cameras(self) -> dict[str, tuple[int, int]]:
        """The width and height of each colour picture."""
        return {
            key: (feature.shape[2], feature.shape[1])
            for key, feature in self.input_features.items()
            if feature.type == "VISUAL" and feature.shape[:-2] == [3]
        }

    @property
    def modes(self) -> dict[str, str]:
        """Each feature's way of being normalised."""
        return {
            key: self.normalization_mapping.get(feature.type.lower(), "IDENTITY").strip().upper()
            for key, feature in (self.input_features | self.output_features).items()
        }

    def require_usable(self, path: Path) -> None:
        inputs = self.input_features.keys() - self.cameras.keys()
        if (inputs, set(self.output_features)) != ({STATE}, {ACTION}):
            raise BadInputError(
                f"{path}: its features are {', '.join(self.modes)[:300]}. so101 gives a policy "
                f"{STATE} and colour pictures, and takes {ACTION}.",
                "Train one on those.",
            )

    @property
    def sizes(self) -> dict[str, int]:
        state, action = self.input_features[STATE], self.output_features[ACTION]
        return {"state_dim": state.shape[0], "action_dim": action.shape[0]}


def saved_steps(run: Path) -> dict[int, Path]:
    """The checkpoints of a training run, ours or LeRobot's, in order."""
    found = (path for path in (run / STEPS).glob("*") if path.name.isdecimal())
    return dict(sorted((int(path.name), path) for path in found if (path / MODEL).is_dir()))


def find_checkpoint(path: Path, step: int | None = None) -> Path:
    """From a run's folder, a step's or a model's. Of a run: `step`, its average, or its last."""
    path = local_folder(path, "model")
    if step is None and (path / AVERAGE / CONFIG).is_file():
        return path / AVERAGE
    if steps := saved_steps(path):
        if step is not None and step not in steps:
            known = ", ".join(map(str, steps))
            raise BadInputError(f"{path} has no step {step}.", f"Choose from: {known}.")
        return steps[max(steps) if step is None else step] / MODEL
    for folder in (path, path / MODEL):
        if (folder / CONFIG).is_file():
            if step is not None:
                raise BadInputError(
                    f"{path} is one checkpoint.", "Name its run, or leave out --step."
                )
            return folder
    raise BadInputError(
        f"{path} holds no checkpoint.",
        f"Name the folder of a training run, one with {CONFIG} and {WEIGHTS}, or a model on "
        "Hugging Face.",
    )


def chosen_folder(path: Path | None, step: int | None) -> Path | None:
    if path is None and step is not None:
        raise BadInputError("--step chooses among a run's checkpoints.", "Add --checkpoint DIR.")
    return path and find_checkpoint(path, step)


def read_type(folder: Path) -> str:
    """The kind of policy in a model's folder, in lower case; empty if it does not say."""
    return _type_of(read_json(folder / CONFIG, "a policy's configuration", _REMEDY))


def kind_of(folder: Path | None) -> str:
    """The same for people, to whom ours is an ACT too. None is the policy that comes with so101."""
    return read_type(folder or shipped.FOLDER).replace(_COMPACT_TYPE, "act")


def _type_of(config: Any) -> str:
    return str(config.get("type", "") if isinstance(config, dict) else "").lower()


def load_checkpoint(path: Path | str | None = None) -> Checkpoint:
    """Without a path, the policy that comes with so101."""
    folder = find_checkpoint(Path(path or shipped.FOLDER))
    architecture, modes = _read_config(folder / CONFIG)
    tensors = read_tensors(folder / WEIGHTS)
    scaling.require_plain_steps(folder)
    statistics = scaling.read_statistics(folder, tensors, list(modes))
    scales = {key: scaling.scale_from(statistics, key, mode) for key, mode in modes.items()}
    shapes: dict[str, tuple[int, ...]] = dict.fromkeys(architecture.cameras, (3, 1, 1))
    shapes[STATE] = (architecture.state_dim,)
    shapes[ACTION] = architecture.chunk_size, architecture.action_dim
    for key, shape in shapes.items():
        if scales[key].offset.shape not in (shape, shape[-1:], (1,)):
            raise BadInputError(f"{folder}: the statistics of {key} do not fit it.", _REMEDY)
    known = metadata_of(folder, statistics, architecture.state_dim)
    weights = {k.removeprefix(_PREFIX): v for k, v in tensors.items() if k.startswith(_PREFIX)}
    return Checkpoint(architecture, weights, scales, known)


def save_checkpoint(checkpoint: Checkpoint, folder: Path) -> None:
    shape = checkpoint.architecture
    inputs = {STATE: {"type": "STATE", "shape": [shape.state_dim]}}
    for key, (width, height) in shape.cameras.items():
        inputs[key] = {"type": "VISUAL", "shape": [3, height, width]}
    outputs = {ACTION: {"type": "ACTION", "shape": [shape.action_dim]}}
    config = {
        "type": _COMPACT_TYPE if shape.compact else "act",
        "input_features": inputs,
        "output_features": outputs,
        **shape.model_dump(exclude={"cameras", "state_dim", "action_dim", "rig"}),
        **({"rig": shape.rig.model_dump()} if shape.rig else {}),
        "pretrained_backbone_weights": None,
        "push_to_hub": False,
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / CONFIG).write_text(json.dumps(config, indent=1) + "\n")
    weights = {_PREFIX + k: v for k, v in checkpoint.weights.items()}
    write_tensors(weights, folder / WEIGHTS)
    scaling.write_processors(folder, inputs | outputs, checkpoint.scales)
    metadata.save_metadata(checkpoint.card, folder)


def _read_config(path: Path) -> tuple[Architecture, dict[str, str]]:
    """With each feature's way of being normalised."""
    config: Any = read_json(path, "a policy's configuration", _REMEDY)
    if (kind := _type_of(config)) not in ("act", _COMPACT_TYPE):
        raise BadInputError(
            f"{path}: the policy's type is {kind[:40] or 'not given'!r}, and not 'act'.",
            "Name an ACT's checkpoint, or train one with 'so101 train DATASET --out RUN'.",
        )
    with validating(path):
        given = Features.model_validate(config)
        given.require_usable(path)
        shape = Architecture.model_validate(config | given.sizes | {"cameras": given.cameras})
    return shape, given.modes


@contextmanager
def validating(path: Path) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))[:60]
        raise BadInputError(
            f"{path}: {key}: {problem['msg']}.", "Mend that, or run the policy in LeRobot."
        ) from None


def metadata_of(folder: Path, statistics: Tensors, joints: int) -> PolicyMetadata:
    """Ours; or for LeRobot's checkpoint, what its statistics and its training data tell."""
    if (folder / metadata.FILE).exists():
        known = metadata.load_metadata(folder)
    else:
        known = with_training_data(guess_metadata(statistics), folder, statistics)
    if any(len(row) != joints for row in (known.low, known.high, known.start) if row is not None):
        raise BadInputError(f"{folder}: its ranges have another number of joints.", _REMEDY)
    return known


def guess_metadata(statistics: Tensors) -> PolicyMetadata:
    """Without extremes, the range is taken as three deviations either way."""
    low, high, mean, std = (statistics.get(f"{STATE}.{n}") for n in ("min", "max", "mean", "std"))
    exact = low is not None and high is not None
    if not exact and mean is not None and std is not None:
        low, high = mean - 3 * std, mean + 3 * std
    if low is None or high is None or not np.isfinite(np.append(low, high)).all():
        return PolicyMetadata()
    beyond_percent = exact and np.abs(np.append(low, high)).max() > 100.5
    return PolicyMetadata(
        units="degrees" if beyond_percent else None,
        low=low.ravel().tolist(),
        high=high.ravel().tolist(),
    )
