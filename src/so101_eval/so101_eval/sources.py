"""A fingerprint of the code, so that kept work is never taken for that of other code."""

import hashlib
import importlib.util
import pkgutil
from pathlib import Path

from so101_core.resources import resource


def code_digest(model: str, without: tuple[str, ...] = ()) -> str:
    """Of that arm's URDF and our installed packages, but for those named. None is imported."""
    digest = hashlib.sha256(resource(f"urdf/{model}.urdf").read_bytes())
    names = {module.name for module in pkgutil.iter_modules() if module.name.startswith("so101")}
    for name in sorted(names - set(without)):
        spec = importlib.util.find_spec(name)
        for folder in (spec and spec.submodule_search_locations) or ():
            for path in sorted(Path(folder).rglob("*.py")):
                digest.update(path.read_bytes())
    return digest.hexdigest()
