"""Runs many episodes, and keeps the finished ones in a journal until all are done."""

import hashlib
import json
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from so101_core.config import load_config
from so101_core.errors import BusyError, So101Error
from so101_core.files import locked
from so101_core.folders import data_folder
from so101_core.processes import become_worker
from so101_eval.episode import Episode, Setup, not_run
from so101_eval.sources import code_digest
from so101_sim.world.rig import rig_seed_of

RunEpisode = Callable[[Setup, int, Path | None], Episode]
"""Takes the seed, and the folder with the rig's alignment."""


class EpisodeJournal:
    def __init__(self, file: IO[str] | None, folder: Path) -> None:
        self.folder = folder
        """For other unfinished work. It lasts as long as the journal."""
        self._file = file
        self.done: dict[int, Episode] = {}
        for line in file or ():
            with suppress(ValueError, KeyError, TypeError):  # a line that a crash cut short
                episode = json.loads(line)
                self.done[episode["seed"]] = episode

    def add(self, episode: Episode) -> None:
        line = json.dumps(episode)
        self.done[episode["seed"]] = json.loads(line)
        if self._file is not None:
            print(f"\n{line}", file=self._file, flush=True)
            os.fsync(self._file.fileno())


def rigs_of(seeds: range, rig_seed: int | None, per_rig: int | None) -> dict[int, int]:
    """Each episode's rig, by its seed."""
    if per_rig is None:
        return {seed: rig_seed_of(seed, rig_seed) for seed in seeds}
    return {seed: rig_seed_of(seeds[0], rig_seed) + n // per_rig for n, seed in enumerate(seeds)}


@contextmanager
def journal(setup: Setup, seeds: Mapping[int, int], out: Path | None) -> Iterator[EpisodeJournal]:
    """Only the same request to the same code resumes. It goes when all has gone well."""
    if len(seeds) > 1:
        folder = (out or data_folder("unfinished")) / f"unfinished-{_fingerprint(setup, seeds)}"
        with ExitStack() as stack:
            if _lock(stack, folder):
                lines = folder / "episodes.jsonl"
                with lines.open("a+", encoding="utf-8", errors="replace") as file:
                    file.seek(0)
                    yield EpisodeJournal(file, folder)
                shutil.rmtree(folder)
                return
    with tempfile.TemporaryDirectory(prefix="unfinished-", dir=out) as name:
        yield EpisodeJournal(None, Path(name))


def _lock(stack: ExitStack, folder: Path) -> bool:
    """False if the same evaluation is running beside this one."""
    try:
        stack.enter_context(locked(folder, "evaluation"))
    except BusyError:
        return False
    return True


def request_of(setup: Setup, seeds: Mapping[int, int]) -> tuple[object, ...]:
    """What is asked, with its files' contents."""
    config = load_config(setup.config_path)
    files = setup.plant_digest(config), setup.arm and setup.arm.read_bytes(), setup.policy_digest()
    return (
        replace(setup, config_path=None, mjcf=None),
        config,
        (*files, *setup.things_digest()),
        seeds,
    )


def _fingerprint(setup: Setup, seeds: Mapping[int, int]) -> str:
    text = repr((request_of(setup, seeds), code_digest(load_config(setup.config_path).arm.model)))
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def run(
    setup: Setup, rigs: Mapping[int, int], jobs: int, run_episode: RunEpisode
) -> Iterator[Episode]:
    """The episodes, given as their rigs by their seeds, in the order in which they end."""
    setups = {seed: replace(setup, rig_seed=rig) for seed, rig in rigs.items()}
    if jobs == 1 or len(rigs) < 2:
        yield from (_episode(run_episode, setups[seed], seed) for seed in rigs)
        return
    # Each rig's first episode aligns it, so those go first, and no worker waits for another's.
    firsts = {rig: seed for seed, rig in reversed(list(rigs.items()))}
    seeds = sorted(rigs, key=lambda seed: (seed != firsts[rigs[seed]], seed))
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(jobs, context, become_worker) as pool:
        try:
            futures = [pool.submit(_in_worker, run_episode, setups[s], s) for s in seeds]
            for future in as_completed(futures):
                yield future.result()
        except BaseException as error:
            for worker in multiprocessing.active_children():
                worker.terminate()
            pool.shutdown(cancel_futures=True)
            if isinstance(error, BrokenProcessPool):
                raise So101Error(
                    "A worker was killed, perhaps for want of memory. Run the command again with "
                    "fewer --jobs; it resumes."
                ) from None
            raise


def _episode(run_episode: RunEpisode, setup: Setup, seed: int) -> Episode:
    from so101_eval.alignments import as_set_up, fits_for, outcome_in

    fits = fits_for(setup, seed)
    alignment = None if fits is None else outcome_in(fits)
    lost = None if alignment is None else not_run(setup, seed, alignment)
    return (lost or run_episode(as_set_up(setup, fits), seed, fits)) | {"alignment": alignment}


def _in_worker(run_episode: RunEpisode, setup: Setup, seed: int) -> Episode:
    """Told to end, a worker first ends the graph that it has started."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _episode(run_episode, setup, seed)
    except KeyboardInterrupt:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTERM)
        sys.exit(1)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
