"""Glyphs to words, for any engine."""

import cython
from cython.cimports.cpython.unicode import PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from cython.cimports.pagebeam.content.glyphs import Glyph, Pen
from cython.cimports.pagebeam.content.items import Style, Word
from cython.cimports.pagebeam.content.writing_systems import is_cjk, is_rtl

from pagebeam.content.characters import clean_text, order_vowels
from pagebeam.content.fonts import guessed
from pagebeam.content.glyph_normalization import find_typewriters, unshape
from pagebeam.content.letter_spacing import absorb_tracking, close_misfits
from pagebeam.content.ocr_layer import INVISIBLE, fit_layer
from pagebeam.content.overprints import may_overlap, merge_overprints, without_shadows
from pagebeam.content.rotation import DESCENT

# In ems.
ASCENT = cython.declare(cython.double, 1 - DESCENT)
SPACE = cython.declare(cython.double, 0.15)  # A thin space is a sixth; kerning stays below.
SHRUNK_SPACE = cython.declare(cython.double, 0.13)  # Between letters: TeX shrinks a space of a fifth to 0.133.
CJK_SPACE = cython.declare(cython.double, 0.7)  # Justification spreads ideographs by less.
MIXED_SPACE = cython.declare(cython.double, 0.32)  # Typesetters leave a quarter between them and Latin text.
MARKED_SPACE = cython.declare(cython.double, 0.04)  # A space character that takes less room than this parts nothing.
MIN_ROOM = cython.declare(cython.double, 0.1)  # From a space character's origin to the next one's.
TIGHTEST = cython.declare(cython.double, 0.2)  # Negative tracking takes no more from a glyph's width.
OVERHANG = cython.declare(cython.double, 0.16)  # An f, or an italic letter, leans this far into the space after it.
SAME_BASELINE = cython.declare(cython.double, 0.12)  # Sub- and superscripts are shifted by more.
SCRIPT_SHIFT = cython.declare(cython.double, 0.7)  # And by less than this, even from one to the other.
BACKSTEP = cython.declare(cython.double, 0.2)  # Kerning never goes back so far before the last glyph's origin.

MAX_LETTERS = cython.declare(cython.int, 256)  # A longer word goes on in the next Word.
LOOSE_LETTERS = cython.declare(cython.int, 3)  # So many one-letter words in a row suggest letter spacing.
UNMAPPED_CONFIDENCE = cython.declare(cython.double, 0.5)  # A code is often the character all the same.

_INVISIBLE = cython.declare(cython.int, INVISIBLE)


def build_words(glyphs: list[Glyph]) -> list[Word]:
    """The words that these glyphs, given in drawing order, spell on the displayed page."""
    glyphs = unshape(without_shadows(glyphs))
    close_misfits(glyphs)
    words: list[Word] = _spell(glyphs)
    if [word for word in words if word.style.rendering_mode == _INVISIBLE]:
        fit_layer([glyph for glyph in glyphs if glyph.pen.style.rendering_mode == _INVISIBLE])
        words = _spell(glyphs)
    if [word for word in words if len(word.style.font) == 0]:
        find_typewriters(glyphs)
    if may_overlap(words) and (merged := merge_overprints(glyphs)) is not glyphs:
        glyphs, words = merged, _spell(merged)
    if _has_loose_letters(words) and absorb_tracking(glyphs):
        words = _spell(glyphs)
    _mark_guesses(words)
    return words


def words_among(words: list[Word], characters: str) -> list[Word]:
    """The words that are one of these characters alone."""
    return [word for word in words if len(word.text) == 1 and word.text in characters]


@cython.cfunc
def _mark_guesses(words: list[Word]) -> None:
    twins: dict[tuple[Style, bool], Style] = {}
    for word in words:
        if word.confidence < 1:
            key = word.style, word.confidence == 0
            word.style = twins.get(key) or twins.setdefault(key, guessed(*key))
            word.confidence = word.confidence or UNMAPPED_CONFIDENCE


@cython.cfunc
def _spell(glyphs: list[Glyph]) -> list[Word]:
    words: list[Word] = []
    indic: list[Word] = []
    codes = cython.declare(cython.uint[256])  # type: ignore[misc, valid-type]
    count: cython.Py_ssize_t = len(glyphs)
    index: cython.Py_ssize_t = 0
    spaced: cython.bint = True
    while index < count:
        last: Glyph = glyphs[index]
        index += 1
        if last.code == 32:
            continue
        word: Word = _start_word(last, spaced, len(words))
        codes[0] = last.code
        length: cython.int = 1
        plain: cython.bint = _is_plain(last.code)
        blank: Glyph | None = None
        while index < count:
            glyph: Glyph = glyphs[index]
            if glyph.code == 32:
                blank = glyph
                index += 1
                continue
            size: float = max(word.style.size, glyph.pen.style.size)
            along: float = last.along(glyph)
            across: float = 0.0 if glyph.y == last.y and last.pen.dy == 0 else abs(last.across(glyph))
            spaced = (
                across > SCRIPT_SHIFT * size
                or along < -BACKSTEP * size
                or last.is_cut
                or along - last.advance > _space(last, glyph, blank is not None) * size
                or (blank is not None and _takes_room(last, blank, glyph))
            )
            if spaced or across > SAME_BASELINE * size or length == MAX_LETTERS or glyph.starts_word:
                break
            if glyph.pen.style is not word.style or glyph.pen.turn != word.turn:
                break
            codes[length] = glyph.code
            length += 1
            word.confidence = min(word.confidence, glyph.pen.confidence)
            plain = plain and _is_plain(glyph.code)
            if along + glyph.advance >= last.advance:
                last = glyph
            blank = None
            index += 1
        _cover(word, last, last.advance)
        word.is_cut = last.is_cut
        word.text = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, codes, length)
        if not plain or word.confidence < 1 or word.style.symbolic:
            text: str = word.text[::-1] if is_rtl(codes[0]) else word.text
            word.text = clean_text(text, word.style.font)
            if 0x900 <= last.code < 0xE00:
                indic.append(word)
        if word.text:
            words.append(word)
        else:
            spaced = spaced or word.spaced
    if indic:
        order_vowels(indic)
    return words


@cython.cfunc
@cython.inline
def _is_plain(code: cython.uint) -> cython.bint:
    """Latin, Greek and Cyrillic letters, punctuation, mathematical signs and ideographs, which need no cleaning."""
    return (
        32 < code < 0x7F
        or 0xA0 < code < 0x300
        or 0x390 < code < 0x483
        or 0x2010 <= code < 0x2028
        or 0x2190 <= code < 0x2300
        or 0x4E00 <= code < 0xA000
    )


@cython.cfunc
@cython.inline
def _space(last: Glyph, glyph: Glyph, marked: cython.bint) -> float:
    """The least gap between two glyphs that is a space. `marked` says that a space character stands between them."""
    if not marked and (last.code | glyph.code) > 0x2000 and (is_cjk(last.code) or is_cjk(glyph.code)):
        if glyph.follows_blank:
            return MIN_ROOM
        return CJK_SPACE if is_cjk(last.code) and is_cjk(glyph.code) else MIXED_SPACE
    if not (marked or glyph.space_before):
        if glyph.follows_blank:
            return MIN_ROOM
        return SHRUNK_SPACE if min(last.code, glyph.code) >= ord("A") and _is_one_run(last.pen, glyph.pen) else SPACE
    leans: cython.bint = last.pen.style.italic or last.code == ord("f")
    return MARKED_SPACE - OVERHANG * leans


@cython.cfunc
@cython.inline
def _is_one_run(pen: Pen, other: Pen) -> cython.bint:
    return pen is other or (pen.style is other.style and pen.confidence + other.confidence < 2)


@cython.cfunc
def _takes_room(last: Glyph, blank: Glyph, glyph: Glyph) -> cython.bint:
    """Whether a space character moves the pen on, in text set so tightly that its neighbours touch all the same."""
    size: float = blank.pen.style.size
    return last.along(blank) > last.advance - TIGHTEST * size and blank.along(glyph) > MIN_ROOM * size


@cython.cfunc
def _start_word(glyph: Glyph, spaced: cython.bint, order: cython.int) -> Word:
    pen: Pen = glyph.pen
    word: Word = Word.__new__(Word)
    word.style = pen.style
    word.x0 = word.x1 = glyph.x
    word.top = word.bottom = word.baseline = glyph.y
    word.confidence = pen.confidence
    word.spaced = spaced
    word.turn = pen.turn
    word.slanted = pen.slanted
    word.order = order
    word.mcid = pen.mcid
    _cover(word, glyph, 0)
    return word


@cython.cfunc
def _cover(word: Word, glyph: Glyph, along: float) -> None:
    """Widens the word to hold the em-high edge that stands `along` from the glyph's origin."""
    pen: Pen = glyph.pen
    size: float = pen.style.size
    x: float = glyph.x + along * pen.dx + ASCENT * size * pen.dy
    y: float = glyph.y + along * pen.dy - ASCENT * size * pen.dx
    word.x0 = min(word.x0, x, x - size * pen.dy)
    word.x1 = max(word.x1, x, x - size * pen.dy)
    word.top = min(word.top, y, y + size * pen.dx)
    word.bottom = max(word.bottom, y, y + size * pen.dx)


@cython.cfunc
def _has_loose_letters(words: list[Word]) -> cython.bint:
    streak: cython.int = 0
    for word in words:
        streak = streak + 1 if len(word.text) == 1 and word.spaced and word.text[0].isalpha() else 0
        if streak == LOOSE_LETTERS:
            return True
    return False
