"""One graph to a domain and namespace. Two would both obey, so a twin's goal could move an arm.

A lock is a name in Linux's abstract socket namespace. It ends with its process, and reaches as far
as the loopback interface does: to all users, and to containers on the host's network.
"""

import errno
import hashlib
import os
import socket
from typing import Literal

from so101_core.errors import BadInputError, BusyError

Holder = Literal["starter", "driver"]
"""The driver has a lock of its own, since it outlives a starter that is killed."""

_HIGHEST_DOMAIN = 232  # above it, DDS's port numbers overflow


def lock_graph(holder: Holder, namespace: str, domain: int) -> socket.socket:
    """Raises BusyError if it is taken. Closing the result frees it."""
    digest = hashlib.sha256(namespace.strip("/").encode()).hexdigest()
    lock = socket.socket(socket.AF_UNIX)
    try:
        lock.bind(f"\0so101/{holder}/{domain}/{digest}")
    except OSError as error:
        lock.close()
        raise graph_exists() if error.errno == errno.EADDRINUSE else error from None
    return lock


def is_locked(holder: Holder, namespace: str, domain: int) -> bool:
    try:
        lock_graph(holder, namespace, domain).close()
    except BusyError:
        return True
    return False


def graph_exists() -> BusyError:
    return BusyError(
        "A so101 graph runs here already. End it and wait until it has parked, or give this one a "
        "--namespace (namespace:= to ros2 launch)."
    )


def current_domain() -> int:
    text = os.environ.get("ROS_DOMAIN_ID", "").strip() or "0"
    if not (text.isdecimal() and int(text) <= _HIGHEST_DOMAIN):
        raise BadInputError(f"ROS_DOMAIN_ID is {text!r}. Set it to 0 to {_HIGHEST_DOMAIN}.")
    # rcl reads a number that begins with 0 as octal.
    if text != str(int(text)):
        raise BadInputError(f"ROS_DOMAIN_ID is {text!r}. Write it without leading zeros.")
    return int(text)
