"""When a job on a real arm cannot begin, names all that it lacks, and not only the first thing."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from so101_core import errors

if TYPE_CHECKING:
    from so101.session.base import Session
    from so101_core.config import Role

_LACKS = (
    errors.BadInputError,
    errors.BusLostError,
    errors.ServoFaultError,
    errors.StaleCameraError,
)
_SETUP = (
    "'so101 setup' sees to the cameras, the calibration and the alignment, and writes a "
    "configuration that later commands find by themselves."
)


@dataclass(frozen=True)
class Needs:
    """Beyond an arm that is calibrated."""

    roles: Collection["Role"] = ()
    """The cameras that measure, and so need intrinsics, as far as the configuration has them."""
    pictures: Collection[str] | None = ()
    """The names of those that only have to deliver. None for all."""
    aligned: bool = False
    source: Any = None
    destination: Any = None
    """Things that are named in words need the alignment, and may need the model for words."""


@dataclass(frozen=True)
class _Lack:
    text: str
    sign: str
    """An error that holds this text says the same."""
    by_setup: bool = True


@contextmanager
def naming_all_missing(session: "Session", needs: Needs) -> Iterator[None]:
    """The job in the block decides whether it can begin. Its refusal is what gets the list."""
    from so101.session.port import PortSession

    try:
        yield
    except _LACKS as first:
        if not isinstance(session, PortSession) or session.has_driven:
            raise
        found = [*_of_cameras(session, needs), *_of_arm(session, needs), *_of_words(session, needs)]
        others = dict.fromkeys(lack.text for lack in found if lack.sign not in str(first))
        remedy = _SETUP if any(lack.by_setup for lack in found) else ""
        if not (others or remedy):
            raise
        lines = [f"  {number}. {text}" for number, text in enumerate([first, *others], 1)]
        heading = f"{len(lines)} things must be seen to first. Nothing has moved."
        message = "\n".join([heading, *lines] if others else [str(first)])
        raise errors.error_for(first.code, f"{message}\n{remedy}".strip()) from None


def _of_cameras(session: "Session", needs: Needs) -> Iterator[_Lack]:
    from so101_perception.capture.connection import no_device
    from so101_perception.capture.devices import is_there
    from so101_perception.intrinsics.lenses import configured_lens

    cameras = session.config.cameras
    measuring = [name for name in cameras.tag_readers if cameras.named(name).role in needs.roles]
    for name in cameras.names:
        if not (name in measuring or needs.pictures is None or name in needs.pictures):
            continue
        if not (device := cameras.named(name).device):
            yield _Lack(text := str(no_device(name)), text)
        elif not is_there(Path(device)):
            text = f"cameras.{name}.device is {device}, which is not plugged in."
            yield _Lack(text, Path(device).name, by_setup=False)
        if name in measuring:
            yield from _refusal(configured_lens, session.config, name)


def _of_arm(session: "Session", needs: Needs) -> Iterator[_Lack]:
    from so101_hardware.calibration.identify import identify

    unasking = replace(session.expectation, vet=lambda _calibration: None)
    try:
        with session.bus() as bus:
            try:
                identify(bus, session.config.arm.nominal, unasking)
            except errors.ServoFaultError as fault:
                yield _Lack(str(fault), str(fault), by_setup="calibrate" in fault.remedy)
        if (needs.aligned or _in_words(needs)) and not session.workcell().aligned:
            yield _Lack("The arm is not aligned.", "aligned")
    except errors.So101Error as error:
        yield _Lack(str(error), str(error), by_setup=False)


def _of_words(session: "Session", needs: Needs) -> Iterator[_Lack]:
    """Only the extra is looked for, since loading the model may mean a download."""
    from so101_perception.things.namer import namer_for

    hard = [wanted.text for wanted in _in_words(needs) if wanted.needs_model]
    if hard and not all(map(find_spec, ("torch", "transformers"))):
        for lack in _refusal(namer_for(session.config).load, hard[0]):
            yield replace(lack, by_setup=False)


def _in_words(needs: Needs) -> Sequence[Any]:
    from so101_pick_place.requests import in_words

    ends = (needs.source, True), (needs.destination, False)
    return [wanted for end, to_pick in ends if end and (wanted := in_words(end, to_pick))]


def _refusal(check: Callable[..., object], *arguments: object) -> Iterator[_Lack]:
    try:
        check(*arguments)
    except errors.So101Error as error:
        yield _Lack(str(error), str(error))
