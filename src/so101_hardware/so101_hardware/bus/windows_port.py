"""A serial port on Windows, which gives it to one program at a time."""

import errno
import time

import serial

from so101_core.errors import BadInputError

ERRORS = (OSError,)
_POLL_PERIOD = 0.0002  # s; about as long as a servo's reply takes on the wire
_COARSEST_CLOCK = 0.001  # s; a tenth of the driver's period
# pyserial keeps only the text of Windows' error. A port that is in use gives "access denied".
_NUMBERS = {"FileNotFoundError": errno.ENOENT, "PermissionError": errno.EBUSY}


def open_exclusively(path: str, baud_rate: int) -> serial.Serial:
    if (step := time.get_clock_info("monotonic").resolution) > _COARSEST_CLOCK:
        raise BadInputError(
            f"This Python's clock has steps of {step * 1e3:.0f} ms, too coarse to control an arm.",
            "On Windows, install so101 with Python 3.13 or later.",
        )
    try:
        return serial.Serial(path, baud_rate, timeout=0, write_timeout=1)
    except serial.SerialException as error:
        number = next((n for name, n in _NUMBERS.items() if name in str(error)), errno.EINVAL)
        raise OSError(number, str(error)) from None


def read(port: serial.Serial, timeout: float) -> bytes:
    """It polls, since pyserial sets the whole port up again for each new timeout."""
    deadline = time.monotonic() + timeout
    while True:
        late = time.monotonic() >= deadline
        if (data := bytes(port.read(4096))) or late:
            return data
        time.sleep(_POLL_PERIOD)


def close(port: serial.Serial) -> None:
    port.close()


def permission_remedy(path: str) -> str:
    return f"Ask the computer's administrator for the use of {path}"
