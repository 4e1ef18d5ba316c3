"""Between ROS messages and the Operator port's requests and answers."""

import math

from so101_core.errors import BadInputError
from so101_core.joints import JOINTS
from so101_core.operator import OperatorRequest
from so101_interfaces.msg import OwnerRequest
from so101_interfaces.srv import Answer

_ANSWERS = {Answer.Request.NO: False, Answer.Request.YES: True, Answer.Request.UNKNOWN: None}


def request_msg(request: OperatorRequest) -> OwnerRequest:
    joint = "" if request.joint is None else JOINTS[request.joint]
    return OwnerRequest(kind=request.kind, text=request.text, joint=joint, mass=float(request.mass))


def request_from(message: OwnerRequest) -> OperatorRequest:
    if message.joint and message.joint not in JOINTS:
        raise BadInputError(
            f"There is no joint {message.joint[:60]!r}.", f"Choose from: {', '.join(JOINTS)}."
        )
    if not 0 <= message.mass < math.inf:
        raise BadInputError(f"The mass is {message.mass}.", "Give kilograms, 0 or more.")
    joint = JOINTS.index(message.joint) if message.joint else None
    return OperatorRequest(message.kind, message.text, joint, message.mass)


def answer_msg(answer: bool | None) -> int:
    return int(next(code for code, meaning in _ANSWERS.items() if meaning == answer))


def answer_from(code: int) -> bool | None:
    if code not in _ANSWERS:
        raise BadInputError(f"The answer is {code}.", "Give 0 for no, 1 for yes, or 2 for unknown.")
    return _ANSWERS[code]
