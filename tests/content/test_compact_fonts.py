import io
import random

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.psCharStrings import T2CharString

from pagebeam.content.compact_fonts import glyph_names


def program(names):
    """A font that fontTools compiles, in whichever formats make its tables smallest."""
    order = [".notdef", *names.values()]
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder(order)
    builder.setupCFF("Test", {"ItalicAngle": -14.04}, {name: T2CharString(program=["endchar"]) for name in order}, {})
    fonts = builder.font["CFF "].cff
    fonts[0].Encoding = [names.get(code, ".notdef") for code in range(256)]
    fonts.compile(written := io.BytesIO(), builder.font)
    return written.getvalue()


@pytest.mark.parametrize("codes", [[80], [3, 90, 17, 200], range(40, 240), [*range(5, 60), *range(100, 130)]])
def test_each_code_has_its_glyphs_name(codes):
    names = {code: f"parenleftbig{code}" for code in codes}
    assert glyph_names(program(names)) == names


def test_a_standard_name_is_left_empty():
    assert glyph_names(program({7: "A", 9: "summationtext"})) == {7: "", 9: "summationtext"}


def test_damage_raises_nothing():
    whole, chance = program({code: f"g{code}" for code in range(1, 99, 3)}), random.Random(0)
    for _ in range(500):
        damaged = bytearray(whole[: chance.randrange(1, 3 * len(whole))])
        damaged[chance.randrange(min(len(damaged), 80))] = chance.randrange(256)
        assert all(isinstance(name, str) for name in glyph_names(bytes(damaged)).values())
