"""Colours as a camera shows them."""

import math

import numpy as np
import pytest

from so101_perception.things.colours import colouring, possible_colours
from so101_perception.things.matching import colour_cost


@pytest.mark.parametrize("words", [("orange",), ("blue",), ("white", "orange")])
def test_glare_on_a_white_thing_is_no_other_colour(words):
    def seen(side):
        pixels = np.array([(255, 255, 255)] * 70 + [side] * 30, np.uint8)
        return colouring(possible_colours(pixels, 900.0))

    white = seen((200, 200, 200))
    assert white.likeness(words[-1]) > 0.55  # A burnt-out pixel may have any colour.
    assert colour_cost(words, white, closely=True) == math.inf
    tinted = seen({"orange": (250, 140, 40), "blue": (50, 110, 240)}[words[-1]])
    assert colour_cost(words, tinted, closely=True) < math.inf
