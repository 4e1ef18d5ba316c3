"""Our bus cycle beside the stock SDK's, and the time of scans and diagnoses, on the twin's port.

./so101 exec python benchmarks/bus.py
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import numpy as np
import scservo_sdk as sdk

from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.inventory import inventory
from so101_hardware.bus.link import SerialLink
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.joint_map import SERVO_IDS

COMMAND = [sys.executable, "-m", "so101_bringup.cli"]
BAUD_RATE = 1_000_000
FIELDS = (
    sts.POSITION,
    sts.VELOCITY,
    sts.LOAD,
    sts.VOLTAGE,
    sts.TEMPERATURE,
    sts.STATUS,
    sts.CURRENT,
)
GOALS = dict.fromkeys(SERVO_IDS, 2047)
SLOWEST = ("", "no_reply", "chain_break", "wrong_baud", "flaky_link:1", "jam:1", "range_too_wide")

Cycle = Callable[[], int]
"""Reads all telemetry and writes all goals. Returns how many servos gave a fresh reading."""


@contextmanager
def twin(fault: str, profile: str = "ideal") -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        link = str(Path(folder, "arm"))
        command = [*COMMAND, "twin", "--link", link, "--profile", profile, "--fault", fault]
        with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
            try:
                process.stderr.readline()
                yield link
            finally:
                process.terminate()


@contextmanager
def ours(link: str) -> Iterator[Cycle]:
    with closing(ServoBus(SerialLink(link, BAUD_RATE))) as bus:

        def cycle() -> int:
            readings = bus.telemetry(SERVO_IDS)
            bus.send(sts.GOAL_POSITION, GOALS)
            return len(readings)

        yield cycle


@contextmanager
def stock(link: str) -> Iterator[Cycle]:
    port, packets = sdk.PortHandler(link), sdk.PacketHandler(0)
    port.setBaudRate(BAUD_RATE)
    reader, writer = (
        sdk.GroupSyncRead(port, packets, 56, 15),
        sdk.GroupSyncWrite(port, packets, 42, 2),
    )
    for servo in SERVO_IDS:
        reader.addParam(servo)
        writer.addParam(servo, [0, 0])

    def cycle() -> int:
        reader.data_dict = {servo: [] for servo in SERVO_IDS}  # or stale readings would count
        reader.txRxPacket()
        fresh = [servo for servo in SERVO_IDS if reader.isAvailable(servo, 56, 15)]
        for servo in fresh:
            for field in FIELDS:
                reader.getData(servo, field.address, field.size)
        for servo, goal in GOALS.items():
            writer.changeParam(servo, [goal & 0xFF, goal >> 8])
        writer.txPacket()
        return len(fresh)

    yield cycle
    port.closePort()


def timed(cycle: Cycle, count: int) -> list[tuple[float, float, int]]:
    samples = []
    for _ in range(count):
        wall, cpu = time.perf_counter(), time.process_time()
        fresh = cycle()
        samples.append((time.perf_counter() - wall, time.process_time() - cpu, fresh))
        time.sleep(max(0.0, 0.01 - samples[-1][0]))
    return samples


def main() -> None:
    print("| Bus | Reader | Median (ms) | 99th percentile (ms) | CPU (ms) | Servos read |")
    print("|---|---|---|---|---|---|")
    for name, fault in (("healthy", ""), ("id 3 silent", "dead_servo:3")):
        samples: dict[str, list[tuple[float, float, int]]] = {"ours": [], "stock": []}
        with twin(fault) as link:
            for reader in (ours, stock) * 5:
                with reader(link) as cycle:
                    samples[reader.__name__] += timed(cycle, 100)
        for reader_name, rows in samples.items():
            wall, cpu, fresh = np.array(rows).T
            median, high = 1e3 * np.percentile(wall, [50, 99])
            figures = f"{median:.2f} | {high:.2f} | {1e3 * cpu.mean():.2f} | {fresh.mean():.1f}"
            print(f"| {name} | {reader_name} | {figures} |")

    with twin("", "measured") as link:
        began = time.perf_counter()
        inventory(link, BAUD_RATE)
        scanned = time.perf_counter()
        subprocess.run([*COMMAND, "devices", "--port", link], capture_output=True, check=True)
        print(
            f"\nscan: {scanned - began:.2f} s; so101 devices: {time.perf_counter() - scanned:.2f} s"
        )
    for fault in SLOWEST:
        with twin(fault, "harsh") as link:
            began, command = time.perf_counter(), [*COMMAND, "doctor", "--port", link]
            run = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, check=False
            )
            verdict = run.stdout.decode().strip().partition("\n")[0][:19]
            print(f"doctor, {fault or 'healthy'}: {time.perf_counter() - began:.1f} s, {verdict}")


if __name__ == "__main__":
    main()
