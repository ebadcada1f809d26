# cython: infer_types=True, auto_cpdef=True
"""Phrases: the neighbouring words of a line that lie in one cell. phrases.pxd gives their fields C types."""

import cython
from cython.cimports.pagebeam.content.items import Line, Rect, Word

from pagebeam.tables.currencies import CURRENCY_CODES

# In ems. Fonts state boxes of any height, so rows are measured from baselines.
ASCENT = cython.declare(cython.double, 0.75)
DESCENT = cython.declare(cython.double, 0.2)
WORDY = cython.declare(cython.double, 14.0)  # Ems. The narrowest columns of prose are about this wide.
LONGEST = cython.declare(cython.int, 500)  # Words. Joining copies them, so a phrase this long is joined to no more.
UNIT_LETTERS = cython.declare(cython.int, 2)  # As in "24 ml" or "$1.1M".
LEADER_DOTS = cython.declare(cython.int, 4)  # Fewer are an ellipsis.

_PLACEHOLDERS = frozenset(["-", "–", "—", "−", "--", "..", "...", "…", "n/a", "N/A", "NA", "n.a.", "NM", "nm"])


@cython.no_gc
@cython.cclass
class Phrase(Rect):
    """`opening` and `closing` are its first and last words, apart from footnote marks and leader dots."""

    words: list[Word]
    line: Line
    opening: str
    closing: str
    size: float
    baseline: float
    middle: float
    centre: float
    width: float
    single: bool  # It has one such word.
    bold: bool
    is_long: bool  # It is as long as a line of prose.
    is_leader: bool  # It is only leader dots.
    has_leader: bool  # Leader dots follow it.
    is_numeric: bool  # It is a number with its signs and unit, or stands in for one.
    is_placeholder: bool  # It only stands in for a number, as a dash does.
    period: bool  # A number that may label a column: a year or a date.
    amount: bool  # Any other number.
    prefix: bool  # It is only what may stand before a number, such as "$" or "$ (".
    prose: bool  # It is a line of running text.
    taken: bool  # A table holds it.
    first: int  # The columns that it covers, in the table last tried.
    last: int


def make_phrase(words: list[Word], line: Line) -> Phrase:
    """The phrase of some of a line's words, from left to right."""
    phrase: Phrase = Phrase.__new__(Phrase)
    phrase.words, phrase.line, phrase.size, phrase.bold = words, line, line.style.size, words[0].style.bold
    end, dots = len(words), 0
    while end and _is_dots(words[end - 1].text):
        end -= 1
        dots += len(words[end].text)
    phrase.is_leader, phrase.has_leader = dots >= LEADER_DOTS and not end, dots >= LEADER_DOTS and end > 0
    # A leader takes no room, or it would bridge the gutter.
    first, last = 0, (end if phrase.has_leader else len(words)) - 1
    phrase.x0, phrase.x1 = words[0].x0, max(words[last].x1, words[max(last - 1, 0)].x1)
    while first < last and words[first].script > 0:
        first += 1
    while first < last and words[last].script > 0:
        last -= 1
    phrase.opening, phrase.closing, phrase.single = words[first].text, words[last].text, first == last
    if line.turn:
        phrase.x0, phrase.x1, phrase.top, phrase.baseline = line.x0, line.x1, line.top, line.bottom
    else:
        phrase.top, phrase.baseline = line.baseline - ASCENT * phrase.size, line.baseline
    phrase.bottom = phrase.baseline + DESCENT * phrase.size
    phrase.middle, phrase.centre = (phrase.top + phrase.bottom) / 2, (phrase.x0 + phrase.x1) / 2
    phrase.width = phrase.x1 - phrase.x0
    phrase.is_numeric = phrase.period = phrase.prefix = phrase.prose = phrase.taken = False
    phrase.first = phrase.last = 0
    _read_number(phrase)
    phrase.is_placeholder = not phrase.is_numeric and _is_placeholder(phrase)
    phrase.is_numeric = phrase.is_numeric or phrase.is_placeholder
    phrase.amount = phrase.is_numeric and not phrase.period
    phrase.is_long = not phrase.is_numeric and phrase.width > WORDY * phrase.size
    return phrase


def _is_dots(text: str) -> cython.bint:
    for char in text:  # noqa: SIM110 (a generator would cost more than the rest of a phrase)
        if char != ".":
            return False
    return True


def _is_placeholder(phrase: Phrase) -> cython.bint:
    is_share = phrase.closing == "%" and len(phrase.words) == 2
    text = phrase.opening if is_share else phrase.closing
    if len(text) > 4 or not (phrase.single or is_share or is_currency(phrase.opening[0])):
        return False
    return (text[1:] if is_currency(text[0]) else text).removesuffix("%") in _PLACEHOLDERS


def _read_number(phrase: Phrase) -> None:
    """Sets `is_numeric`, `period` and `prefix`, unless the phrase has words."""
    digits = letters = 0
    run = 0  # Digits in a row.
    points: cython.int = 0
    has_year = is_century = False
    is_prefix = True
    for word in phrase.words:
        if word.script > 0:
            continue
        if len(word.text) == 3 and len(phrase.words) > 1 and word.text in CURRENCY_CODES:
            continue
        before: cython.Py_UCS4 = " "
        for char in word.text:
            if is_digit(char):
                digits, run, is_prefix = digits + 1, run + 1, False
                if run == 2:
                    is_century = (before == "1" and char == "9") or (before == "2" and char == "0")
                before = char
                continue
            if char.isalpha():
                letters += 1
                if not digits or letters > UNIT_LETTERS:
                    return
            is_prefix = is_prefix and (char == "(" or is_currency(char))
            has_year = has_year or (run == 4 and is_century)
            points += run > 0 and char in ".,%"
            run = 0
        has_year = has_year or (run == 4 and is_century)
        run = 0
    phrase.is_numeric = digits > 0
    phrase.period = has_year and points != 1 and not is_currency(phrase.opening[0])
    phrase.prefix = is_prefix and word.script <= 0


def is_digit(sign: cython.Py_UCS4) -> cython.bint:
    """`str.isdigit`, but quick for ASCII."""
    return sign.isdigit() if sign > "~" else "0" <= sign <= "9"  # type: ignore[union-attr, operator]


def has_digit(phrase: Phrase) -> cython.bint:
    for word in phrase.words:
        for char in word.text if word.script == 0 else "":
            if is_digit(char):
                return True
    return False


def is_currency(sign: cython.Py_UCS4) -> cython.bint:
    return sign in "$€£¥₹₩₽₪₺₫₴₦₱฿￥"  # type: ignore[operator]


def joined(left: Phrase, right: Phrase) -> Phrase:
    """Two phrases on one baseline, as one."""
    return make_phrase(left.words + right.words, left.line if left.width >= right.width else right.line)


def cut(phrase: Phrase, xs: list[float]) -> list[Phrase]:
    """The pieces of a phrase between ordered x coordinates. A word goes where its centre is."""
    pieces: list[Phrase] = []
    words: list[Word] = phrase.words
    start = passed = 0
    for at in range(len(words)):
        before = passed
        while passed < len(xs) and xs[passed] < (words[at].x0 + words[at].x1) / 2:
            passed += 1
        if at and passed > before:
            pieces.append(make_phrase(words[start:at], phrase.line))
            start = at
    pieces.append(make_phrase(words[start:], phrase.line) if start else phrase)
    return pieces


def misalignment(one: Rect, other: Rect) -> float:
    """How far two boxes are from being flush left, flush right or centred on each other."""
    left, right = one.x0 - other.x0, one.x1 - other.x1
    return min(abs(left), abs(right), abs(left + right) / 2)
