"""Reads what people say of things: "pick up the small red cube and put it in the bowl"."""

import re
from dataclasses import dataclass

from so101_core.errors import BadInputError
from so101_core.moves import point
from so101_perception.things.colours import COLOURS

LONGEST = 200  # characters; one short sentence
_ANY_BLOCK = {"cube", "brick"}
_NOUNS = {
    "cube": {"cube"},
    "die": {"cube"},
    "brick": {"brick"},
    "cuboid": {"brick"},
    "bar": {"brick"},
    "block": _ANY_BLOCK,
    "wedge": {"wedge"},
    "ramp": {"wedge"},
    "triangle": {"wedge"},
    "prism": {"wedge"},
    "ball": {"ball"},
    "sphere": {"ball"},
    "cylinder": {"cylinder"},
    "rod": {"cylinder"},
    "disc": {"cylinder"},
    "bowl": {"bowl"},
    "dish": {"bowl"},
    "box": {"box"},
    "tray": {"box"},
    "bin": {"box", "bowl"},
    "container": {"box", "bowl"},
}
_SYNONYMS = {"gray": "grey", "violet": "purple"}
_SIZES = {
    word: (measure, sign)
    for measure, sign, stems in (
        ("volume", 1, "big bigger biggest large larger largest"),
        ("volume", -1, "small smaller smallest little tiny"),
        ("height", 1, "tall taller tallest"),
        ("height", -1, "flat flatter flattest low lower lowest"),
        ("length", 1, "long longer longest"),
        ("length", -1, "short shorter shortest"),
    )
    for word in stems.split()
}
_FILLERS = {"the", "a", "an", "and", "my", "that", "this", "thing", "object", "item", "one"}
# These would turn the meaning round, and a model of pictures would overlook them.
_NOT_UNDERSTOOD = re.compile(
    "no|not|except|but|without|other|left|right|behind|front|near|nearest|next|beside|between|"
    "under|above|all|every|both|or|then|on|in|from"
)
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_AT = re.compile(rf"\bat\s*\(?\s*({_NUMBER})[\s,]+({_NUMBER})\s*\)?$")
_PLACING = r"(?:place|put|drop|set|stack|move|leave|lay)"
_RELATION = r"(?:on top of|onto|on|into|inside of|inside|in|to)"
_TASK = re.compile(
    rf"(?:please )?(?:pick up|pick|take|grab|grasp|get|{_PLACING}) (.+?)(?: up)?"
    rf"(?:,? (?:and |then |and then )?{_PLACING} it(?: down)?)? "
    rf"((?:{_RELATION}|(?<=it )at) .+?)(?:,? please)?"
)


@dataclass(frozen=True)
class Description:
    text: str
    colours: tuple[str, ...] = ()
    nouns: frozenset[str] = frozenset()
    """Any of these shapes will do. Without one, any shape does."""
    size: tuple[str, int] | None = None
    """Volume, height or length; and 1 for the most of it, or -1 for the least."""
    near: tuple[float, float] | None = None
    """x and y in base_link, as from a click."""
    needs_model: bool = False
    """It has words that only a pretrained model knows."""

    @property
    def is_bare_point(self) -> bool:
        """As in "at 0.2 0.1", which names no thing there."""
        return self.near is not None and bool(_AT.fullmatch(self.text))


def clean(text: str) -> str:
    if len(text) > LONGEST or not (words := text.split()) or not " ".join(words).isprintable():
        raise BadInputError(
            f"{text[:60]!r} names nothing.", f"Give a few words, in at most {LONGEST} characters."
        )
    return " ".join(words).lower().rstrip(".!")


def parse_task(sentence: str) -> tuple[str, str]:
    """The words for the thing, and those for its destination."""
    if not (found := _TASK.fullmatch(clean(sentence))):
        raise BadInputError(
            f"{sentence[:80]!r} does not say what to put where.",
            "Say it like this: 'pick up the red cube and place it in the bowl'.",
        )
    return found[1], found[2]


def bare(text: str) -> str:
    """Without the preposition and the article: "bowl" for "into the bowl"."""
    return re.sub(rf"^(?:{_RELATION} )?(?:the |a |an |my )?", "", clean(text))


def sentence_for(what: str, where: str) -> str:
    hollow = describe(where, to_pick=False).nouns & {"bowl", "box"}
    return f"Put the {bare(what)} {'in' if hollow else 'on'} the {bare(where)}"


def describe(text: str, to_pick: bool = True) -> Description:
    text = rest = bare(text)
    near = None
    if place := _AT.search(text):
        near, rest = point((float(place[1]), float(place[2]), 0))[:2], text[: place.start()]
    words = [_SYNONYMS.get(word, word) for word in re.findall(r"[^\W_]+", rest)]
    if not words and near is None:
        raise BadInputError(f"{text[:60]!r} names nothing.", "Give a colour, a shape or a name.")
    if refused := [word for word in words if _NOT_UNDERSTOOD.fullmatch(word)]:
        raise BadInputError(
            f"so101 does not understand {refused[0]!r} in {text[:80]!r}.",
            "Name one thing by its colour, size or kind, or as 'the thing at X Y'.",
        )
    nouns = frozenset().union(*(_NOUNS.get(word, ()) for word in words[-1:]))
    if to_pick and words[-1:] == ["box"]:
        nouns = frozenset(_ANY_BLOCK)
    known = (*COLOURS, *_SIZES, *_FILLERS)
    return Description(
        text=text,
        colours=tuple(dict.fromkeys(word for word in words if word in COLOURS)),
        nouns=nouns,
        size=next((_SIZES[word] for word in words if word in _SIZES), None),
        near=near,
        needs_model=any(word not in known for word in (words[:-1] if nouns else words)),
    )
