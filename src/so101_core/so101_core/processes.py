"""Work in processes of its own, none of which outlives this one."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection, wait
from typing import Any

from so101_core.errors import So101Error


def side_by_side(works: Sequence[Callable[[], None]]) -> None:
    """The first So101Error is raised here. Then, or at Ctrl-C, the others are interrupted."""
    context = multiprocessing.get_context("spawn")
    pipes = [context.Pipe(duplex=False) for _ in works]
    workers = [
        context.Process(target=_work, args=(work, sender))
        for work, (_, sender) in zip(works, pipes, strict=True)
    ]
    try:
        for worker, (_, sender) in zip(workers, pipes, strict=True):
            worker.start()
            sender.close()
        waiting = [receiver for receiver, _ in pipes]
        while waiting:
            ready = wait(waiting)
            for receiver in [each for each in waiting if each in ready]:
                waiting.remove(receiver)
                _hear(receiver.recv)
    except BaseException:
        for worker in filter(lambda worker: worker.is_alive(), workers):
            worker.terminate()
        raise
    finally:
        for worker in filter(lambda worker: worker.pid, workers):
            worker.join()


def become_worker() -> None:
    """Leaves Ctrl-C to the parent, and ends with it, even if that is killed outright."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if (parent := multiprocessing.parent_process()) is not None:
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _hear(receive: Callable[[], Any]) -> None:
    try:
        error = receive()
    except EOFError:
        raise So101Error(
            "A worker has died, perhaps for want of memory.", "The same command resumes."
        ) from None
    if error is not None:
        kind, cause, remedy = error
        raise kind(cause, remedy)


def _work(work: Callable[[], None], sender: Connection) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    become_worker()
    try:
        try:
            work()
        finally:  # Nothing is left to be interrupted, and the parent may end all at any moment.
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
    except So101Error as error:
        sender.send((type(error), error.cause, error.remedy))
    except KeyboardInterrupt:
        pass
    else:
        sender.send(None)
