"""The weights that the `standard` backbone starts from."""

import os
from pathlib import Path

import torch
from torch import nn

from so101_act.tensors import read_tensors
from so101_core.errors import BadInputError

_FILE = "model.safetensors"


def load_imagenet(backbone: nn.Module, source: str) -> None:
    """`source` is a safetensors file, a folder with one, or a model's name on Hugging Face."""
    path = Path(source).expanduser()
    path = path / _FILE if path.is_dir() else path if path.exists() else _download(source)
    weights, wanted = read_tensors(path), backbone.state_dict()
    for name, tensor in wanted.items():
        if name not in weights or weights[name].shape != tensor.shape:
            raise BadInputError(f"{source} is no ResNet-18: it lacks {name}.", "Name one.")
    backbone.load_state_dict({name: torch.tensor(weights[name]) for name in wanted})


def _download(name: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, _FILE))
    except Exception as error:  # its HTTP library's errors have no common root with its own
        raise BadInputError(
            f"{name} is no folder, and could not be fetched from Hugging Face "
            f"({type(error).__name__}).",
            f"Give --backbone a folder that holds its {_FILE}.",
        ) from None
