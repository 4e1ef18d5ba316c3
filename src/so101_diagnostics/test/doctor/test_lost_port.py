"""The doctor reports a port's cause and remedy apart, whatever their sentences hold."""

from contextlib import closing

from so101_core.job import WallClock
from so101_diagnostics.doctor.diagnosis import diagnose
from so101_hardware.bus.link import SerialLink
from so101_hardware.calibration.identify import Expectation
from so101_sim.direct import TwinClock
from so101_sim.servos.wire import MemoryLink
from so101_sim.twin import Twin
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import calibration_scenario


def test_a_full_stop_in_the_ports_name_does_not_cut_the_evidence(config, tmp_path):
    port = str(tmp_path / "arm no. 2")
    diagnosis = diagnose(lambda: SerialLink(port, 1_000_000), WallClock(), config, Expectation())
    (found,) = diagnosis.findings
    assert (found.code, found.evidence) == ("no_port", f"Cannot open {port}: it does not exist.")
    assert found.next_step == "Plug the arm in; 'so101 devices' lists the ports."


def lost_at_the_alarms(config, lose):
    with closing(Twin(config, calibration_scenario(config, PROFILES["ideal"], 0))) as twin:
        (found,) = diagnose(
            lambda: MemoryLink(twin.bus),
            TwinClock(twin),
            config,
            Expectation(),
            on_step=lambda step: step == "alarms" and lose(twin.bus),
        ).findings
    return found


def test_a_port_that_goes_half_way_is_named_with_its_remedy(config):
    found = lost_at_the_alarms(config, lambda bus: setattr(bus, "plugged_in", False))
    assert (found.code, found.evidence) == ("no_port", "The twin's port has gone.")
    assert found.next_step == "Plug the arm's USB cable in again."


def test_servos_that_fall_silent_half_way_are_named_without_the_buss_own_remedy(config):
    found = lost_at_the_alarms(config, lambda bus: setattr(bus.cables[4], "broken", True))
    assert found.code == "flaky_link"
    assert found.evidence.endswith("not in the alarms check. No reply from servo id 5, 6.")
