"""Safetensors files, which hold numbers and nothing that runs."""

from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from so101_act.positions import Floats
from so101_core.errors import BadInputError

Tensors = dict[str, Floats]
MOST_BYTES = 4 * 2**30  # some twenty times the largest ACT


def write_tensors(tensors: Tensors, path: Path) -> None:
    """By Python's own means, so that a full disk raises OSError."""
    whole = {key: np.asarray(value, np.float32, order="C") for key, value in tensors.items()}
    path.write_bytes(save(whole, metadata={"format": "pt"}))


def read_tensors(path: Path) -> Tensors:
    if not path.is_file():
        raise BadInputError(
            f"{path} is missing.",
            "Copy the whole checkpoint. Pickles, such as .pt, .bin and .ckpt files, are never "
            "opened.",
        )
    if path.stat().st_size > MOST_BYTES:
        raise BadInputError(
            f"{path} has over 4 GiB, which no ACT has.", "Name an ACT's checkpoint."
        )
    try:
        return {key: np.asarray(value, np.float32) for key, value in load_file(path).items()}
    except (SafetensorError, OSError, TypeError, ValueError, AttributeError) as error:
        raise BadInputError(f"{path} cannot be read ({error}).", "Copy it again.") from None
