"""Keeps a run: as videos beside its log, and on request as an episode of a dataset."""

import shutil
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

from so101_act.loaded_policy import Size
from so101_act.rollout.preflight import Agreement
from so101_act.rollout.request import RolloutRequest
from so101_core.errors import So101Error
from so101_core.ports import FrameBuffer
from so101_core.scratch import scratch_folder
from so101_data import layout
from so101_data.notes import Outcome
from so101_data.spec import Spec
from so101_data.writer import DatasetWriter
from so101_hardware.driver.cycle import Cycle
from so101_recorder.sampler import Sampler

_WIDEST = 640  # pixels of a video that is only to be watched; bounds the encoder's work
_NO_TASK = "Run a policy"

Watching = Callable[[Mapping[str, Size]], AbstractContextManager[Mapping[str, FrameBuffer]]]


class RolloutRecording:
    """It opens before the arm moves. A later fault loses the recording, and never ends the run."""

    def __init__(
        self,
        request: RolloutRequest,
        agreement: Agreement,
        first: Cycle,
        watching: Watching,
        lockstep: bool,
    ) -> None:
        self._out, self._in_dataset = request.out, request.dataset is not None
        sizes = {name: self._stored(size) for name, size in agreement.cameras.values()}
        self._spec = Spec(first.calibration.identity, sizes, round(agreement.fps), agreement.units)
        with ExitStack() as stack:
            self._root = request.dataset or stack.enter_context(scratch_folder()) / "run"
            buffers = stack.enter_context(watching(sizes))
            writer = stack.enter_context(DatasetWriter(self._root, self._spec, wait=lockstep))
            self._sampler = Sampler(writer, self._spec, buffers, first)
            self._resources = stack.pop_all()

    def start(self, task: str, cycle: Cycle) -> None:
        self._sampler.feed(cycle)
        self._sampler.start(task or _NO_TASK)

    def feed(self, cycle: Cycle) -> None:
        self._sampler.feed(cycle)

    def finish(self, outcome: Outcome, say: Callable[[str], None]) -> None:
        try:
            with self._resources:
                if self._sampler.frames:
                    self._keep(self._sampler.finish(outcome), say)
        except So101Error as error:
            say(f"The run was not recorded. {error}")

    def _keep(self, episode: int, say: Callable[[str], None]) -> None:
        if self._in_dataset:
            say(f"The run is episode {episode} of {self._root}.")
        for name in self._spec.cameras if self._out else ():
            video = layout.own_file(layout.VIDEO_PATH, episode, layout.IMAGES + name)
            shutil.copyfile(self._root / video, Path(self._out or "", f"run-{name}.mp4"))

    def _stored(self, size: Size) -> Size:
        """An episode's pictures are those that the policy saw."""
        share = 1.0 if self._in_dataset else min(1.0, _WIDEST / size[0])
        return 2 * round(share * size[0] / 2), 2 * round(share * size[1] / 2)
