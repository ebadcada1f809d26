# cython: infer_types=True, auto_cpdef=True
"""Cuts a page's lines into phrases, and tells running text from cells."""

import cython
from cython.cimports.pagebeam.content.items import Line, Word
from cython.cimports.pagebeam.tables.phrases import Phrase, is_currency, is_digit, make_phrase
from cython.cimports.pagebeam.tables.strips import is_marker

# In ems.
GAP = cython.declare(cython.double, 0.55)  # Wider than a space.
WIDE_GAP = cython.declare(cython.double, 1.0)  # Wider than a typewriter's space, or one stretched to justify a line.
NEXT_LINE = cython.declare(cython.double, 0.7)  # A baseline this much lower is another line's.
# Justifying stretches all of a line's spaces alike, so a gap this many times wider is none of them.
STRETCH = cython.declare(cython.double, 1.7)


def page_phrases(lines: list[Line]) -> list[Phrase]:
    """The phrases of lines that are in drawing order. Running text is marked, and its lines are left whole."""
    phrases: list[Phrase] = []
    start = 0
    for end in range(1, len(lines) + 1):
        if end == len(lines) or not _is_under(lines[end - 1], lines[end]):
            _add_flow(phrases, lines, start, end)
            start = end
    return phrases


def _add_flow(phrases: list[Phrase], lines: list[Line], start: cython.int, end: cython.int) -> None:
    """Adds lines that are drawn one under another. They are prose if most are long, and end in no number."""
    # The first and last of the lines may be cells of two rows, if other lines stand beside them.
    if start and _is_beside(lines[start - 1], lines[start]):
        _add_line(phrases, lines[start])
        start += 1
    last: cython.int = end - 1 if start < end < len(lines) and _is_beside(lines[end - 1], lines[end]) else end
    opened = len(phrases)
    long_lines: cython.int = 0
    for at in range(start, last):
        count = _add_line(phrases, lines[at])
        long_lines += count <= 2 and not phrases[-1].is_numeric and (phrases[-count].is_long or phrases[-1].is_long)
    if long_lines >= 2 and long_lines * 2 >= last - start:
        phrases[opened:] = _as_prose(phrases[opened:])
    if last < end:
        _add_line(phrases, lines[last])


def _as_prose(phrases: list[Phrase]) -> list[Phrase]:
    """One phrase of prose for each line, but for lines that hold cells."""
    whole: list[Phrase] = []
    start = 0
    for end in range(1, len(phrases) + 1):
        first = phrases[start]
        if end < len(phrases) and phrases[end].line is first.line:
            continue
        if end > start + 1 and _are_cells(first, phrases[end - 1]):
            whole += phrases[start:end]
        else:
            phrase = first if end == start + 1 else make_phrase(first.line.words, first.line)
            phrase.prose = True
            whole.append(phrase)
        start = end
    return whole


def _are_cells(first: Phrase, last: Phrase) -> cython.bint:
    """Whether the phrases of a line among prose have a number at one end, or are labels in bold."""
    if last.is_numeric:
        return True
    if first.is_numeric:
        return not is_marker(first)
    return first.bold and last.bold and first.closing[-1].isalpha()


def _is_under(above: Line, line: Line) -> cython.bint:
    return line.baseline > above.baseline + NEXT_LINE * line.style.size


def _is_beside(left: Line, right: Line) -> cython.bint:
    return right.x0 > left.x0 and abs(right.baseline - left.baseline) < left.style.size


@cython.cfunc
def _add_line(phrases: list[Phrase], line: Line) -> cython.int:
    """Adds a line's phrases, and counts them. They part at gaps wider than a space, cuts, and between amounts."""
    words: list[Word] = line.words
    start, count, widest = 0, 1, 0.0
    before = words[0]
    for at in range(1, 0 if line.turn else len(words)):
        word = words[at]
        gap = word.x0 - before.x1
        if gap > GAP * line.style.size and not widest:
            widest = _widest_space(words, line.style.size)
        if gap > widest > 0 or before.is_cut or (word.spaced and _starts_cell(words, at, before.text)):
            phrases.append(make_phrase(words[start:at], line))
            start, count = at, count + 1
        before = word
    phrases.append(make_phrase(words[start:] if start else words, line))
    return count


@cython.cfunc
def _widest_space(words: list[Word], size: float) -> float:
    space = WIDE_GAP * size
    for at in range(1, len(words)):
        if words[at].spaced:
            space = min(space, words[at].x0 - words[at - 1].x1)
    return min(WIDE_GAP * size, max(GAP * size, STRETCH * space))


@cython.cfunc
@cython.inline
def _starts_cell(words: list[Word], at: cython.int, left: str) -> cython.bint:
    """Whether a word follows a leader, or is an amount that follows another. `left` is the word before it."""
    ending = left[-1]
    if ending not in "0123456789.)%—":
        return False
    right = words[at].text
    if ending == ".":
        return right[0] != "." and (left.endswith("....") or (at > 1 and left == words[at - 2].text == "."))
    if is_currency(right[0]):
        return True
    return is_digit(right[0]) and ("." in left or "," in left) and ("." in right or "," in right)
