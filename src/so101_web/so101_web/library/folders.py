"""Where datasets and runs lie. A tab gives names, and never paths."""

import re
from pathlib import Path

from so101_core.errors import BadInputError
from so101_data.layout import INFO

_NAME = re.compile(r"[^\W_][\w.-]{0,59}")
_MOST = 200  # of each kind; bounds the time to list them


class Folders:
    def __init__(self, root: Path) -> None:
        if root.exists() and not root.is_dir():
            raise BadInputError(f"{root} is a file.", "Give --folder a folder.")
        self.root = root.absolute()

    def dataset_path(self, name: str) -> Path:
        """For one that is to be recorded, new or not."""
        return self.root / "datasets" / _checked(name)

    def run_path(self, name: str) -> Path:
        """For one that is to be learned, new or not."""
        return self.root / "runs" / _checked(name)

    def datasets(self) -> dict[str, Path]:
        """By their paths from the root: those in datasets/, and then those of the runs."""
        found = [
            info.parent.parent
            for pattern in ("datasets/*", "runs/*/data/*")
            for info in sorted(self.root.glob(f"{pattern}/{INFO}"))
        ]
        return {path.relative_to(self.root).as_posix(): path for path in found[:_MOST]}

    def runs(self) -> dict[str, Path]:
        found = [path for path in sorted(self.root.glob("runs/[!.]*")) if path.is_dir()]
        return {path.name: path for path in found[:_MOST]}

    def dataset(self, name: str) -> Path:
        return _known(self.datasets(), name, "dataset")

    def run(self, name: str) -> Path:
        return _known(self.runs(), name, "run")


def _checked(name: str) -> str:
    if not _NAME.fullmatch(name := name.strip()):
        raise BadInputError(
            f"{name[:60]!r} cannot name a folder.",
            "Use up to 60 letters, digits, dashes and underscores, as in red-brick.",
        )
    return name


def _known(found: dict[str, Path], name: str, kind: str) -> Path:
    if name not in found:
        raise BadInputError(f"There is no {kind} {name[:80]!r}.", "Choose one from the list.")
    return found[name]
