"""A twin's graph that nothing else on the computer or the network can hear."""

import fcntl
import os
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import get_args

from so101.ros.client import ClientNode, connected
from so101_bringup.graph.nodes import START_TIME
from so101_bringup.graph.options import GraphOptions, TwinOptions, told_config
from so101_bringup.graph.start import sole_graph
from so101_bringup.graph.supervisor import Log, Supervisor, running
from so101_core.errors import BusyError
from so101_ros.dds import dds_environment
from so101_ros.graph_lock import Holder, is_locked
from so101_ros.parts import Parts

# ROS 2 calls these safe on Linux, and people seldom choose them.
_DOMAINS = range(215, 233)


@contextmanager
def private_domain(namespace: str = "") -> Iterator[int]:
    """A ROS domain that no other so101 process has taken. This process goes on loopback."""
    os.environ.update(dds_environment(network=False))
    for domain in _DOMAINS:
        if str(domain) == os.environ.get("ROS_DOMAIN_ID"):
            continue
        path = Path(tempfile.gettempdir(), f"so101-domain-{domain}.lock")
        try:
            lock = os.open(path, os.O_RDONLY | os.O_CREAT | os.O_NOFOLLOW, 0o644)
        except OSError:
            continue
        try:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            if any(is_locked(holder, namespace, domain) for holder in get_args(Holder)):
                continue  # The user's own graph is in this domain.
            yield domain
            return
        finally:
            os.close(lock)
    raise BusyError(f"{len(_DOMAINS)} twin graphs are running already. Wait for one to end.")


@contextmanager
def private_graph(
    twin: TwinOptions,
    config: Path | None,
    log: Log,
    namespace: str = "",
    parts: Parts | None = None,
    fits: Path | None = None,
    extras: Collection[str] = (),
) -> Iterator[tuple[Supervisor, ClientNode]]:
    """The recorder and act nodes run only if `extras` names them: idle, they still slow a twin."""
    parts = replace(parts or Parts(), recorder="recorder" in extras, act="act" in extras)
    told = told_config(twin, config)
    with private_domain(namespace) as domain, sole_graph(namespace, domain) as folder:
        options = GraphOptions(
            folder / "bus",
            twin,
            config,
            namespace,
            None,
            parts,
            fits or folder,
        )
        with (
            running(
                options, log, {"ROS_DOMAIN_ID": str(domain), "XDG_RUNTIME_DIR": str(folder)}
            ) as graph,
            connected(namespace, domain, not twin.realtime, graph.check, told) as client,
        ):
            client.wait_until_ready(START_TIME, graph.started)
            yield graph, client
