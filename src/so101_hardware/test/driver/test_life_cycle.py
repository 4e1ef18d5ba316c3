"""Every transition of the driver's state, brought about on the twin and judged by its servos."""

import re
from pathlib import Path

import pytest
from test_driver import Rig

from so101_core.errors import BusLostError, BusyError, ServoFaultError, StoppedError
from so101_hardware.driver.life_cycle import UnparkedError
from so101_hardware.driver.state import TRANSITIONS, DriverState

ON, OFF = [1] * 6, [0] * 6
# The servos' torque, and what a command raises.
IN_STATE = {
    "DISCONNECTED": (None, BusLostError),
    "ACTIVE": (ON, None),
    "PARKING": (ON, BusyError),
    "PARKED": (OFF, BusyError),
    "PARKING_HOT": (ON, ServoFaultError),
    "HOLDING_HOT": (ON, UnparkedError),
    "COOLING": (OFF, ServoFaultError),
    "LENT": (ON, BusyError),
    "LENT_PARKED": (OFF, BusyError),
    "LENT_COOLING": (OFF, ServoFaultError),
}
# What is done in turn, and the state after each.
WALKS = {
    "parking": "park:PARKING stop:ACTIVE park:PARKING halt:PARKING wait:PARKED park:PARKED "
    "stop:PARKED unplug:PARKED plug:PARKED lend:LENT_PARKED wake:LENT_PARKED take_back:PARKED "
    "wake:ACTIVE",
    "the bus": "unplug:DISCONNECTED plug:ACTIVE park:PARKING unplug:DISCONNECTED plug:ACTIVE "
    "lend:LENT wake:LENT take_back:ACTIVE",
    "heat": "heat:PARKING_HOT wait:COOLING wake:COOLING lend:LENT_COOLING take_back:COOLING "
    "cool:ACTIVE park:PARKING wait:PARKED heat:COOLING",
    "heat while parking": "park:PARKING heat:PARKING_HOT cool:PARKING wait:PARKED",
    "heat without parking": "heat:PARKING_HOT stop:HOLDING_HOT park:PARKING_HOT "
    "unplug:DISCONNECTED plug:PARKING_HOT stop:HOLDING_HOT unplug:DISCONNECTED plug:PARKING_HOT "
    "stop:HOLDING_HOT cool:ACTIVE",
}


def act(rig, action):
    driver, seconds = rig.driver, 0.03
    if action in ("heat", "cool"):
        rig.servos[1].temperature, seconds = (62, 0.35) if action == "heat" else (40, 0.03)
    elif action in ("plug", "unplug"):
        rig.twin.bus.plugged_in, seconds = action == "plug", 0.3
    elif action in ("stop", "halt"):
        getattr(driver, action)(StoppedError("The test says so."))
    elif action == "wait":
        seconds = 3.5
    else:
        getattr(driver, {"lend": "lend_port", "take_back": "take_port_back"}.get(action, action))()
    rig.clock.sleep(seconds)


def test_every_transition_happens_and_each_state_has_its_torque_and_its_refusal(
    config, monkeypatch
):
    seen, after = set(), DriverState.after
    monkeypatch.setattr(DriverState, "after", lambda *pair: seen.add(pair) or after(*pair))
    for name, walk in WALKS.items():
        rig = Rig(config, "ideal").start().go(config.arm.home)
        for index, step in enumerate(walk.split()):
            action, state = step.split(":")
            act(rig, action)
            where, (torques, refusal) = f"{name}, step {index}: {step}", IN_STATE[state]
            assert rig.driver.state.name == state, where
            assert torques in (None, rig.torques()), where
            if refusal is None:
                rig.driver.grip(0.0)
            else:
                with pytest.raises(BusLostError if action == "unplug" else refusal):
                    rig.driver.grip(0.0)
    assert Rig(config, faults=["overheat"]).start().driver.state is DriverState.COOLING
    assert {(state, event) for state, row in TRANSITIONS.items() for event in row} <= seen


def test_nothing_is_sent_while_the_port_is_lent(config):
    rig = Rig(config, "ideal").start()
    rig.driver.lend_port()
    before = rig.twin.bus.sync_reads, rig.twin.bus.sync_writes
    rig.clock.sleep(0.2)
    with pytest.raises(BusyError, match="Another program has the servos' port"):
        rig.driver.park()
    assert (rig.twin.bus.sync_reads, rig.twin.bus.sync_writes) == before


def test_a_bus_that_is_lost_while_parking_is_planned_refuses_the_parking(config, monkeypatch):
    rig = Rig(config, "ideal").start()
    plan = rig.driver.paths.free_move

    def slow_plan(*arguments):
        act(rig, "unplug")
        return plan(*arguments)

    monkeypatch.setattr(rig.driver.paths, "free_move", slow_plan)
    with pytest.raises(BusLostError):
        rig.driver.park()
    assert rig.driver.state is DriverState.DISCONNECTED
    assert not rig.driver.moving


def test_the_docs_list_the_same_transitions():
    page = (Path(__file__).parents[4] / "docs/reference/driver.md").read_text()
    rows = re.findall(r"^\| `([A-Z_]+)` \|.*\|(.*)\|$", page, re.MULTILINE)
    documented = {state: set(re.findall(r"`([A-Z_]+)`", ends)) for state, ends in rows}
    assert documented == {
        s.name: {to.name for to in row.values()} for s, row in TRANSITIONS.items()
    }
