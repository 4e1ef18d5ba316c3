"""Finds the repository's config/ and urdf/ in a wheel, a checkout or a colcon install."""

import os
from pathlib import Path

from so101_core.errors import So101Error


def resource(relative: str) -> Path:
    package = Path(__file__).resolve().parent
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    roots = [
        package / "share",
        package.parent.parent.parent,
        *(Path(prefix) / "share" / "so101_bringup" for prefix in prefixes),
    ]
    for root in roots:
        if (root / relative).is_file():
            return root / relative
    raise So101Error(
        f"{relative} is not installed. Build so101_bringup and source the workspace, "
        "or reinstall the so101 wheel."
    )
