# cython: infer_types=True, auto_cpdef=True
"""Strips: the phrases on one baseline. strips.pxd gives their fields C types."""

import cython
from cython.cimports.pagebeam.content.items import Rect, Word
from cython.cimports.pagebeam.tables.phrases import ASCENT, DESCENT, LONGEST, Phrase, cut, is_currency, joined
from cython.cimports.pagebeam.tables.rules import Rule, passing, position
from cython.cimports.pagebeam.text.joining import line_text
from cython.cimports.pagebeam.text.markers import is_caption as opens_caption
from cython.cimports.pagebeam.text.sorting import left_edge, sorted_by

from pagebeam.text.markers import BULLET, LONE_MARK

# In ems.
SAME_BASELINE = cython.declare(cython.double, 0.35)
INTERLEAVED = cython.declare(cython.double, 0.85)  # Closer baselines are of cells that are centred on each other.
SUFFIX_GAP = cython.declare(cython.double, 2.0)  # Between a number and its detached bracket or per cent sign.
RAISED = cython.declare(cython.double, 0.6)  # A footnote's mark is less far above its line.
SMALL = cython.declare(cython.double, 0.8)  # And it is less than this share of its size.
BULLET_GAP = cython.declare(cython.double, 2.5)
LARGER = cython.declare(cython.double, 1.25)  # Text this many times larger than the cells' is a heading.
CAPTION_WORDS = cython.declare(cython.int, 5)  # Enough to tell a caption by.
STUB = cython.declare(cython.double, 0.2)  # The share of a table's width in which the labels of its rows start.

_SUFFIXES = frozenset([")", "%", ")%", "%)", "pts", "*", "**", "***"])


@cython.no_gc
@cython.cclass
class Strip(Rect):
    """Its phrases stand from left to right, and `lead` is the first."""

    phrases: list[Phrase]
    lead: Phrase
    size: float
    baseline: float
    middle: float
    is_row: bool  # It has several cells' worth of phrases. A list item and its marker are one.
    is_record: bool  # It holds an amount beyond its first phrase.
    is_tied: bool  # The file draws it in among the strips above, as it does the later lines of a row's cells.


def make_strips(phrases: list[Phrase], verticals: list[Rule]) -> list[Strip]:
    """The strips of phrases that are in order of baseline."""
    strips: list[Strip] = []
    end = 0
    while end < len(phrases):
        start, end = end, level_end(phrases, end)
        strips.append(make_strip(phrases[start:end], verticals))
    return strips


def level_end(phrases: list[Phrase], start: cython.int) -> cython.int:
    """The index of the first phrase that is below the baseline of phrase `start`."""
    main = phrases[start]
    end = start + 1
    while end < len(phrases):
        phrase = phrases[end]
        drop = phrase.baseline - main.baseline
        if drop >= SAME_BASELINE * main.size:
            if not (drop < RAISED * phrase.size and is_note_mark(main, phrase)):
                break
            main = phrase
        end += 1
    return end


def is_note_mark(mark: Phrase, text: Phrase) -> cython.bint:
    """Whether a phrase is small and short, as a footnote's mark beside some text is."""
    return mark.size < SMALL * text.size and mark.width < 2 * text.size


def make_strip(phrases: list[Phrase], verticals: list[Rule]) -> Strip:
    """The strip of phrases on one baseline, in any order. They are cut at vertical rules, and joined to their signs."""
    for at in range(1, len(phrases)):
        if phrases[at].x0 < phrases[at - 1].x0:
            phrases = sorted_by(phrases, left_edge)
            break
    if verticals:
        _cut_at_verticals(phrases, verticals)
    if len(phrases) > 1:
        _attach_signs(phrases, verticals)
    strip: Strip = Strip.__new__(Strip)
    lead = phrases[0]
    strip.phrases, strip.lead, strip.baseline, strip.size = phrases, lead, lead.baseline, lead.size
    strip.x0, strip.top, strip.x1, strip.bottom = lead.x0, lead.top, lead.x1, lead.bottom
    strip.is_record = strip.is_tied = False
    for at in range(1, len(phrases)):
        phrase = phrases[at]
        strip.x1, strip.size = max(strip.x1, phrase.x1), max(strip.size, phrase.size)
        strip.top, strip.bottom = min(strip.top, phrase.top), max(strip.bottom, phrase.bottom)
        strip.is_record = strip.is_record or phrase.amount
    strip.middle = strip.baseline - (ASCENT - DESCENT) / 2 * strip.size
    strip.is_row = len(phrases) > 2 or (len(phrases) == 2 and (phrases[1].is_numeric or not is_marker(lead)))
    return strip


def _cut_at_verticals(phrases: list[Phrase], verticals: list[Rule]) -> None:
    for at in range(len(phrases) - 1, -1, -1):
        phrase = phrases[at]
        is_divisible = len(phrase.words) > 1 and not phrase.line.turn
        if is_divisible and position(verticals, phrase.x0) < position(verticals, phrase.x1):
            crossing: list[Rule] = passing(verticals, phrase.x0, phrase.x1, phrase.middle, phrase.middle)
            phrases[at : at + 1] = cut(phrase, [vertical.at for vertical in crossing])


def _attach_signs(phrases: list[Phrase], verticals: list[Rule]) -> None:
    """Joins a bullet to its text, and a detached currency sign, bracket or per cent sign to its number."""
    word: Word
    trailing = _is_sign(phrases[-1])  # As in "12 €".
    kept = 0
    for at in range(1, len(phrases)):
        left, right = phrases[kept], phrases[at]
        belongs = _belongs(left, right, trailing)
        if belongs and not passing(verticals, left.x1 - 1, right.x0 + 1, left.middle, left.middle):
            for word in right.words if _is_mark_of(right, left) else ():
                word.script = 1
            phrases[kept] = joined(left, right)
        else:
            kept += 1
            phrases[kept] = right
    if kept + 1 < len(phrases):
        del phrases[kept + 1 :]


def _is_mark_of(mark: Phrase, number: Phrase) -> cython.bint:
    is_raised = number.is_numeric and mark.baseline < number.baseline - 1
    return is_raised and is_note_mark(mark, number) and mark.x0 - number.x1 < SUFFIX_GAP * number.size


def _is_sign(phrase: Phrase) -> cython.bint:
    return phrase.single and len(phrase.opening) == 1 and is_currency(phrase.opening[0])


def _belongs(left: Phrase, right: Phrase, trailing: cython.bint) -> cython.bint:
    """Whether two phrases are one cell's text. Signs are `trailing` in a strip that ends with one."""
    gap = right.x0 - left.x1
    if right.is_leader:
        return len(left.words) < LONGEST
    if _is_mark_of(right, left):
        return True
    if right.is_numeric and len(right.opening) > 1:
        return left.prefix
    if left.is_numeric and right.single and right.opening in _SUFFIXES:
        return gap < SUFFIX_GAP * left.size
    if left.single and len(left.opening) == 1 and left.opening[0] > "~" and not (left.is_numeric or left.prefix):
        is_text = not right.is_numeric and (len(right.opening) > 1 or not right.single)
        return is_text and gap < BULLET_GAP * left.size and BULLET.match(left.opening + right.opening) is not None
    if trailing and left.is_numeric:
        return _is_sign(right) and gap < SUFFIX_GAP * left.size
    return left.prefix and (right.is_numeric or right.opening == "(")


def is_marker(phrase: Phrase) -> cython.bint:
    """Whether a phrase is the bullet or the number of a list's item."""
    text = phrase.opening
    may_be = phrase.single and len(text) < 5 and not (len(text) > 1 and text[-1].isalpha())
    return may_be and not text.isdecimal() and LONE_MARK.fullmatch(text) is not None


def is_caption(strip: Strip) -> cython.bint:
    """Whether a strip opens with the number of a table or a figure."""
    lead = strip.lead
    words: list[Word] = lead.words
    if lead.is_numeric or lead.opening[0].islower() or (len(words) > 1 and words[1].text[0].islower()):
        return False  # Most strips end here, before their words are joined.
    return opens_caption(line_text(words[:CAPTION_WORDS]))


def is_heading(strip: Strip, x0: float, x1: float) -> cython.bint:
    """Whether a strip looks like the labels of columns, in a table that reaches from `x0` to `x1`."""
    phrases: list[Phrase] = strip.phrases
    if len(phrases) < 2 or (len(phrases) == 2 and strip.x0 < x0 + STUB * (x1 - x0)):
        return False
    for at in range(1, len(phrases)):
        if (phrases[at].is_numeric or phrases[at].opening[0].isdigit()) and not phrases[at].period:
            return False
    return True


def is_drawn_amid(strip: Strip, row: Strip) -> cython.bint:
    """Whether the file starts a strip between the cells of a row, so that it holds other lines of that row's cells."""
    first: Word = strip.lead.words[0]
    return row.lead.words[0].order < first.order < row.phrases[-1].words[0].order


def extent(strips: list[Strip]) -> tuple[float, float]:
    """The left and right edges of their text."""
    x0, x1 = strips[0].x0, strips[0].x1
    for strip in strips:
        x0, x1 = min(x0, strip.x0), max(x1, strip.x1)
    return x0, x1


def fullest(strips: list[Strip]) -> Strip:
    """The last of the strips with most phrases, which shows best where the columns lie."""
    found = strips[0]
    for strip in strips:
        if len(strip.phrases) >= len(found.phrases):
            found = strip
    return found


def count_numbers(strip: Strip) -> cython.int:
    """How many of its phrases after the first are numbers."""
    count = 0
    for at in range(1, len(strip.phrases)):
        count += strip.phrases[at].is_numeric
    return count


def count_rows(strips: list[Strip]) -> cython.int:
    return len([strip for strip in strips if strip.is_row])


def count_records(strips: list[Strip]) -> cython.int:
    return len([strip for strip in strips if strip.is_record])
