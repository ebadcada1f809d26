# cython: infer_types=True, auto_cpdef=True
"""Finds the line numbers in the margins of a manuscript, a bill or a transcript."""

from bisect import bisect
from operator import attrgetter

import cython
from cython.cimports.pagebeam.content.items import Line, Word
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, add_row, block_of, row_of

from pagebeam.records.page import BlockKind

_FEWEST_LINES = cython.declare(cython.int, 15)  # A shorter count may be that of a list or of footnotes.
_FEWEST_NUMBERS = cython.declare(cython.int, 4)
_MAX_DIGITS = cython.declare(cython.int, 4)
_PROSE_WORDS = cython.declare(cython.int, 5)
_ENTRY_SHARE = 0.8  # If so many of the numbered lines may open an entry, they are a list.
_BASELINE = attrgetter("baseline")


def split_line_numbers(lines: list[Line], mirrored: bool) -> tuple[list[BlockCandidate], list[Line]]:
    """A footer for each margin's numbers, and the other lines."""
    numbers: list[Line] = [line for line in lines if _is_number(line)]
    if len(numbers) < _FEWEST_NUMBERS:
        return [], lines
    prose: list[Line] = [line for line in lines if len(line.words) >= _PROSE_WORDS]
    if not prose:
        return [], lines
    left: float = min([line.x0 for line in prose])
    right: float = max([line.x1 for line in prose])
    blocks: list[BlockCandidate] = []
    for margin in ([line for line in numbers if line.x1 < left], [line for line in numbers if line.x0 > right]):
        count = _longest_count(sorted(margin, key=_BASELINE))
        if _numbers_lines(count, lines):
            blocks.append(_footer(count, mirrored))
            taken = set(count)
            lines = [line for line in lines if line not in taken]
    return blocks, lines


def _is_number(line: Line) -> cython.bint:
    word: Word = line.words[0]
    return len(line.words) == 1 and len(word.text) <= _MAX_DIGITS and not line.turn and word.text.isdecimal()


def _value(line: Line) -> cython.int:
    return int(line.words[0].text)


def _longest_count(numbers: list[Line]) -> list[Line]:
    """The longest run that counts up in ones or fives. The page's own number may stand over or under it."""
    longest: list[Line] = []
    run: list[Line] = []
    for number in numbers:
        if run and _value(number) - _value(run[-1]) not in (1, 5):
            run = []
        run.append(number)
        if len(run) > len(longest):
            longest = run
    return longest


def _numbers_lines(count: list[Line], lines: list[Line]) -> cython.bint:
    """Whether many stand by blank lines or in mid-sentence, which the numbers of a list's entries do not."""
    if len(count) < _FEWEST_NUMBERS or _value(count[-1]) - _value(count[0]) < _FEWEST_LINES:
        return False
    taken = set(count)
    openings = sorted([line.baseline for line in lines if line not in taken and not _runs_on(line)])
    entries: cython.int = 0
    for number in count:
        reach = number.style.size / 2
        entries += bisect(openings, number.baseline - reach) < bisect(openings, number.baseline + reach)
    return entries < _ENTRY_SHARE * len(count)


def _runs_on(line: Line) -> cython.bint:
    return len(line.words) >= _PROSE_WORDS and line.words[0].text[0].islower()


def _footer(numbers: list[Line], mirrored: cython.bint) -> BlockCandidate:
    block = block_of(row_of(numbers[0], mirrored))
    for number in numbers[1:]:
        add_row(block, row_of(number, mirrored))
    block.kind, block.text = BlockKind.FOOTER, " ".join([number.words[0].text for number in numbers])
    return block
