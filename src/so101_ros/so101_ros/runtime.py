"""Starts, spins and ends a node."""

import gc
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import rclpy
from rclpy.action import ActionClient
from rclpy.event_handler import PublisherEventCallbacks, SubscriptionEventCallbacks
from rclpy.exceptions import InvalidHandle
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from so101_core.config import load_config
from so101_core.errors import BadInputError, So101Error
from so101_core.leftovers import keeping_graph_folder, note_shared_memory
from so101_core.processor import give_way, keep_time
from so101_ros import SUPERVISOR
from so101_ros.activity import Activity
from so101_ros.clock import RosClock
from so101_ros.dds import dds_environment, network_is_open

_SWITCH_INTERVAL = 0.001  # s; with Python's 5 ms, a job's thread would make callbacks late
_ENDING_POLL = 0.05  # s; bounds how long a signal, or the supervisor's end, goes unnoticed
_JOIN_TIME = 5.0  # s; bounds the wait for a callback that is still running
_WARNING_PERIOD = 2.0  # s; a fault that comes with every message must not flood the log


class So101Node(Node):
    """Callbacks run in one thread, so they need no locks among themselves."""

    publishes_pictures = False
    awaits_clock = True
    can_wait = False
    """Whether its process gives way to others."""
    keeps_time = False
    """Whether it must run as soon as it wakes."""

    def __init__(self, name: str = "so101", **options: Any) -> None:
        super().__init__(name, **options)
        note_shared_memory()  # a context's first node opens it
        path = self.setting("config", "")
        self.config = load_config(Path(path) if path else None)
        self.activity = Activity()
        self.time = RosClock(self, self.activity)
        if self.awaits_clock:
            self.time.await_start()
        self.ending = threading.Event()
        self.failure: Exception | None = None

    # rclpy adds two handlers to each publisher and subscription, which only warn of a peer with
    # another QoS or type, as that peer does too. Each of them slows every wake-up of the executor.

    def create_publisher(self, *args: Any, **options: Any) -> Any:
        options.setdefault("event_callbacks", PublisherEventCallbacks(use_default_callbacks=False))
        return super().create_publisher(*args, **options)

    def create_subscription(self, *args: Any, **options: Any) -> Any:
        silent = SubscriptionEventCallbacks(use_default_callbacks=False)
        return super().create_subscription(*args, **{"event_callbacks": silent} | options)

    def destroy_node(self) -> None:
        """rclpy leaves action clients out, and any one of them keeps the process in the graph."""
        for waitable in list(self.waitables):
            if isinstance(waitable, ActionClient):
                waitable.destroy()
        super().destroy_node()

    def subscribe_while_active(
        self, kind: Any, topic: str, callback: Callable[[Any], None], qos: Any
    ) -> None:
        """For a topic that comes often. See `Activity`."""
        subscriptions = []

        def switch(active: bool) -> None:
            if active:
                subscriptions.append(self.create_subscription(kind, topic, callback, qos))
            else:
                self.destroy_subscription(subscriptions.pop())

        self.activity.follow(switch)

    def setting(self, name: str, default: Any) -> Any:
        return self.declare_parameter(name, default).value

    def warn(self, error: So101Error) -> None:
        self.get_logger().warning(str(error), throttle_duration_sec=_WARNING_PERIOD)

    def fail(self, error: Exception) -> None:
        """End the node for this reason. May be called from any thread."""
        self.failure = self.failure or error
        self.ending.set()

    def run(self, work: Callable[[], Any]) -> Any:
        """From another thread: run this among the callbacks, and return or raise as it does."""
        future: Future[Any] = Future()

        def task() -> None:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        while self.executor is None:  # the node is still being made
            time.sleep(0.01)
        self.executor.create_task(task)
        return future.result()

    def finish(self) -> None:
        """Runs in the main thread when the node is told to end, while callbacks still run."""


@contextmanager
def ros(
    args: list[str] | None = None, domain: int | None = None, publishes_pictures: bool = False
) -> Iterator[rclpy.Context]:
    """A context of our own. Signals stay with the caller, who may need ROS to end safely."""
    os.environ.update(dds_environment(network_is_open(), publishes_pictures))
    context = rclpy.Context()
    rclpy.init(
        args=args, context=context, domain_id=domain, signal_handler_options=SignalHandlerOptions.NO
    )
    try:
        yield context
    finally:
        context.try_shutdown()


@contextmanager
def spinning(node: So101Node) -> Iterator[None]:
    """Run the node's callbacks in a thread. One that raises sets its `failure` and `ending`."""
    executor, done = SingleThreadedExecutor(context=node.context), threading.Event()
    executor.add_node(node)
    note_shared_memory()  # MoveIt has opened more by now

    def spin() -> None:
        while not done.is_set():
            try:
                executor.spin_once()
            except InvalidHandle:
                continue  # a subscription was dropped while its message waited
            except Exception as error:
                if "failed to send response" in str(error):
                    continue  # the client has left
                node.fail(error)

    thread = threading.Thread(target=spin, name="executor", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        executor.create_task(lambda: None)  # ends the wait in spin_once
        thread.join(_JOIN_TIME)
        node.destroy_node()


def _on_signals(handler: Any) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, handler)


def run_node(make: type[So101Node]) -> None:
    """The whole life of a node's process. Exit status: 0 when told to end, 2 bad input, 1 else."""
    ending = threading.Event()
    _on_signals(signal.default_int_handler)
    supervisor = os.environ.get(SUPERVISOR)
    sys.setswitchinterval(_SWITCH_INTERVAL)
    failure: Exception | None = None
    try:
        with keeping_graph_folder(), ros(publishes_pictures=make.publishes_pictures) as context:
            node = make(context=context)
            _on_signals(lambda *_: ending.set())
            if node.can_wait:
                give_way()
            elif node.keeps_time:
                keep_time()
            gc.freeze()  # A full collection over all that was imported would outlast a cycle.
            with spinning(node):
                while not node.ending.wait(_ENDING_POLL):
                    if ending.is_set() or supervisor not in (None, str(os.getppid())):
                        node.ending.set()
                node.finish()
            failure = node.failure
    except KeyboardInterrupt:
        pass  # told to end before it had started
    except So101Error as error:
        failure = error
    # Under `ros2 launch` a second SIGINT follows, and Python drops its handlers as it shuts down.
    _on_signals(signal.SIG_IGN)
    if isinstance(failure, So101Error):
        print(failure, file=sys.stderr)
    elif failure is not None:
        traceback.print_exception(failure)
    sys.exit(0 if failure is None else 2 if isinstance(failure, BadInputError) else 1)
