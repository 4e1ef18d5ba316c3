"""Point the ROS 2 wheels' CMake files, under the folder given, at this Python's headers."""

import re
import sys
import sysconfig
from pathlib import Path

import numpy as np

BUILDERS_HEADERS = re.compile(r'/opt/python/[^;"]*/include[^;"]*')


def local_headers(builders: re.Match[str]) -> str:
    return np.get_include() if "/numpy/" in builders[0] else sysconfig.get_path("include")


def main(share: Path) -> None:
    for path in share.rglob("*.cmake"):
        text, changes = BUILDERS_HEADERS.subn(local_headers, path.read_text(encoding="utf-8"))
        if changes:
            path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
