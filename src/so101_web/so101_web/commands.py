"""What a tab may send. Units are SI, and positions are in base_link."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from so101_core.errors import BadInputError
from so101_core.joints import JOINTS

LARGEST = 1024  # bytes; room for a pick's two descriptions
Task = Literal["pick", "home", "policy", "doctor"]
_Metres = Annotated[float, Field(ge=-2, le=2)]


class _Command(BaseModel, extra="forbid", allow_inf_nan=False, strict=True):
    pass


class Seen(_Command):
    """The tab has taken in what it was sent, and may be sent more."""

    do: Literal["seen"]


class Stop(_Command):
    do: Literal["stop"]


class Start(_Command):
    do: Task
    what: str = ""
    where: str = ""
    """Words for a pick. Without any, it is the cube and the plate."""


class Turn(_Command):
    do: Literal["turn"]
    joint: Annotated[int, Field(ge=0, lt=len(JOINTS))]
    angle: float


class Reach(_Command):
    do: Literal["reach"]
    position: tuple[_Metres, _Metres, _Metres]


class Lay(_Command):
    do: Literal["lay"]
    thing: Literal["cube", "plate"]
    position: tuple[_Metres, _Metres]


class Inject(_Command):
    do: Literal["inject"]
    fault: str
    """NAME or NAME:JOINT. Empty puts the twin right."""


Command = Seen | Stop | Start | Turn | Reach | Lay | Inject
_COMMANDS: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="do")])


def parse_command(text: str | bytes) -> Command:
    try:
        return _COMMANDS.validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]["msg"][:120]
        raise BadInputError(f"That is no command: {problem}.", "Reload the page.") from None
