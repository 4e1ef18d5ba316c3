"""What a tab may send. Units are SI, and positions are in base_link."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from so101_core.errors import BadInputError
from so101_core.joints import JOINTS

LARGEST = 4096  # bytes; room for a name and two descriptions, in any script
_Metres = Annotated[float, Field(ge=-2, le=2)]


class _Command(BaseModel, extra="forbid", allow_inf_nan=False, strict=True):
    pass


class Seen(_Command):
    """The tab has taken in what it was sent, and may be sent more."""

    do: Literal["seen"]


class Stop(_Command):
    do: Literal["stop"]


class Start(_Command):
    """A job that needs no settings."""

    do: Literal["home", "doctor", "setup"]


class _InWords(_Command):
    what: str = ""
    where: str = ""
    """Without any words, it is the cube and the plate."""


class Pick(_InWords):
    do: Literal["pick"]


class Record(_InWords):
    do: Literal["record"]
    name: str
    episodes: int
    move_plate: bool = True
    """Whether the arm parks now and then, and asks for the plate to be moved."""


class Learn(_InWords):
    do: Literal["learn"]
    name: str
    resume: bool = False
    """The run goes on with the settings that it has, and the others here do not count."""
    episodes: int = 250
    minutes: float = 24.0
    move_plate: bool = True


class RunPolicy(_Command):
    do: Literal["policy"]
    name: str = ""
    """Of a run. Empty for the policy that the page was started with."""


class Answer(_Command):
    do: Literal["answer"]
    question: int
    answer: bool | None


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


Task = Start | Pick | Record | Learn | RunPolicy
Command = Seen | Stop | Task | Answer | Turn | Reach | Lay | Inject
_COMMANDS: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="do")])


def parse_command(text: str | bytes) -> Command:
    try:
        return _COMMANDS.validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]["msg"][:120]
        raise BadInputError(f"That is no command: {problem}.", "Reload the page.") from None
