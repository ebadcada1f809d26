# cython: infer_types=True, auto_cpdef=True
"""Finds the line numbers in the margins of a manuscript, a bill or a pleading.

The lines are built again without them, since they may stand near enough to the text to join its lines.
"""

from bisect import bisect
from operator import attrgetter

import cython
from cython.cimports.pagebeam.content.items import Line, Word
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, add_row, block_of, row_of
from cython.cimports.pagebeam.text.boxes import x_overlap

from pagebeam.records.page import BlockKind
from pagebeam.text.lines import build_lines

_MARGIN = cython.declare(cython.double, 0.27)  # The share of the page's width, at each side, where they may stand.
_FEWEST_LINES = cython.declare(cython.int, 15)  # A shorter count may be that of a list or of footnotes.
_FEWEST_NUMBERS = cython.declare(cython.int, 4)
_MAX_DIGITS = cython.declare(cython.int, 4)
_MAX_STRAYS = cython.declare(cython.int, 12)  # Words of a header or a footer that reach into their margin.
_PROSE_WORDS = cython.declare(cython.int, 5)
_ENTRY_SHARE = 0.8  # If so many of the numbered lines may open an entry, they are a list.
_MAX_COLUMNS = 2.2  # With more lines side by side, on average, they number a table's rows.
_BASELINE = attrgetter("baseline")


def split_line_numbers(words: list[Word], width: float) -> tuple[list[list[Word]], list[Line]]:
    """Each margin's numbers, and the lines of the other words."""
    left: list[Word] = []
    right: list[Word] = []
    lines: list[Line] = build_lines(words)
    for line in lines:
        first: Word = line.words[0]
        last: Word = line.words[-1]
        if first.x1 < _MARGIN * width and _is_number(first):
            left.append(first)
        if last.x0 > (1 - _MARGIN) * width and _is_number(last):
            right.append(last)
    counts = [_longest_count(left), _longest_count(right)]
    counts = [count for count in counts if count and _is_in_margin(count, words, width)]
    while counts:
        taken = {number for count in counts for number in count}
        rest = build_lines([word for word in words if word not in taken])
        confirmed = [count for count in counts if _numbers_lines(count, rest)]
        if len(confirmed) == len(counts):
            return counts, rest
        counts = confirmed
    return [], lines


def numbers_footer(numbers: list[Word], mirrored: bool) -> BlockCandidate:
    """One block for a margin's numbers."""
    rows = [row_of(build_lines([number])[0], mirrored) for number in numbers]
    block = block_of(rows[0])
    for row in rows[1:]:
        add_row(block, row)
    block.kind, block.text = BlockKind.FOOTER, " ".join([number.text for number in numbers])
    return block


def _is_number(word: Word) -> cython.bint:
    return len(word.text) <= _MAX_DIGITS and word.text[0].isdecimal() and not word.turn and word.text.isdecimal()


def _longest_count(numbers: list[Word]) -> list[Word]:
    """The longest column that counts up in ones or fives, if it counts enough lines."""
    if len(numbers) < _FEWEST_NUMBERS:
        return []
    by_last: dict[int, list[Word]] = {}
    longest: list[Word] = []
    number: Word
    for number in sorted(numbers, key=_BASELINE):
        value: cython.int = int(number.text)
        run: list[Word] = [number]
        for last in (value - 1, value - 5):
            if last in by_last and x_overlap(by_last[last][-1], number) > -1:
                run = by_last.pop(last)
                run.append(number)
                break
        if len(run) >= len(by_last.get(value, ())):
            by_last[value] = run
        if len(run) > len(longest):
            longest = run
    is_long = len(longest) >= _FEWEST_NUMBERS and int(longest[-1].text) - int(longest[0].text) >= _FEWEST_LINES
    return longest if is_long else []


def _is_in_margin(count: list[Word], words: list[Word], width: float) -> cython.bint:
    """Whether the page's text keeps to one side of them."""
    first, last = count[0], count[-1]
    strays: cython.int = -len(count)
    beside: cython.int = -len(count)
    for word in words:
        if not word.turn and (word.x0 < last.x1 if 2 * last.x0 < width else word.x1 > last.x0):
            strays += 1
            beside += first.baseline <= word.baseline <= last.baseline
    return beside <= 0 and strays <= _MAX_STRAYS


def _numbers_lines(count: list[Word], lines: list[Line]) -> cython.bint:
    """Whether many stand by blank lines or in mid-sentence, which the numbers of a list's entries do not."""
    beside: list[Line] = [line for line in lines if count[0].top < line.baseline < count[-1].bottom]
    if len(beside) > _MAX_COLUMNS * len({round(line.baseline) for line in beside}):
        return False
    if max([len(line.words) for line in lines], default=0) < _PROSE_WORDS:
        return False
    run_on = {line for line in beside if len(line.words) >= _PROSE_WORDS and line.words[0].text[0].islower()}
    openings = sorted([line.baseline for line in beside if line not in run_on])
    entries: cython.int = 0
    for number in count:
        reach = number.style.size / 2
        entries += bisect(openings, number.baseline - reach) < bisect(openings, number.baseline + reach)
    return entries < _ENTRY_SHARE * len(count)
