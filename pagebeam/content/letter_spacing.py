"""Closes the gaps between letters that are no spaces: those of tracking, and those of glyphs that are too narrow."""

from collections import Counter
from statistics import median

import cython
from cython.cimports.pagebeam.content.glyphs import Glyph
from cython.cimports.pagebeam.content.writing_systems import is_letter

# In ems.
SAME_BASELINE = cython.declare(cython.double, 0.1)
MIN_TRACKING = cython.declare(cython.double, 0.08)
MAX_TRACKING = cython.declare(cython.double, 0.65)  # Letters further apart are the cells of a table.
MAX_TRACKED_SPACE = cython.declare(cython.double, 1.6)
MIN_SPACE = cython.declare(cython.double, 0.17)  # Few glyphs fall so far short, and most spaces are wider.
MAX_MISFIT = cython.declare(cython.double, 0.35)  # A glyph falls no further short of its room.

MIN_TRACKED_PAIRS = cython.declare(cython.int, 3)
MIN_MISFITS = cython.declare(cython.int, 4)  # Uses of a letter. Fewer may all end words.
NEARLY_ALL = 0.9  # Kerning closes a few of its gaps.


def absorb_tracking(glyphs: list[Glyph]) -> bool:
    """Widens the glyphs of l e t t e r - s p a c e d text by its spacing, and says if there was any.

    That leaves only the gaps between words.
    """
    found: cython.bint = False
    count: cython.Py_ssize_t = len(glyphs)
    start: cython.Py_ssize_t = 0
    apart: cython.int = 0
    close: cython.int = 0
    index: cython.Py_ssize_t
    for index in range(1, count + 1):
        last: Glyph = glyphs[index - 1]
        if index < count:
            glyph: Glyph = glyphs[index]
            size: float = last.pen.style.size
            gap: float = last.along(glyph) - last.advance
            level: cython.bint = abs(last.across(glyph)) < SAME_BASELINE * size
            if level and glyph.pen.style is last.pen.style and -size < gap < MAX_TRACKED_SPACE * size:
                if gap < MIN_TRACKING * size:
                    close += last.code != 32 and glyph.code != 32
                elif is_letter(last.code) and is_letter(glyph.code):
                    apart += 1
                continue
        if apart >= MIN_TRACKED_PAIRS and apart > 2 * close:
            _widen(glyphs[start:index])
            found = True
        start, apart, close = index, 0, 0
    return found


@cython.cfunc
def _widen(stretch: list[Glyph]) -> None:
    gaps: list[float] = []
    last: Glyph = stretch[0]
    for glyph in stretch[1:]:
        if last.code != 32 and glyph.code != 32:
            gaps.append(last.along(glyph) - last.advance)
        last = glyph
    tracking: float = median(gaps)
    # In a typewriter font, a gap as wide as a letter is a space.
    widest: float = last.advance * 0.8 if last.pen.style.mono else MAX_TRACKING * last.pen.style.size
    if tracking < widest:
        for glyph in stretch:
            glyph.space_before = glyph.space_before and glyph is stretch[0]
            if glyph is not last:
                glyph.advance += tracking


def close_misfits(glyphs: list[Glyph]) -> None:
    """Closes the gaps in "H ea rt", which is set in one font at the places of another's letters.

    Such text draws its spaces as characters, more than it has gaps as wide, and has a letter that leaves a gap
    wherever it stands.
    """
    gaps: cython.Py_ssize_t = 0
    spaces: cython.Py_ssize_t = 0
    index: cython.Py_ssize_t
    for index in range(1, len(glyphs)):
        last: Glyph = glyphs[index - 1]
        spaces += last.code == 32
        gaps += _falls_short(last, glyphs[index])
    if min(gaps, spaces) >= MIN_MISFITS and (fonts := _misfit_fonts(glyphs)):
        for index in range(1, len(glyphs)):
            last = glyphs[index - 1]
            glyph: Glyph = glyphs[index]
            if last.pen.style.font in fonts and not glyph.follows_blank and _gap(last, glyph) < MAX_MISFIT:
                last.advance, glyph.space_before = max(last.advance, last.along(glyph)), False


@cython.cfunc
def _misfit_fonts(glyphs: list[Glyph]) -> set[str]:
    pairs: cython.Py_ssize_t = len(glyphs) - 1
    short = Counter([_key(glyphs[at]) for at in range(pairs) if _falls_short(glyphs[at], glyphs[at + 1])])
    fonts: set[str] = {
        font
        for (font, code), count in short.items()
        if count >= MIN_MISFITS and count >= NEARLY_ALL * _uses(glyphs, font, code)
    }
    if not fonts:
        return fonts
    wide = Counter(
        [_key(glyphs[at])[0] for at in range(pairs) if MIN_SPACE < _gap(glyphs[at], glyphs[at + 1]) < MAX_MISFIT]
    )
    return {font for font in fonts if _uses(glyphs, font, 32) > max(MIN_MISFITS, wide[font])}


@cython.cfunc
def _uses(glyphs: list[Glyph], font: str, code: cython.uint) -> cython.int:
    """How often a font's character has another after it in its run."""
    count: cython.int = 0
    at: cython.Py_ssize_t
    for at in range(len(glyphs) - 1):
        glyph: Glyph = glyphs[at]
        if glyph.code == code and glyph.pen.style.font == font:
            count += _gap(glyph, glyphs[at + 1]) < MAX_TRACKED_SPACE
    return count


@cython.cfunc
def _key(glyph: Glyph) -> tuple[str, int]:
    return glyph.pen.style.font, glyph.code


@cython.cfunc
@cython.inline
def _falls_short(last: Glyph, glyph: Glyph) -> cython.bint:
    return MIN_TRACKING < _gap(last, glyph) < MAX_MISFIT and is_letter(last.code) and not glyph.follows_blank


@cython.cfunc
@cython.inline
def _gap(last: Glyph, glyph: Glyph) -> float:
    """In ems. It is the widest space unless the two are of one run."""
    size: float = last.pen.style.size
    if glyph.pen.style is not last.pen.style or abs(last.across(glyph)) > SAME_BASELINE * size:
        return MAX_TRACKED_SPACE
    gap: float = last.along(glyph) - last.advance
    return gap / size
