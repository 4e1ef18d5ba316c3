"""The parts of linux/videodev2.h that capture needs. A test compares them with the header."""

from ctypes import Structure, Union, c_char, c_long, c_uint8, c_uint32, c_ulong, c_void_p, sizeof

BUF_TYPE_VIDEO_CAPTURE = 1
MEMORY_MMAP = 1
CAP_VIDEO_CAPTURE = 0x1
CAP_STREAMING = 0x04000000
CAP_DEVICE_CAPS = 0x80000000
BUF_FLAG_ERROR = 0x40
BUF_FLAG_TIMESTAMP_MASK = 0xE000
BUF_FLAG_TIMESTAMP_MONOTONIC = 0x2000
FRMSIZE_TYPE_DISCRETE = 1
PIX_FMT_MJPEG = int.from_bytes(b"MJPG", "little")
PIX_FMT_JPEG = int.from_bytes(b"JPEG", "little")
PIX_FMT_YUYV = int.from_bytes(b"YUYV", "little")


def _words(names: str) -> list[tuple[str, type[c_uint32]]]:
    return [(name, c_uint32) for name in names.split()]


class Capability(Structure):
    _fields_ = (
        ("driver", c_char * 16),
        ("card", c_char * 32),
        ("bus_info", c_char * 32),
        *_words("version capabilities device_caps"),
        ("reserved", c_uint32 * 3),
    )


class _Pixels(Structure):
    _fields_ = tuple(_words("width height pixelformat field bytesperline sizeimage"))


class _AnyFormat(Union):
    # Other members of the kernel's union hold pointers, which set its alignment.
    _fields_ = (("pix", _Pixels), ("raw_data", c_uint8 * 200), ("pointer", c_void_p))


class V4l2Format(Structure):
    _fields_ = (("type", c_uint32), ("fmt", _AnyFormat))


class StreamParameters(Structure):
    _fields_ = (
        *_words("type capability capturemode numerator denominator"),
        ("rest", c_uint8 * 184),
    )


class FrameSize(Structure):
    _fields_ = (*_words("index pixel_format type width height"), ("rest", c_uint32 * 6))


class BufferRequest(Structure):
    _fields_ = tuple(_words("count type memory capabilities flags"))


class _BufferLocation(Union):
    _fields_ = (("offset", c_uint32), ("userptr", c_ulong))


class Buffer(Structure):
    _fields_ = (
        *_words("index type bytesused flags field"),
        ("tv_sec", c_long),
        ("tv_usec", c_long),
        ("timecode", c_uint32 * 4),
        *_words("sequence memory"),
        ("m", _BufferLocation),
        *_words("length reserved2 request_fd"),
    )


def _request(number: int, argument: type, direction: int = 3) -> int:
    return direction << 30 | sizeof(argument) << 16 | ord("V") << 8 | number


QUERYCAP = _request(0, Capability, direction=2)
S_FMT = _request(5, V4l2Format)
REQBUFS = _request(8, BufferRequest)
QUERYBUF = _request(9, Buffer)
QBUF = _request(15, Buffer)
DQBUF = _request(17, Buffer)
STREAMON = _request(18, c_uint32, direction=1)
G_PARM = _request(21, StreamParameters)
S_PARM = _request(22, StreamParameters)
ENUM_FRAMESIZES = _request(74, FrameSize)
