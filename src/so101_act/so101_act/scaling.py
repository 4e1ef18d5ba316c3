"""How values are scaled on their way into and out of a network, and LeRobot's files for that."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel, ValidationError

from so101_act.positions import Floats
from so101_act.tensors import Tensors, read_tensors, write_tensors
from so101_core.errors import BadInputError
from so101_core.json_file import read_json
from so101_data.layout import ACTION

_BEFORE, _AFTER = "policy_preprocessor", "policy_postprocessor"
_EPSILON = 1e-8  # LeRobot's, so that its checkpoints give the same actions
_ENDS = {"MIN_MAX": ("min", "max"), "QUANTILES": ("q01", "q99"), "QUANTILE10": ("q10", "q90")}
_SCALING_STEPS = ("normalizer_processor", "unnormalizer_processor")
_HARMLESS_STEPS = ("rename_observations_processor", "to_batch_processor", "device_processor")
_REMEDY = "Copy the whole checkpoint again."


class Scale(NamedTuple):
    """The network's value is (value - offset) / span."""

    offset: Floats
    span: Floats


class _StepSettings(BaseModel):
    rename_map: dict[str, str] = {}


class _ProcessorStep(BaseModel):
    config: _StepSettings = _StepSettings()
    registry_name: str = "one of its own"
    state_file: str | None = None


class _Pipeline(BaseModel):
    steps: list[_ProcessorStep]


def read_statistics(folder: Path, weights: Tensors, keys: list[str]) -> Tensors:
    """By `<feature>.<statistic>` in lower case: from the processors' files, or an old layout's."""
    if not has_processors(folder):
        return _within_weights(weights, keys)
    inputs, outputs = (_of_pipeline(folder, name) for name in (_BEFORE, _AFTER))
    stored = inputs | {key: value for key, value in outputs.items() if key.startswith(f"{ACTION}.")}
    # LeRobot's migration of an old checkpoint turns wrist_left into wrist.left.
    names = {key.replace("_", "."): key for key in keys}
    parts = ((*key.rpartition(".")[::2], value) for key, value in stored.items())
    return {f"{names[key]}.{name}": value for key, name, value in parts if key in names} | stored


def scale_from(statistics: Tensors, key: str, mode: str) -> Scale:
    if mode == "IDENTITY":
        return Scale(np.zeros(1, np.float32), np.ones(1, np.float32))
    if mode != "MEAN_STD" and mode not in _ENDS:
        raise BadInputError(f"{key} is normalised by {mode[:40]!r}.", "Train with MEAN_STD.")
    first, second = (statistics.get(f"{key}.{name}") for name in _ENDS.get(mode, ("mean", "std")))
    if first is None or second is None or first.shape != second.shape:
        raise BadInputError(f"The checkpoint has no statistics of {key}.", _REMEDY)
    if not np.isfinite([first, second]).all():
        raise BadInputError(
            f"The statistics of {key} were never set.", "Name a trained checkpoint."
        )
    if mode == "MEAN_STD":
        return Scale(first, second + np.float32(_EPSILON))
    return Scale((first + second) / 2, np.maximum(second - first, _EPSILON) / 2)


def write_processors(folder: Path, features: dict[str, Any], scales: Mapping[str, Scale]) -> None:
    statistics = {
        f"{key}.{name}": values
        for key, scale in scales.items()
        for name, values in zip(("mean", "std"), scale, strict=True)
    }
    modes = dict.fromkeys(("VISUAL", "STATE", "ACTION"), "MEAN_STD")
    common = {"eps": _EPSILON, "norm_map": modes}
    device = {"device": "cpu", "float_dtype": None}
    pipelines: dict[str, dict[str, Any]] = {
        _BEFORE: {
            "rename_observations_processor": {"rename_map": {}},
            "to_batch_processor": {},
            "device_processor": device,
            "normalizer_processor": common | {"features": features},
        },
        _AFTER: {
            "unnormalizer_processor": common | {"features": {ACTION: features[ACTION]}},
            "device_processor": device,
        },
    }
    for name, settings in pipelines.items():
        steps = [{"registry_name": kind, "config": config} for kind, config in settings.items()]
        for index, step in enumerate(steps):
            if (kind := step["registry_name"]) in _SCALING_STEPS:
                step["state_file"] = f"{name}_step_{index}_{kind}.safetensors"
                write_tensors(statistics, folder / step["state_file"])
        (folder / f"{name}.json").write_text(json.dumps({"name": name, "steps": steps}, indent=1))


def require_plain_steps(folder: Path) -> None:
    """Raises unless scaling is all that its processors do."""
    for name in (_BEFORE, _AFTER) if has_processors(folder) else ():
        for step in _steps(folder, name):
            if step.registry_name not in _SCALING_STEPS + _HARMLESS_STEPS:
                raise BadInputError(
                    f"{folder / name}.json has a step that so101 lacks: {step.registry_name[:60]}.",
                    "Run it in LeRobot.",
                )


def has_processors(folder: Path) -> bool:
    return (folder / f"{_BEFORE}.json").exists()


def renamed_inputs(folder: Path) -> dict[str, str]:
    """The policy's keys, by those of the dataset that it was trained on, where the two differ."""
    maps = (step.config.rename_map for step in _steps(folder, _BEFORE))
    return {old: new.lower() for each in maps for old, new in each.items()}


def _steps(folder: Path, name: str) -> list[_ProcessorStep]:
    path = folder / f"{name}.json"
    try:
        return _Pipeline.model_validate(read_json(path, "a processor", _REMEDY)).steps
    except ValidationError:
        raise BadInputError(f"{path} lists no steps.", _REMEDY) from None


def _of_pipeline(folder: Path, name: str) -> Tensors:
    statistics: Tensors = {}
    for step in _steps(folder, name):
        if step.registry_name in _SCALING_STEPS and step.state_file:
            if Path(step.state_file).name != step.state_file:
                raise BadInputError(
                    f"{folder / name}.json names a file outside its folder.", _REMEDY
                )
            statistics |= read_tensors(folder / step.state_file)
    return {key.lower(): value for key, value in statistics.items()}


def _within_weights(weights: Tensors, keys: list[str]) -> Tensors:
    """Up to LeRobot 0.3.3. A buffer's name has underscores for dots, and cannot be turned back."""
    statistics = {}
    for key in keys:
        owner = "unnormalize_outputs" if key == ACTION else "normalize_inputs"
        prefix = f"{owner}.buffer_{key.replace('.', '_')}."
        for name, value in weights.items():
            if name.lower().startswith(prefix):
                statistics[f"{key}.{name[len(prefix) :]}"] = value
    return statistics
