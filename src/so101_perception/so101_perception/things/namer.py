"""Knows things by words beyond colours and shapes, through a model of pictures and text."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from so101_core.config import Config
from so101_core.errors import BadInputError
from so101_core.frames import Array
from so101_core.hub import download
from so101_core.ports import Image
from so101_core.processor import usable_cores

_PROMPT = "this is a photo of a {}."
_TOKENS = 64  # to which SigLIP's texts were padded in training
_KEPT = 64  # pictures whose embeddings are remembered; a table has far fewer things
# Such a model ranks well and thresholds badly, so the words must beat these.
_RIVALS = (
    "toy block", "ball", "bowl", "box", "cup", "bottle", "pen", "cable", "tool", "sheet of paper",
    "robot arm", "shadow", "table", "hand", "fruit", "key", "battery", "sponge",
)  # fmt: skip


class Namer:
    def __init__(self, model: str) -> None:
        """`model` is a folder, or a name on Hugging Face. It is loaded at first need."""
        self._name = model
        self._loaded: tuple[Any, Any] | None = None
        self._texts: dict[str, Array] = {}
        self._pictures: dict[bytes, Array] = {}

    def load(self, text: str) -> None:
        """Raises BadInputError, which names the `text` that needed it."""
        if self._loaded is not None:
            return
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        try:
            import torch
            import transformers
        except ImportError:
            raise BadInputError(
                f"{text!r} has a word that is no colour, size or shape, and so needs a model.",
                "Check its spelling, or install the extra: ./so101 exec pip install -r "
                "requirements/words.txt, or beside the wheel pip install '.[words]'.",
            ) from None
        torch.set_num_threads(usable_cores())
        transformers.logging.set_verbosity_error()
        try:
            folder = _folder(self._name)
            model = transformers.AutoModel.from_pretrained(folder, use_safetensors=True)
            processor = transformers.AutoProcessor.from_pretrained(folder)
        except (OSError, ValueError) as error:
            reason = " ".join(str(error).split())[:200]
            raise BadInputError(
                f"The model {self._name} cannot be loaded: {reason}",
                "Check the network, or set things.model to a folder with a SigLIP model.",
            ) from None
        if not hasattr(model, "logit_scale"):
            raise BadInputError(
                f"{self._name} does not match pictures with text.",
                "Set things.model to a SigLIP model.",
            )
        self._loaded = model.eval().requires_grad_(False), processor
        self._embed_texts(_RIVALS)

    def __call__(self, text: str, crops: Sequence[Image]) -> list[float]:
        """For each picture, from 0 to 1: how surely it shows that, and no common other thing."""
        self.load(text)
        assert self._loaded is not None
        words = set(text.split())
        names = [text, *(rival for rival in _RIVALS if rival.split()[-1] not in words)]
        logits = self._embed_pictures(crops) @ self._embed_texts(names).T
        logits *= float(self._loaded[0].logit_scale.exp())
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return list((odds[:, 0] / odds.sum(axis=1)).tolist())

    def _embed_texts(self, texts: Sequence[str]) -> Array:
        assert self._loaded is not None
        model, processor = self._loaded
        if new := [text for text in texts if text not in self._texts]:
            padding = {"padding": "max_length", "max_length": _TOKENS, "truncation": True}
            tokens = processor(
                text=[_PROMPT.format(t) for t in new], return_tensors="pt", **padding
            )
            self._texts |= dict(zip(new, _unit(model.get_text_features(**tokens)), strict=True))
        return np.array([self._texts[text] for text in texts])

    def _embed_pictures(self, crops: Sequence[Image]) -> Array:
        assert self._loaded is not None
        model, processor = self._loaded
        if len(self._pictures) > _KEPT:
            self._pictures.clear()
        if new := {key: crop for crop in crops if (key := crop.tobytes()) not in self._pictures}:
            pixels = processor(
                images=[crop.copy() for crop in new.values()],
                return_tensors="pt",
                input_data_format="channels_last",
            )
            self._pictures |= dict(zip(new, _unit(model.get_image_features(**pixels)), strict=True))
        return np.array([self._pictures[crop.tobytes()] for crop in crops])


def namer_for(config: Config) -> Namer:
    """One for each model, which stays loaded."""
    return _namer(config.things.model)


_namer = cache(Namer)


def _unit(output: Any) -> Array:
    rows = np.asarray(output.pooler_output.numpy(), float)
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def _folder(name: str) -> Path:
    if not Path(name).is_absolute():
        return download(name, "model")
    if not Path(name).is_dir():
        raise OSError("there is no such folder.")
    return Path(name)
