"""Reads and writes picture files."""

import warnings
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageOps

from so101_core.errors import BadInputError
from so101_core.files import replacing
from so101_core.ports import Image

MAX_PIXELS = 50_000_000  # bounds the memory; a large camera's photograph still fits
MIN_SIDE = 16  # pixels; a smaller picture holds no tag
MAX_SIDE = 16384  # pixels; within what the tag library takes
SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm")
_FORMATS = ("PNG", "JPEG", "BMP", "TIFF", "WEBP", "PPM")
_SIZES = f"{MIN_SIDE} to {MAX_SIDE} pixels a side, and {MAX_PIXELS // 10**6} million in all"


def read_picture(path: Path, upright: bool = False) -> Image:
    """RGB, as the sensor had it or, if `upright`, turned as a viewer shows it."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of damaged metadata, and of sizes that we refuse
            with PIL.Image.open(path, formats=_FORMATS) as picture:
                width, height = picture.size
                sides_fit = all(MIN_SIDE <= side <= MAX_SIDE for side in picture.size)
                if width * height > MAX_PIXELS or not sides_fit:
                    raise BadInputError(f"{path} is {width}x{height}. Resize it to {_SIZES}.")
                return _rgb((upright and PIL.ImageOps.exif_transpose(picture)) or picture)
    except PIL.Image.DecompressionBombError:
        raise BadInputError(f"{path} is too large. Resize it to {_SIZES}.") from None
    except PIL.UnidentifiedImageError:
        cause = "not a picture" if path.stat().st_size else "the file is empty"
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        cause = getattr(error, "strerror", None) or f"cut off or damaged ({error})"
    raise BadInputError(f"{path}: {cause}. Name a whole PNG, JPEG, BMP, TIFF, WebP or PGM file.")


def write_picture(path: Path, rgb: Image) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise BadInputError(f"{path}: end the name with .png or .jpg.")
    with replacing(path) as draft:
        PIL.Image.fromarray(rgb).save(draft)


def _rgb(picture: PIL.Image.Image) -> Image:
    if picture.mode[0] in "IF":  # over 8 bits, which a conversion would clip
        values = np.nan_to_num(np.asarray(picture, np.float32), posinf=0).clip(0)
        picture = PIL.Image.fromarray((values * (255 / (values.max() or 1))).astype(np.uint8))
    elif picture.mode.endswith("A") or "transparency" in picture.info:
        paper = PIL.Image.new("RGBA", picture.size, "white")
        picture = PIL.Image.alpha_composite(paper, picture.convert("RGBA"))
    return np.array(picture.convert("RGB"))
