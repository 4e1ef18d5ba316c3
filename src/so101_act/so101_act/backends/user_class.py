"""A user's class, named as MODULE:CLASS. It is built without arguments, and needs only predict."""

import inspect
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from so101_act.backends.user_code import fault_in, import_user_module, running
from so101_act.loaded_policy import USUAL_FPS, ChunkSchedule, InferenceCost, LoadedPolicy
from so101_act.metadata import PolicyMetadata
from so101_act.policy import Observation
from so101_act.rollout.request import FASTEST, RolloutRequest
from so101_core.frames import Array
from so101_core.joints import JOINTS
from so101_data.units import Units

_FARTHEST = 1e6  # degrees or percent; past every joint's range, and short of overflowing a sum
_ROWS = f"Return six numbers ({', '.join(JOINTS)}), or one such row for each coming frame."

_Side = Annotated[int, Field(ge=1, le=4096)]


def _sizes_by_name(cameras: Any) -> Any:
    names = [cameras] if isinstance(cameras, str) else cameras
    listed = isinstance(names, list | tuple) and all(isinstance(name, str) for name in names)
    return dict.fromkeys(names) if listed else cameras


class _Description(BaseModel, allow_inf_nan=False, from_attributes=True):
    """The optional attributes of the class. Each description is the remedy for a wrong value."""

    cameras: Annotated[
        dict[str, tuple[_Side, _Side] | None] | None, BeforeValidator(_sizes_by_name)
    ] = Field(None, description="names, or sizes by name, such as {'wrist': (320, 240)}")
    units: Units | None = Field(None, description="'degrees' or 'percent'")
    fps: float | None = Field(None, ge=1, le=FASTEST, description=f"1 to {FASTEST} frames a second")
    start_pose: list[float] | None = Field(
        None, min_length=6, max_length=6, description="six numbers, in the policy's units"
    )
    task: str | None = Field(None, max_length=200, description="one short sentence")
    inference_seconds: float | None = Field(
        None, ge=0.001, le=60, description="the longest that predict takes, from 0.001 to 60"
    )


class _CheckedPolicy:
    """Turns whatever the user's predict returns into a chunk, or into an error that says why."""

    def __init__(self, instance: Any) -> None:
        self._instance, self._name = instance, type(instance).__name__

    def predict(self, observation: Observation) -> Array:
        predict, what = self._instance.predict, f"{self._name}.predict"
        with running(what, "Mend it. It is given one argument, an Observation.", predict):
            returned = predict(observation)
        try:
            goals = np.array(returned, float)
        except (TypeError, ValueError, RuntimeError, OverflowError):
            goals = np.array(np.nan)
        if goals.ndim == 0:
            raise fault_in(predict, f"{what} returned {returned!r:.80}.", _ROWS)
        if goals.ndim > 2 or goals.shape[-1] != len(JOINTS) or not goals.size:
            raise fault_in(predict, f"{what} returned the shape {goals.shape}.", _ROWS)
        chunk = np.atleast_2d(goals)
        if len(wrong := np.argwhere(~np.isfinite(chunk))):
            row, joint = wrong[0]
            value = "NaN" if np.isnan(chunk[row, joint]) else "infinity"
            cause = f"{what} returned {value} for {JOINTS[joint]}, in row {row}."
            raise fault_in(predict, cause, "Return finite numbers.")
        return chunk.clip(-_FARTHEST, _FARTHEST)

    def reset(self) -> None:
        if callable(reset := getattr(self._instance, "reset", None)):
            with running(f"{self._name}.reset", "Mend it. It is given no arguments.", reset):
                reset()


def load(request: RolloutRequest) -> LoadedPolicy:
    module_name, _, class_name = request.controller.rpartition(":")
    module = import_user_module(module_name)
    if not inspect.isclass(kind := vars(module).get(class_name)):
        classes = [name for name, each in vars(module).items() if _predicts(each)]
        remedy = f"Name one of: {', '.join(classes)}." if classes else "Give it one with predict."
        raise fault_in(module, f"There is no class {class_name!r}.", remedy)
    with running(f"{class_name}()", "Mend it. The class is built without arguments.", kind):
        instance = kind()
    if not callable(getattr(instance, "predict", None)):
        raise fault_in(kind, f"{class_name} has no predict.", "Add predict(self, observation).")
    described = _describe(instance)
    seconds = described.inference_seconds
    return LoadedPolicy(
        kind=request.controller,
        source=Path(module.__file__ or ""),
        make=lambda _sample, _say: _CheckedPolicy(instance),
        cameras=described.cameras,
        metadata=PolicyMetadata(
            units=described.units or request.units or "degrees",
            fps=described.fps or request.fps or USUAL_FPS,
            start=described.start_pose,
            tasks=[described.task] if described.task else [],
        ),
        cost=InferenceCost() if seconds is None else InferenceCost(seconds),
        schedule=ChunkSchedule(hold_last_row=True),
        learned=False,
    )


def _predicts(value: Any) -> bool:
    return inspect.isclass(value) and hasattr(value, "predict")


def _describe(instance: Any) -> _Description:
    try:
        return _Description.model_validate(instance)
    except ValidationError as error:
        name, kind = str(error.errors()[0]["loc"][0]), type(instance)
        raise fault_in(
            kind,
            f"{kind.__name__}.{name} is not valid: {error.errors()[0]['msg']}.",
            f"Give {_Description.model_fields[name].description}; or leave it out.",
        ) from None
