"""Writes a LeRobot v3.0 dataset as it is captured, without holding up the caller."""

import math
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar, get_args

import av
from pydantic import FiniteFloat, TypeAdapter, ValidationError

from so101_core.errors import BadInputError, BusyError, So101Error
from so101_core.files import locked
from so101_data.episode_buffer import Packed, pack
from so101_data.geometry import PickGeometry
from so101_data.notes import Gains, Outcome, Summary
from so101_data.spec import Sample, Spec, check_task
from so101_data.store import Store

LONGEST_EPISODE = 1800
"""Seconds. An episode's numbers are in memory until its commit."""
_LONGEST_CLASS = 64  # characters; a failure class is a code, and not a sentence
_BUFFER_BYTES = 256 * 2**20  # bytes; about 5 s of two raw 640x480 streams at 30 Hz
_PLACES = TypeAdapter(dict[str, tuple[FiniteFloat, FiniteFloat]])

_Result = TypeVar("_Result")


class EncoderBehindError(BusyError):
    """The buffer is full. The episode is discarded, and another may begin."""


class DatasetWriter:
    """Creates the dataset in `root`, or resumes it. Call it from one thread.

        with DatasetWriter(root, Spec(calibration.identity, {"wrist": (320, 240)})) as writer:
            writer.begin("Put the cube on the plate", gains)
            for sample in samples:
                writer.add(sample)
            writer.commit("success")

    `begin`, `add`, `commit` and `discard` queue their work for a thread and return. At most
    `buffer_bytes` of samples wait there. When one more does not fit, `add` raises
    EncoderBehindError; with `wait`, for a clock that can stand still, it waits for room instead.

    Opening raises BusyError if another writer has the folder, and BadInputError if the folder is
    not ours or has another spec. If the disk fails, the next call and every later one raise
    So101Error; what was committed is safe.
    """

    def __init__(
        self, root: Path, spec: Spec, *, wait: bool = False, buffer_bytes: int = _BUFFER_BYTES
    ) -> None:
        self._root, self._spec, self._wait, self._capacity = root, spec, wait, buffer_bytes
        self._room, self._waiting = threading.Condition(), 0
        self._length: int | None = None
        self._latest = -math.inf
        self._failure: Exception | None = None
        self._closed = False
        with ExitStack() as stack:
            stack.enter_context(locked(root, "recorder"))
            try:
                self._store = Store(root, spec)
            except OSError as error:
                raise self._explained(error) from error
            stack.callback(self._store.discard)
            self._held = stack.pop_all()
        self._worker = ThreadPoolExecutor(1, "dataset-writer")

    @property
    def episodes(self) -> int:
        """How many are on disk, those of earlier runs included."""
        return self._store.episodes

    @property
    def earlier(self) -> list[Summary]:
        """The episodes that were there on opening."""
        return self._store.earlier

    def begin(self, task: str, gains: Gains) -> None:
        self._check(is_open=False)
        check_task(task)
        if not isinstance(gains, Gains):
            raise BadInputError("Give the gains as so101_data.notes.Gains.")
        self._length, self._latest = 0, -math.inf
        self._queue(self._store.begin, task, gains)

    def add(self, sample: Sample) -> None:
        """Copies the next frame. Whatever it raises, the episode is discarded: none has a hole.

        StaleCameraError means that a camera's picture is absent or old.
        """
        length = self._check(is_open=True)
        try:
            if not self._latest <= sample.time < math.inf:
                raise BadInputError(
                    f"A sample at {sample.time} s follows one at {self._latest} s.",
                    "Use a steady clock.",
                )
            if length >= LONGEST_EPISODE * self._spec.fps:
                raise BadInputError(
                    f"An episode may last {LONGEST_EPISODE} s.", "Commit it sooner."
                )
            packed = pack(sample, self._spec)
            self._reserve(packed.bytes)
            self._worker.submit(self._encode, packed)
        except BaseException:
            self.discard()
            raise
        self._length, self._latest = length + 1, sample.time

    def commit(
        self,
        outcome: Outcome,
        failure_class: str | None = None,
        places: Mapping[str, tuple[float, float]] | None = None,
        geometry: PickGeometry | None = None,
    ) -> Future[int]:
        """The future gives the episode's number once it is safe on disk. The next may begin now."""
        if not self._check(is_open=True):
            raise BadInputError("The episode has no frames.", "Add some, or discard it.")
        if outcome not in get_args(Outcome) or len(failure_class or "") > _LONGEST_CLASS:
            raise BadInputError(
                f"Give an outcome out of {', '.join(get_args(Outcome))}, and a failure class of "
                f"at most {_LONGEST_CLASS} characters."
            )
        try:
            spots = _PLACES.validate_python(places or {})
        except ValidationError:
            raise BadInputError("Give each place as a name, with an x and a y.") from None
        self._length = None
        return self._queue(self._store.commit, outcome, failure_class, spots, geometry)

    def discard(self) -> None:
        """Forgets the open episode, if there is one."""
        if self._length is not None:
            self._length = None
            self._queue(self._store.discard)

    def close(self) -> None:
        """Waits for the commits, discards an open episode, and frees the folder."""
        if not self._closed:
            self._closed, self._length = True, None
            # In the queue, so that Ctrl-C here cannot pull the folder from under a commit.
            self._worker.submit(self._held.close)
        self._worker.shutdown()
        if self._failure is not None:
            raise self._failure

    def __enter__(self) -> "DatasetWriter":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with suppress(*([So101Error] if kind else [])):
            self.close()

    def _check(self, is_open: bool) -> int:
        """The frames in the episode, which must be open or must not."""
        if self._failure is not None:
            raise self._failure
        if self._closed:
            raise BadInputError("The writer is closed.", "Open the folder again.")
        if is_open and self._length is None:
            raise BadInputError("No episode is open.", "Begin one.")
        if not is_open and self._length is not None:
            raise BadInputError("An episode is open.", "Commit or discard it first.")
        return self._length or 0

    def _reserve(self, size: int) -> None:
        with self._room:
            while self._waiting and self._waiting + size > self._capacity:
                if not self._wait:
                    raise EncoderBehindError(
                        f"The encoder is {self._waiting / 2**20:.0f} MiB behind, so this "
                        "episode is discarded.",
                        "Record smaller pictures or fewer a second, or close other programs.",
                    )
                self._room.wait()
            self._waiting += size

    def _encode(self, packed: Packed) -> None:
        try:
            self._guarded(self._store.add, packed)
        finally:
            with self._room:
                self._waiting -= packed.bytes
                self._room.notify()

    def _queue(self, work: Callable[..., _Result], *arguments: Any) -> Future[_Result]:
        return self._worker.submit(self._guarded, work, *arguments)

    def _guarded(self, work: Callable[..., _Result], *arguments: Any) -> _Result:
        if self._failure is None:
            try:
                return work(*arguments)
            except (OSError, av.FFmpegError) as error:
                self._failure = self._explained(error)
            except Exception as error:
                self._failure = error
            self._store.discard()
        raise self._failure

    def _explained(self, error: OSError | av.FFmpegError) -> So101Error:
        return So101Error(
            f"Cannot write in {self._root}: {error.strerror or error}. The finished episodes are "
            "safe.",
            "Make room or mend the disk, and record again to resume.",
        )
