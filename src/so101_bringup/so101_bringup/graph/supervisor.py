"""Starts the graph's nodes without `ros2 launch`, watches them, and ends them in good order."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import yaml

from so101_bringup.graph.installed import executable_of
from so101_bringup.graph.nodes import SHUTDOWN_TIME, node_environment, nodes
from so101_bringup.graph.options import GraphOptions, NodeSpec
from so101_core.errors import BadInputError, NodeLostError, So101Error
from so101_core.scratch import scratch_folder
from so101_ros import SUPERVISOR

Log = Callable[[str, str], None]
"""Takes a node's name and a line of its output."""


class _Process:
    def __init__(
        self, spec: NodeSpec, command: list[str], environment: dict[str, str], log: Log
    ) -> None:
        self.name, self.spec = spec.name, spec
        self.last_lines: deque[str] = deque(maxlen=1)
        # In a session of its own, a node hears of Ctrl-C from us alone.
        self.popen = subprocess.Popen(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            start_new_session=True,
        )
        self.reader = threading.Thread(target=self._relay, args=(log,), daemon=True)
        self.reader.start()

    def _relay(self, log: Log) -> None:
        assert self.popen.stdout is not None
        with self.popen.stdout as output:
            for line in output:
                self.last_lines.append(line.rstrip())
                with suppress(OSError):
                    log(self.name, line.rstrip())


class Supervisor:
    def __init__(self) -> None:
        self._processes: list[_Process] = []
        self.interrupted = False
        """Whether Ctrl-C came while `stop` waited."""

    def pids(self) -> dict[str, int]:
        return {process.name: process.popen.pid for process in self._processes}

    def started(self) -> bool:
        """Whether our nodes that only start others have done so."""
        return all(p.popen.poll() == 0 for p in self._processes if p.spec.may_end and p.spec.module)

    def check(self) -> None:
        """Raise if a node has ended."""
        for process in self._processes:
            status = process.popen.poll()
            if status is not None and (status or not process.spec.may_end):
                process.reader.join(1)
                raise _obituary(process.name, status, "".join(process.last_lines))

    def require_parked(self) -> None:
        """After `stop`."""
        for process in self._processes:
            if process.name == "servo_driver" and process.popen.returncode:
                raise NodeLostError(
                    "The driver has ended without parking the arm, whose torque may be on. Hold it "
                    "before you cut its power, or run 'so101 park'."
                )

    def start(
        self, spec: NodeSpec, options: GraphOptions, folder: Path, extra: dict[str, str], log: Log
    ) -> None:
        parameters = folder / f"{spec.name}.yaml"
        parameters.write_text(yaml.safe_dump({"/**": {"ros__parameters": spec.parameters}}))
        program = (
            [sys.executable, "-m", spec.module]
            if spec.module
            else [executable_of(spec.package, spec.executable)]
        )
        command = [*map(str, program), *spec.arguments, "--ros-args", "--disable-external-lib-logs"]
        for path in (*spec.parameter_files, parameters):
            command += ["--params-file", str(path)]
        for old, new in spec.remappings.items():
            command += ["-r", f"{old}:={new}"]
        if spec.renamed:
            command += ["-r", f"__node:={spec.name}"]
        if options.namespace:
            command += ["-r", f"__ns:=/{options.namespace.lstrip('/')}"]
        environment = os.environ | node_environment() | extra | {SUPERVISOR: str(os.getpid())}
        self._processes.append(_Process(spec, command, environment, log))

    def stop(self) -> None:
        """Interrupt all nodes, wait for the driver to park, and kill what does not end."""
        for process in self._processes:
            process.popen.send_signal(signal.SIGTERM)
        deadline = time.monotonic() + SHUTDOWN_TIME
        for process in self._processes:
            while process.popen.poll() is None:
                try:
                    time.sleep(0.02)
                except KeyboardInterrupt:  # It must not drop the arm.
                    self.interrupted = True
                if time.monotonic() > deadline:
                    process.popen.kill()
            process.reader.join(1)


@contextmanager
def running(
    options: GraphOptions, log: Log, environment: dict[str, str] | None = None
) -> Iterator[Supervisor]:
    specs, graph = nodes(options), Supervisor()
    with scratch_folder() as folder:
        try:
            for spec in specs:
                graph.start(spec, options, folder, environment or {}, log)
            yield graph
        finally:
            graph.stop()


def _obituary(name: str, status: int, last_line: str) -> So101Error:
    if status == 2:
        return BadInputError(last_line)
    if status > 0:
        return NodeLostError(f"The {name} node failed: {last_line}")
    how = f"was killed by {signal.Signals(-status).name}" if status else "was told to end"
    arm = {
        "servo_driver": "The servos hold their last pose; start the graph again to park the arm.",
        "twin": "Start the graph again.",
    }.get(name, "The driver parks the arm; start the graph again to go on.")
    return NodeLostError(f"The {name} node {how}. {arm}")
