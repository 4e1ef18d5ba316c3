"""Who answers on the bus, how reliably, and who hides under another id or baud rate."""

from collections.abc import Collection
from dataclasses import dataclass

from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.replies import TELEMETRY_SIZE, TELEMETRY_START, ServoTelemetry
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.joint_map import SERVO_IDS

QUICK_ROUNDS = 20  # sync reads; enough that a flaky servo answers at least once

_SILENT_ROUNDS = 10  # sync reads without any reply, after which the bus is taken for dead
_CALLS = 10  # garbled replies that prove a shared id; a bad cable seldom garbles so many
_PINGS = 3  # pings at each baud rate, so that one lost reply hides no servo
_SETTINGS_SIZE = 24  # bytes from MIN_POSITION to HOMING_OFFSET, which hold a calibration
# Two replies that are alike can merge into a sound one. Servos differ in their readings, or else in
# their calibrations.
_TELLING_BLOCKS = ((TELEMETRY_START, TELEMETRY_SIZE), (sts.MIN_POSITION.address, _SETTINGS_SIZE))


@dataclass
class Presence:
    id: int
    asked: int = 0
    answered: int = 0
    telemetry: ServoTelemetry | None = None
    shared: bool = False
    """Several servos answer to this id."""

    @property
    def responding(self) -> bool:
        return self.answered > 0 and not self.shared

    @property
    def loss(self) -> float:
        return 1 - self.answered / self.asked


@dataclass(frozen=True)
class Address:
    id: int
    baud_rate: int


def roll_call(bus: ServoBus, rounds: int) -> list[Presence]:
    """Ask the arm's six ids this many times."""
    servos = {servo: Presence(servo) for servo in SERVO_IDS}
    for done in range(rounds):
        if done == _SILENT_ROUNDS and not any(servo.answered for servo in servos.values()):
            break
        readings = bus.telemetry(SERVO_IDS)
        for servo in servos.values():
            servo.asked += 1
            if servo.id in readings:
                servo.answered, servo.telemetry = servo.answered + 1, readings[servo.id]
    # Sharing an id leaves another id empty.
    if any(not servo.answered for servo in servos.values()) and bus.anyone_there():
        for servo in servos.values():
            servo.shared = is_shared(bus, servo.id)
    return list(servos.values())


def is_shared(bus: ServoBus, servo: int) -> bool:
    """Two servos on one id talk over each other nearly always. A bad cable seldom garbles."""
    return any(_garbles(bus, servo, *block) for block in _TELLING_BLOCKS)


def _garbles(bus: ServoBus, servo: int, address: int, count: int) -> bool:
    clean = muddled = 0
    for call in range(4 * _CALLS):
        replies, heard = bus.call_on(servo, address, count)
        clean += replies == 1
        muddled += heard and replies != 1
        if clean > _CALLS // 3 or muddled == _CALLS or (call == 3 and not clean + muddled):
            break
    return muddled == _CALLS


@dataclass(frozen=True)
class Search:
    found: list[Address]
    refused_rates: list[int]
    """Those that the adapter does not have, at which nobody could be asked."""

    @property
    def gap(self) -> str:
        """A sentence to add to any claim that a servo is absent; empty if all rates were tried."""
        if not self.refused_rates:
            return ""
        rates = ", ".join(map(str, self.refused_rates))
        return f" The adapter refuses {rates} baud, so a servo set to that would not be found."


def search(bus: ServoBus, baud_rate: int, known: Collection[int] = ()) -> Search:
    """Servos under any id at any rate, but for the `known` ids at `baud_rate`, the bus's own."""
    found, refused = [], []
    try:
        for rate in sorted({baud_rate, *sts.BAUD_RATES}, key=lambda rate: rate != baud_rate):
            if not bus.link.set_baud_rate(rate):
                refused.append(rate)
            elif any(bus.anyone_there() for _ in range(_PINGS)):
                ids = [i for i in range(sts.HIGHEST_ID + 1) if rate != baud_rate or i not in known]
                answering = bus.sweep(ids, rate) or bus.sweep(ids, rate)
                found += [Address(servo, rate) for servo in sorted(answering)]
    finally:
        bus.link.set_baud_rate(baud_rate)
    return Search(found, sorted(refused))
