"""What comes first whenever a graph starts, by a command or by `ros2 launch`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from so101_core.leftovers import clear_leftovers, graph_folder
from so101_hardware.driver.stop_line import clear_dead_lines
from so101_ros.dds import network_is_open
from so101_ros.graph_lock import current_domain, graph_exists, lock_graph
from so101_ros.namespaces import check_namespace

_NETWORK_LOOK = 3.0  # s in which a driver on another computer answers


@contextmanager
def sole_graph(namespace: str, domain: int | None = None) -> Iterator[Path]:
    """Raises BusyError beside another graph. Yields a temporary folder, for the twin's port."""
    check_namespace(namespace)
    domain = current_domain() if domain is None else domain
    with lock_graph("starter", namespace, domain):
        lock_graph("driver", namespace, domain).close()
        clear_leftovers()
        clear_dead_lines()
        if network_is_open():
            _require_no_distant_driver(namespace, domain)
        with graph_folder() as folder:
            yield folder


def _require_no_distant_driver(namespace: str, domain: int) -> None:
    from so101.ros.client import connected

    with connected(namespace, domain) as client:
        if client.finds_driver(_NETWORK_LOOK):
            raise graph_exists()
