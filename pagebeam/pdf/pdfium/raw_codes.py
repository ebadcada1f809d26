"""Undoes what PDFium does to unmapped glyphs, whose codes it takes for characters.

It reverses and mirrors the stretches round codes that would be Hebrew or Arabic, and no longer says that those are
unmapped. And of two glyphs in a row with the code of a space, it keeps one.
"""

from itertools import pairwise

from pagebeam.content.glyphs import Glyph

MIRRORED = dict(zip(b"()<>[]{}\xab\xbb", b")(><][}{\xbb\xab", strict=True))
SAME_LINE = 0.6  # In ems.
SAME_GAP = 0.08  # Of a glyph's width.


def in_line_order(glyphs: list[Glyph], reversed_ones: set[Glyph]) -> list[Glyph]:
    """The glyphs, with each line that has one of these sorted by place."""
    lines: list[list[Glyph]] = []
    for glyph in glyphs:
        if not lines or abs(lines[-1][0].across(glyph)) > SAME_LINE * glyph.pen.style.size:
            lines.append([])
        lines[-1].append(glyph)
    for line in lines:
        if not reversed_ones.isdisjoint(line):
            line.sort(key=line[0].along)
            for glyph in line:
                glyph.space_before = False
    return [glyph for line in lines for glyph in line]


def doubled(glyphs: list[Glyph]) -> list[Glyph]:
    """The unmapped glyphs of code 32 that are followed by just the room for another."""
    return [
        glyph
        for glyph, after in pairwise(glyphs)
        if glyph.code == 32
        and glyph.pen.confidence == 0
        and abs(glyph.along(after) - 2 * glyph.advance) < SAME_GAP * glyph.advance
    ]
