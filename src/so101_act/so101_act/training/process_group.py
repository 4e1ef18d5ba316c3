"""The processes that train together under torchrun. Alone, this one is the whole group."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import torch
from torch import distributed

_PATIENCE = timedelta(hours=2)
"""One machine may take much longer than another to read the videos."""


@dataclass(frozen=True)
class ProcessGroup:
    device: torch.device
    rank: int = 0
    size: int = 1

    def largest(self, *values: float) -> list[float]:
        """Of each value, over the processes: how they come to one decision."""
        if self.size == 1:
            return list(values)
        shared = torch.tensor(values, dtype=torch.float64, device=self.device)
        distributed.all_reduce(shared, distributed.ReduceOp.MAX)
        return list(shared.tolist())


@contextmanager
def assembled_by_file(meeting: Path, rank: int, size: int) -> Iterator[ProcessGroup]:
    """For processes on this computer's CPU. They listen on loopback alone."""
    os.environ["GLOO_SOCKET_IFNAME"] = socket.if_indextoname(1)
    distributed.init_process_group("gloo", meeting.as_uri(), _PATIENCE, size, rank)
    try:
        yield ProcessGroup(torch.device("cpu"), rank, size)
    finally:
        distributed.destroy_process_group()


@contextmanager
def assembled(device: torch.device) -> Iterator[ProcessGroup]:
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        yield ProcessGroup(device)
        return
    if device.type == "cuda":
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=_PATIENCE)
    try:
        yield ProcessGroup(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
