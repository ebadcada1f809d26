"""Undoes what typesetting did to a sequence of glyphs: detached accents and vertical writing."""

import cython
from cython.cimports.cpython.unicode import Py_UNICODE_ISSPACE
from cython.cimports.pagebeam.content.glyphs import Glyph, Pen
from cython.cimports.pagebeam.content.items import Style
from cython.cimports.pagebeam.content.writing_systems import is_cjk, is_letter, is_mark, is_rtl

from pagebeam.content.bidi import order_visually
from pagebeam.content.rotation import DESCENT

# In ems.
SAME_BASELINE = cython.declare(cython.double, 0.1)
ACCENT_REACH = cython.declare(cython.double, 0.6)  # How far above or below its letter an accent's origin may be.
MIN_PITCH = cython.declare(cython.double, 0.4)  # From one character of vertical writing to the next.
MAX_PITCH = cython.declare(cython.double, 1.15)  # Lines of horizontal writing lie further apart.
IDEOGRAPH_TOP = cython.declare(cython.double, 0.88)  # Above the baseline.
MIN_HYPHEN = cython.declare(cython.double, 0.1)  # A soft hyphen that is narrower is not shown.

MIN_VERTICAL_STEPS = cython.declare(cython.int, 2)
SAME_WIDTH = 1.05  # Bitmaps are a whole number of dots wide.
FEWEST_LETTERS = 8  # A few letters are equally wide in any font.

NEGATION = cython.declare(cython.uint, 0x338)  # TeX draws this stroke first, and then the sign that it crosses out.
_ACCENTS: dict[int, int] = {
    ord(spacing): ord(combining)
    for spacing, combining in zip(
        "`´^ˆ~˜¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
}


def unshape(glyphs: list[Glyph]) -> list[Glyph]:
    """The glyphs with one code for all spaces, accents after their letters, and each line in its pen's direction.

    One pass finds out which of the steps a page needs. Most need none.
    """
    marked: cython.bint = False
    reordered: cython.bint = False
    ideographs: cython.bint = False
    for glyph in glyphs:
        code: cython.uint = glyph.code
        if code < 32 or code > 0x7D or code == 0x5E or code == 0x60:
            glyph.code = _plain_code(glyph)
            marked = marked or _is_accent(code) or is_mark(code)
            reordered = reordered or is_rtl(code)
            ideographs = ideographs or _stands_upright(code)
        reordered = reordered or glyph.pen.turn == 2
    if reordered:
        glyphs = order_visually(glyphs)
    if marked:
        _attach_marks(glyphs)
    if ideographs:
        _turn_vertical(glyphs)
    return glyphs


@cython.cfunc
def _plain_code(glyph: Glyph) -> cython.uint:
    code: cython.uint = glyph.code
    if 0xD800 <= code < 0xE000 or code > 0x10FFFF:
        return 0xFFFD
    if glyph.pen.confidence == 0:
        return code
    if code == 0xAD:  # Many fonts give this code to their only hyphen.
        return ord("-") if glyph.advance > MIN_HYPHEN * glyph.pen.style.size else 0x200B
    return 32 if Py_UNICODE_ISSPACE(code) and not 0x1C <= code <= 0x1F and code != 0x85 else code


@cython.cfunc
def _is_accent(code: cython.uint) -> cython.bint:
    return (code == 0x5E or code == 0x60 or 0x7E <= code < 0x300) and code in _ACCENTS


@cython.cfunc
def _stands_upright(code: cython.uint) -> cython.bint:
    return is_cjk(code) or 0xAC00 <= code <= 0xD7A3


@cython.cfunc
def _attach_marks(glyphs: list[Glyph]) -> None:
    """Makes each accent a combining mark that follows its letter, in the letter's own place."""
    index: cython.Py_ssize_t
    for index in range(len(glyphs)):
        mark: Glyph = glyphs[index]
        code: cython.uint = mark.code
        spacing: cython.bint = _is_accent(code)
        if not (spacing or (code >= 0x300 and is_mark(code) and not is_rtl(code))):
            continue
        before: Glyph = glyphs[max(index - 1, 0)]
        after: Glyph = glyphs[min(index + 1, len(glyphs) - 1)]
        negates: cython.bint = code == NEGATION and after is not mark and abs(mark.along(after)) < after.advance / 4
        if negates or (_carries(after, mark) and not _carries(before, mark) and not 0x370 <= code < 0x2000):
            base: Glyph = after
            glyphs[index], glyphs[index + 1] = base, mark
            base.space_before = mark.space_before
        elif _carries(before, mark) or (not spacing and _is_near(before, mark)):
            base = before
        else:
            continue
        if not spacing and base is before:  # It may have been given room of its own.
            base.advance = max(base.advance, min(base.along(mark) + mark.advance, base.advance + mark.advance))
        mark.code = _ACCENTS.get(code, code)
        if base.code == ord("ı"):  # TeX takes the dot off an i to make room for the accent.
            base.code = ord("i")
        if mark.pen.confidence < base.pen.confidence:
            base.pen = base.pen.doubting(mark.pen.confidence)
        mark.x, mark.y, mark.advance, mark.pen, mark.space_before = base.x, base.y, base.advance, base.pen, False


@cython.cfunc
def _carries(base: Glyph, mark: Glyph) -> cython.bint:
    centre: float = base.along(mark) + mark.advance / 2
    margin: float = base.advance / 10
    on_top: cython.bint = margin < centre < base.advance - margin and _is_near(base, mark)
    return on_top and is_letter(base.code) and base.code not in _ACCENTS


@cython.cfunc
def _is_near(base: Glyph, mark: Glyph) -> cython.bint:
    size: float = base.pen.style.size
    return base.code != 32 and abs(base.across(mark)) < ACCENT_REACH * size and abs(base.along(mark)) < 2 * size


def find_typewriters(glyphs: list[Glyph]) -> None:
    """Marks as monospaced each nameless font, such as TeX's bitmaps, whose letters are all equally wide."""
    widths: dict[Style, dict[int, float]] = {}
    for glyph in glyphs:
        if not glyph.pen.style.font and ord("a") <= glyph.code <= ord("z"):
            widths.setdefault(glyph.pen.style, {})[glyph.code] = glyph.advance
    style: Style
    for style, letters in widths.items():
        style.mono = len(letters) >= FEWEST_LETTERS and max(letters.values()) < SAME_WIDTH * min(letters.values())


@cython.cfunc
def _turn_vertical(glyphs: list[Glyph]) -> None:
    """Gives columns of upright CJK characters a pen that writes downwards."""
    count: cython.Py_ssize_t = len(glyphs)
    start: cython.Py_ssize_t = 0
    ideographs: cython.Py_ssize_t = 0
    turned: cython.Py_ssize_t = 0
    stubs: list[list[Glyph]] = []  # Too short to tell: the end of a paragraph, or a lone character.
    index: cython.Py_ssize_t
    for index in range(1, count + 1):
        last: Glyph = glyphs[index - 1]
        ideographs += _stands_upright(last.code)
        if index < count and (_is_below(last, glyphs[index]) or _shares_square(glyphs, index)):
            continue
        if 1 < index < count and _shares_square(glyphs, index - 1):
            continue
        if 2 * ideographs > index - start:
            if index - start > MIN_VERTICAL_STEPS:
                _write_down(glyphs[start:index])
                turned += index - start
            elif turned and not (_is_beside(glyphs, start - 1) or _is_beside(glyphs, index - 1)):
                stubs.append(glyphs[start:index])
        start, ideographs = index, 0
    if 2 * turned > count:
        for stub in stubs:
            _write_down(stub)


@cython.cfunc
def _is_beside(glyphs: list[Glyph], index: cython.Py_ssize_t) -> cython.bint:
    """Whether the glyph after this one follows it as in horizontal writing."""
    if index + 1 == len(glyphs):
        return False
    last: Glyph = glyphs[index]
    size: float = last.pen.style.size
    level: cython.bint = abs(last.across(glyphs[index + 1])) < SAME_BASELINE * size
    return level and last.pen.turn == glyphs[index + 1].pen.turn and 0 < last.along(glyphs[index + 1]) < 2 * size


@cython.cfunc
def _is_below(last: Glyph, glyph: Glyph) -> cython.bint:
    size: float = last.pen.style.size
    return abs(last.along(glyph)) < MIN_PITCH * size < last.across(glyph) < MAX_PITCH * size


@cython.cfunc
def _shares_square(glyphs: list[Glyph], index: cython.Py_ssize_t) -> cython.bint:
    """Whether this glyph is the second of two digits that stand side by side in a column, over an ideograph."""
    first: Glyph = glyphs[index - 1]
    if not (ord("0") <= first.code <= ord("9") and ord("0") <= glyphs[index].code <= ord("9")):
        return False
    if index + 1 == len(glyphs) or not _stands_upright(glyphs[index + 1].code):
        return False
    return _is_beside(glyphs, index - 1) and _is_below(first, glyphs[index + 1])


@cython.cfunc
def _write_down(column: list[Glyph]) -> None:
    pairs: list[int] = [index for index in range(1, len(column)) if _shares_square(column, index)]
    for glyph in column:
        pen: Pen = glyph.pen
        size: float = pen.style.size
        glyph.x += size * (DESCENT * pen.dx + IDEOGRAPH_TOP * pen.dy)
        glyph.y += size * (DESCENT * pen.dy - IDEOGRAPH_TOP * pen.dx)
        glyph.advance = size
        glyph.pen = Pen(pen.style, -pen.dy, pen.dx, pen.mcid)
        glyph.pen.confidence = pen.confidence
    for index in pairs:
        first, second = column[index - 1], column[index]
        first.advance = second.advance = first.advance / 2
        second.x, second.y = first.x + first.advance * first.pen.dx, first.y + first.advance * first.pen.dy
