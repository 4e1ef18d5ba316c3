"""What a twin's judge says of a job that has ended. Its truth reaches no controller."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from so101.session.base import Session
from so101_core.errors import CollisionError, MisplacedError, ServoFaultError

if TYPE_CHECKING:
    from so101_act.rollout.judging import Judgement


def judged(session: Session) -> dict[str, object]:
    """For a command's result. Empty on a real arm."""
    if (verdict := session.verdict()) is None:
        return {}
    return {"judge": {name: verdict[name] for name in ("placed", "error_mm")}}


def twin_judgement(verdict: Mapping[str, Any]) -> "Judgement":
    """From the fields of the twin's Verdict, by the evaluation's success at 40 mm."""
    from so101_act.rollout.judging import Judgement, judgement
    from so101_sim.judge import SUCCESS_MM

    witness = "The twin's judge"
    if verdict["violation"] == "collision":
        text = f"{witness} saw the arm hit something with {verdict['peak_force_n']:.0f} N."
        return Judgement("failure", text, CollisionError)
    if verdict["violation"]:
        return Judgement("failure", f"{witness} saw a servo's protection trip.", ServoFaultError)
    found = judgement(witness, verdict["error_mm"] / 1e3, SUCCESS_MM / 1e3, verdict["lifted"])
    if found.verdict == "success" and not verdict["placed"]:
        text = f"{found.sentence} But it did not lie there, flat and free of the arm, in time."
        return Judgement("failure", text, MisplacedError)
    return found
