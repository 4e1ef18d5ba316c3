"""The states of the driver's life cycle, and every transition between them."""

from enum import Enum, auto


class DriverState(Enum):
    DISCONNECTED = auto()
    """Waiting for six servos that are fit to be driven. They keep whatever goal they have."""
    ACTIVE = auto()
    """The torque is on. Only in this state are commands accepted, and only without a fault."""
    PARKING = auto()
    """Folding the arm, and then fading its torque out."""
    PARKED = auto()
    """Folded, with the torque off, until it is woken."""
    PARKING_HOT = auto()
    """Parking because a servo is hot."""
    HOLDING_HOT = auto()
    """A servo is hot, and the arm is not parking, so its torque is still on."""
    COOLING = auto()
    """Parked with a hot servo. It cannot be woken, and wakes by itself once that has cooled."""
    LENT = auto()
    """The port is closed for another program, such as the doctor."""
    LENT_PARKED = auto()
    """Lent, and PARKED again afterwards."""
    LENT_COOLING = auto()
    """Lent, and COOLING again afterwards."""

    def __init__(self, _value: int) -> None:
        # Attributes, and not properties, since each cycle reads them several times.
        self.engaged = self.name in ("ACTIVE", "PARKING", "PARKING_HOT", "HOLDING_HOT")
        """The driver writes the servos' goals."""
        self.parking = self.name in ("PARKING", "PARKING_HOT")
        self.parked = self.name in ("PARKED", "COOLING", "LENT_PARKED", "LENT_COOLING")
        self.hot = self.name in ("PARKING_HOT", "HOLDING_HOT", "COOLING", "LENT_COOLING")
        self.lent = self.name in ("LENT", "LENT_PARKED", "LENT_COOLING")

    def after(self, event: "DriverEvent") -> "DriverState":
        """An event that the table does not list for this state changes nothing."""
        return TRANSITIONS[self].get(event, self)


class DriverEvent(Enum):
    ENGAGED = auto()
    """The arm has passed its checks, and its torque has been switched on."""
    DISCONNECTED = auto()
    """A servo has fallen silent, or the port was closed."""
    PARK = auto()
    PARKING_FAILED = auto()
    """The folding move was stopped or blocked."""
    TORQUE_OFF = auto()
    """The torque of the folded arm is off, or a hot arm was found with its torque off."""
    WAKE = auto()
    OVERHEATED = auto()
    COOLED = auto()
    LEND = auto()
    TAKE_BACK = auto()


_State, _Event = DriverState, DriverEvent

TRANSITIONS: dict[DriverState, dict[DriverEvent, DriverState]] = {
    _State.DISCONNECTED: {
        _Event.ENGAGED: _State.ACTIVE,
        _Event.TORQUE_OFF: _State.COOLING,
        _Event.LEND: _State.LENT,
    },
    _State.ACTIVE: {
        _Event.PARK: _State.PARKING,
        _Event.OVERHEATED: _State.HOLDING_HOT,
        _Event.DISCONNECTED: _State.DISCONNECTED,
    },
    _State.PARKING: {
        _Event.TORQUE_OFF: _State.PARKED,
        _Event.PARKING_FAILED: _State.ACTIVE,
        _Event.OVERHEATED: _State.PARKING_HOT,
        _Event.DISCONNECTED: _State.DISCONNECTED,
    },
    _State.PARKED: {
        _Event.WAKE: _State.DISCONNECTED,
        _Event.OVERHEATED: _State.COOLING,
        _Event.LEND: _State.LENT_PARKED,
    },
    # A hot arm that is disconnected forgets the heat, so that it tries to park when it is back.
    _State.PARKING_HOT: {
        _Event.TORQUE_OFF: _State.COOLING,
        _Event.PARKING_FAILED: _State.HOLDING_HOT,
        _Event.COOLED: _State.PARKING,
        _Event.DISCONNECTED: _State.DISCONNECTED,
    },
    _State.HOLDING_HOT: {
        _Event.PARK: _State.PARKING_HOT,
        _Event.COOLED: _State.ACTIVE,
        _Event.DISCONNECTED: _State.DISCONNECTED,
    },
    _State.COOLING: {_Event.COOLED: _State.DISCONNECTED, _Event.LEND: _State.LENT_COOLING},
    _State.LENT: {_Event.TAKE_BACK: _State.DISCONNECTED},
    _State.LENT_PARKED: {_Event.TAKE_BACK: _State.PARKED},
    _State.LENT_COOLING: {_Event.TAKE_BACK: _State.COOLING},
}
