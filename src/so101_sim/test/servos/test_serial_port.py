"""`so101 twin --link`, used through a real pseudo-terminal by the stock SDK and by our verbs."""

import errno
import json
import os
import pty
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager

import numpy as np
import pytest
import scservo_sdk as sdk
import serial
from test_exclusive_port import opening_status

from so101_core.errors import BusLostError, BusyError
from so101_core.job import WallClock
from so101_core.kinematics import load_model
from so101_hardware.bus import serial_ports
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.link import SerialLink
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.joint_map import SERVO_IDS
from so101_hardware.driver.clocks import DrivingClock
from so101_hardware.driver.direct_arm import DirectArm
from so101_hardware.driver.driver import Driver

pytestmark = pytest.mark.wall_clock
COMMAND = [sys.executable, "-m", "so101_bringup.cli"]


def until(condition, clock=time):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        clock.sleep(0.02)


@contextmanager
def twin(link, *arguments):
    command = [*COMMAND, "twin", "--link", *map(str, (link, *arguments))]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert "Serving the bus" in process.stderr.readline()
            yield link
        finally:
            process.terminate()
    assert process.returncode == 0
    assert not link.is_symlink()


def registers(port, register):
    with closing(ServoBus(SerialLink(str(port), 1_000_000))) as bus:
        return list(bus.read(register, SERVO_IDS).values())


def retried(call):
    """The SDK gives up after 34 ms, which a busy computer can exceed."""
    for _ in range(20):
        *values, result, error = call()
        if result == sdk.COMM_SUCCESS:
            return [*values, error]
        time.sleep(0.1)
        call.__defaults__[0].ser.reset_input_buffer()
    pytest.fail("the SDK got no answer")


def test_the_stock_sdk_pings_reads_and_moves_it(tmp_path):
    with twin(tmp_path / "arm", "--profile", "ideal") as link:
        port, packets = sdk.PortHandler(str(link)), sdk.PacketHandler(0)
        assert port.setBaudRate(1_000_000)
        for servo in SERVO_IDS:
            assert retried(lambda p=port, s=servo: packets.ping(p, s)) == [777, 0]
        assert packets.ping(port, 7)[1] == sdk.COMM_RX_TIMEOUT
        assert retried(lambda p=port: packets.write2ByteTxRx(p, 6, 42, 2800)) == [0]
        until(lambda: abs(retried(lambda p=port: packets.read2ByteTxRx(p, 6, 56))[0] - 2800) < 10)
        group = sdk.GroupSyncRead(port, packets, 56, 15)
        for servo in SERVO_IDS:
            group.addParam(servo)
        retried(lambda p=port: (group.txRxPacket(), 0))
        assert [group.getData(servo, 62, 1) for servo in SERVO_IDS] == [74] * 6
        assert port.setBaudRate(115200)
        assert packets.ping(port, 1)[1] == sdk.COMM_RX_TIMEOUT
        port.closePort()


def test_devices_lists_every_id_and_doctor_names_the_cable(tmp_path, cli):
    with twin(
        tmp_path / "arm", "--fault", "chain_break:5", "--fault", "overheat:2", "--seed", 2
    ) as link:
        listed, doctor = (
            cli("devices", "--port", link, "--json"),
            cli("doctor", "--port", link, "--json"),
        )
    servos = listed.json["ports"][0]["servos"]
    assert (listed.status, doctor.status) == (1, 1)
    assert [(s["id"], s["responding"]) for s in servos] == [(i, i < 5) for i in SERVO_IDS]
    assert servos[1]["temperature"] > 60
    assert servos[0]["firmware"] == "3.10"
    assert doctor.json["findings"][0]["joint"] == "wrist_roll"
    assert "the cable from the wrist_flex servo" in doctor.json["findings"][0]["next_step"]


def test_a_missing_port_is_a_finding(tmp_path, cli):
    found = cli("doctor", "--port", tmp_path / "none", "--json").json["findings"][0]
    assert (found["code"], "does not exist" in found["evidence"]) == ("no_port", True)
    assert cli("home", "--port", tmp_path / "none").status == 2


def test_a_servo_at_another_baud_rate_is_found_through_the_port(tmp_path, cli):
    with twin(tmp_path / "arm", "--fault", "wrong_baud:wrist_flex") as link:
        found = cli("doctor", "--port", link, "--json").json["findings"][0]
    assert (found["code"], found["joint"]) == ("wrong_baud", "wrist_flex")


def test_home_restores_a_limp_joint_and_park_lets_go(tmp_path, cli):
    with twin(tmp_path / "arm", "--fault", "torque_off") as link:
        assert cli("doctor", "--port", link, "--json").json["findings"][0]["code"] == "torque_off"
        assert cli("home", "--port", link).status == 0
        assert registers(link, sts.TORQUE_ENABLE) == [1] * 6
        assert cli("park", "--port", link).status == 0
        assert registers(link, sts.TORQUE_ENABLE) == [0] * 6


@pytest.mark.slow
def test_a_lerobot_file_works_on_its_own_arm_and_on_no_other(tmp_path, cli, shared_data):
    own, other = (shared_data / f"calibration/current/{name}_follower.json" for name in "ab")
    with twin(tmp_path / "arm", "--calibration", own) as link:
        refused = cli("home", "--port", link, "--calibration", other)
        assert (refused.status, "This is another arm" in refused.err) == (2, True)
        assert cli("calibration", "apply", other, "--port", link).status == 2
        assert registers(link, sts.TORQUE_ENABLE) == [0] * 6
        assert (
            cli("calibration", "export", "--port", link, "--out", tmp_path / "a.json").status == 0
        )
        assert cli("doctor", "--port", link, "--calibration", own, "--json").json["findings"] == []
        assert cli("home", "--port", link, "--calibration", own).status == 0
    assert json.loads((tmp_path / "a.json").read_text()) == json.loads(own.read_text())


def test_one_process_has_the_port_even_if_the_other_takes_no_lock(tmp_path):
    with twin(tmp_path / "arm") as link:
        with closing(SerialLink(str(link), 1_000_000)), pytest.raises(BusyError, match="using"):
            SerialLink(str(link), 1_000_000)
        with serial.Serial(str(link), 1_000_000) as port:
            other = subprocess.Popen(["sleep", "60"], pass_fds=[port.fileno()])
        try:
            with pytest.raises(BusyError, match=rf"sleep \(process {other.pid}\) is using it"):
                SerialLink(str(link), 1_000_000)
        finally:
            other.kill()
            other.wait()


def test_the_driver_recovers_when_usb_comes_back_under_another_name(tmp_path, config, monkeypatch):
    by_id = tmp_path / "by-id"
    by_id.mkdir()
    monkeypatch.setattr(serial_ports, "STABLE_FOLDERS", (by_id,))
    with twin(by_id / "usb-arm") as link:
        first = str(link.resolve())
        driver = Driver(
            ServoBus(SerialLink(first, 1_000_000)), load_model(), config, time.monotonic()
        )
    clock = DrivingClock(WallClock(), driver)
    until(lambda: isinstance(driver.fault, BusLostError), clock)
    assert "Plug the arm's USB cable in again" in str(driver.fault)
    taken = [pty.openpty() for _ in range(2)]
    with twin(link), closing(driver):
        assert str(link.resolve()) != first
        until(lambda: driver.fault is None, clock)
        assert not DirectArm(driver, clock).grip(0.6).stalled
    for end in np.ravel(taken):
        os.close(end)


@pytest.mark.parametrize("how", ["stop", "ctrl-c"])
def test_a_move_is_stopped_from_a_second_terminal_or_by_ctrl_c(tmp_path, cli, how):
    (tmp_path / "slow.yaml").write_text("arm: {speed: 0.2}")
    with twin(tmp_path / "arm") as link:
        command = [*COMMAND, "home", "--port", link, "--config", tmp_path / "slow.yaml", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as home:
            until(lambda: list(os.walk(os.environ["XDG_RUNTIME_DIR"]))[-1][2])
            time.sleep(1.5)
            if how == "stop":
                assert cli("stop", "--port", tmp_path / "other").status == 1
                assert cli("stop", "--port", link, "--json").json == {"stopped": [str(link)]}
            else:
                home.send_signal(signal.SIGINT)
            error = json.loads(home.communicate()[0])["error"]
        assert (home.returncode, "holds its pose" in error["message"]) == (1, True)
        assert registers(link, sts.TORQUE_ENABLE) == [1] * 6
        assert registers(link, sts.GOAL_POSITION)[3] < 2000  # home is near 2340


@pytest.mark.slow
def test_in_a_terminal_the_doctor_asks_and_waits(tmp_path):
    keyboard, terminal = pty.openpty()
    with twin(tmp_path / "arm", "--fault", "chain_break") as link:
        command = [*COMMAND, "doctor", "--port", link, "--json"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, stdin=terminal, **pipes) as doctor:
            watchdog = threading.Timer(120, doctor.kill)
            watchdog.start()
            for prompt, answer in (
                (b"blinking? [y/n/?]", b"N\n"),
                (b"give up", b"\n"),
                (b"give up", b"q\n"),
            ):
                shown = b""
                while prompt not in shown:
                    shown += (chunk := doctor.stderr.read1())
                    assert chunk
                os.write(keyboard, answer)
            found = json.loads(doctor.communicate()[0])["findings"][0]
            watchdog.cancel()
    for end in (keyboard, terminal):
        os.close(end)
    assert "Swap the cable from the wrist_roll servo" in found["next_step"]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root gets past the kernel")
def test_the_arm_holds_while_a_program_of_roots_has_the_port(tmp_path, config):
    with twin(tmp_path / "arm") as link:
        bus = ServoBus(SerialLink(str(link), 1_000_000))
        with closing(Driver(bus, load_model(), config, time.monotonic())) as driver:
            clock = DrivingClock(WallClock(), driver)
            with serial.Serial(str(link), 1_000_000):
                until(lambda: driver.fault is not None, clock)
                with pytest.raises(BusLostError, match="was opened by another program"):
                    driver.check()
            until(lambda: driver.fault is None, clock)
            assert not DirectArm(driver, clock).grip(0.6).stalled


def test_the_twins_port_is_free_again_after_its_driver_is_killed(tmp_path):
    script = (
        "import sys; from so101_hardware.bus.link import SerialLink; "
        "link = SerialLink(sys.argv[1], 1000000); print(); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with twin(tmp_path / "arm") as link:
        link.chmod(0o666)
        with subprocess.Popen([sys.executable, "-u", "-c", script, link], **pipes) as driver:
            driver.stdout.readline()
            time.sleep(0.2)  # The twin has looked by now.
            assert opening_status(link.resolve()) == errno.EBUSY
            driver.kill()
        until(lambda: opening_status(link.resolve()) == 0)
