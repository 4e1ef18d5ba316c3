"""What a tab may send. Units are SI, and positions are in base_link."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from so101_core.errors import BadInputError
from so101_core.joints import JOINTS

LARGEST = 1024
"""Bytes."""
Task = Literal["pick", "home", "policy", "doctor"]
_Metres = Annotated[float, Field(ge=-2, le=2)]


class _Order(BaseModel, extra="forbid", allow_inf_nan=False, strict=True):
    pass


class Seen(_Order):
    """The tab has taken in what it was sent, and may be sent more."""

    do: Literal["seen"]


class Stop(_Order):
    do: Literal["stop"]


class Start(_Order):
    do: Task


class Turn(_Order):
    do: Literal["turn"]
    joint: Annotated[int, Field(ge=0, lt=len(JOINTS))]
    angle: float


class Reach(_Order):
    do: Literal["reach"]
    position: tuple[_Metres, _Metres, _Metres]


class Lay(_Order):
    do: Literal["lay"]
    thing: Literal["cube", "plate"]
    position: tuple[_Metres, _Metres]


class Inject(_Order):
    do: Literal["inject"]
    fault: str
    """NAME or NAME:JOINT. Empty puts the twin right."""


Order = Seen | Stop | Start | Turn | Reach | Lay | Inject
_ORDERS: TypeAdapter[Order] = TypeAdapter(Annotated[Order, Field(discriminator="do")])


def parse_order(text: str | bytes) -> Order:
    try:
        return _ORDERS.validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]["msg"][:120]
        raise BadInputError(f"That is no order: {problem}. Reload the page.") from None
