"""Imports and calls a user's code, and reports its faults by the user's own file and line."""

import importlib
import importlib.util
import inspect
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from so101_core.errors import BadInputError

_LONGEST_QUOTE = 500  # characters of the user's exception; keeps the message to a few lines
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


class UserCodeError(BadInputError):
    """A fault in a user's policy. `file` and `line` say where, as far as that is known."""

    def __init__(
        self, cause: str = "", remedy: str = "", *, file: str = "", line: int | None = None
    ) -> None:
        place = f"{file}, line {line}" if line else file
        super().__init__(f"{place}: {cause}" if file else cause, remedy)
        self.file, self.line = file, line


def fault_in(definition: Any, cause: str, remedy: str) -> UserCodeError:
    """Placed where this module, class or function begins."""
    file, line = "", None
    with suppress(TypeError, OSError):
        file = inspect.getfile(inspect.unwrap(definition))
        line = inspect.getsourcelines(definition)[1]
    return UserCodeError(cause, remedy, file=file, line=line)


@contextmanager
def running(what: str, remedy: str, definition: Any = None) -> Iterator[None]:
    """Around a call of the user's code. What it prints goes to stderr, since --json has stdout.

    An error that was not raised within the code, as for a wrong signature, is put at `definition`.
    """
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        detail = error.msg if isinstance(error, SyntaxError) else str(error)[:_LONGEST_QUOTE]
        cause = f"{what} raised {type(error).__name__}: {detail}".rstrip(".: ") + "."
        if (place := _place_of(error)) is None:
            raise fault_in(definition, cause, remedy) from None
        raise UserCodeError(cause, remedy, file=place[0], line=place[1]) from None


def import_user_module(name: str) -> ModuleType:
    """By a path that ends in .py, or by name: from the current folder, or else as installed.

    A single file is run afresh each time, so that no episode inherits another's globals.
    """
    if name.endswith(".py"):
        if not (path := Path(name).expanduser()).is_file():
            raise BadInputError(f"There is no file {path.absolute()}.", "Check the path.")
        return _run_file(path.resolve())
    if not all(part.isidentifier() for part in name.split(".")):
        raise BadInputError(
            f"{name[:80]!r} is no module's name.", "Give a name, or a path that ends in .py."
        )
    if (path := Path(f"{name}.py")).is_file():
        return _run_file(path.resolve())
    _search_too(Path.cwd())
    with running(f"Importing {name}", "Mend the module."):
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):
                raise
    raise BadInputError(
        f"There is no module {name!r}, in {Path.cwd()} or among the installed packages.",
        "Check its name, or give the path of its .py file.",
    )


def _run_file(path: Path) -> ModuleType:
    _search_too(path.parent)
    name = path.stem.replace(".", "_")
    if _means_another_file(name, path):
        name = f"so101_user_{name}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with running(f"Importing {path.name}", "Mend the file.", module):
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def _means_another_file(name: str, path: Path) -> bool:
    """So that a user's `random.py` does not replace the library's for the whole process."""
    if name in sys.modules:
        return getattr(sys.modules[name], "__file__", None) != str(path)
    found = importlib.util.find_spec(name)
    return found is not None and found.origin != str(path)


def _search_too(folder: Path) -> None:
    """Last, so that no file there hides a module that so101 has yet to import."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    importlib.invalidate_caches()


def _place_of(error: BaseException) -> tuple[str, int | None] | None:
    """The innermost line that is neither ours nor a library's; for installed code, its entry."""
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename).is_file():
        return error.filename, error.lineno
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not _is_plumbing(str(frame.f_globals.get("__package__") or ""))
        and not frame.f_code.co_filename.startswith("<")
    ]
    own = [place for place in places if not _in_a_library(place[0])]
    return own[-1] if own else next(iter(places), None)


def _is_plumbing(package: str) -> bool:
    root = package.partition(".")[0]
    return root in ("so101", "importlib") or root.startswith("so101_")


def _in_a_library(file: str) -> bool:
    return file.startswith(_LIBRARIES) or "-packages/" in file or not Path(file).is_file()
