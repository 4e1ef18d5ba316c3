"""Requests as people type them."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from so101_core.errors import BadInputError
from so101_perception.things.words import describe, parse_task


@pytest.mark.parametrize(
    ("sentence", "colours", "thing", "place"),
    [
        ("pick up the red cube and place it in the bowl", ("red",), {"cube"}, {"bowl"}),
        ("Put the BLUE brick on the green cube.", ("blue",), {"brick"}, {"cube"}),
        ("  grab my gray ball,  then drop it into the tray!", ("grey",), {"ball"}, {"box"}),
        (
            "stack the red and white block on top of the die",
            ("red", "white"),
            {"cube", "brick"},
            {"cube"},
        ),
        ("pick the pink thing up and put it in the bin", ("pink",), set(), {"box", "bowl"}),
    ],
)
def test_a_sentence_gives_the_thing_and_its_place(sentence, colours, thing, place):
    what, where = parse_task(sentence)
    wanted = describe(what)
    assert (wanted.colours, wanted.nouns, wanted.needs_model) == (colours, thing, False)
    assert describe(where, to_pick=False).nouns == place


def test_points_sizes_and_other_words():
    assert describe("thing at 2e-1, -.1").near == (0.2, -0.1)
    assert describe("at 0.2 0.1").is_bare_point
    assert describe("the tallest cylinder").size == ("height", 1)
    assert describe("red battery").needs_model


@pytest.mark.parametrize(
    "text", ["", " ", "?", "not red", "cube left of the bowl", "red " * 99, "a\0", "at 200 100"]
)
def test_words_that_could_be_misread_are_refused(text):
    with pytest.raises(BadInputError):
        describe(text)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            ["put", "the", "red", "cube", "in", "on", "at", "it", "and", "1e999", "0.1", ","]
        )
        | st.text()
    )
)
def test_any_text_is_read_or_refused(words):
    with suppress(BadInputError):
        what, where = parse_task(" ".join(["put", *words]))
        assert describe(what).text
        assert describe(where, to_pick=False).text
