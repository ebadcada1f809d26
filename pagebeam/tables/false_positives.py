# cython: infer_types=True, auto_cpdef=True
"""Tells other text that lines up from a table, by its strips alone."""

import cython
from cython.cimports.pagebeam.content.items import Word
from cython.cimports.pagebeam.tables.phrases import Phrase
from cython.cimports.pagebeam.tables.regions import Region, SearchSpace
from cython.cimports.pagebeam.tables.strips import Strip, count_numbers, count_rows, fullest

from pagebeam.tables.aligned_regions import has_caption

ENTRY = cython.declare(cython.int, 4)  # Phrases in an entry of the contents: number, title, author and page.
LONG_LABEL = cython.declare(cython.double, 11.0)  # Ems. Labels of rows are seldom as long as this.
SHORT_CELL = cython.declare(cython.double, 7.0)  # Ems. Of columns of text, only a paragraph's last line is so short.
STRETCHED = cython.declare(cython.double, 1.5)  # Ems. Justifying seldom widens a space further.
PAGED = cython.declare(cython.double, 0.7)  # The share of the contents' rows that end in a page number, at least.


def is_plainly_text(region: Region, space: SearchSpace) -> bool:
    """Whether a region is so plainly something else that it is not worth reading as a grid."""
    if len(region.verticals) > 2:  # More than a frame has.
        return False
    is_text = is_contents(region) or _is_prose(region) or _is_justified(region) or _is_formula(region)
    return is_text and not has_caption(region, space)


def is_contents(region: Region) -> cython.bint:
    """Whether rows end in page numbers that follow leaders, as in an index, or follow titles and seldom fall."""
    rows = pages = 0
    latest = [0, 0]  # The last page number in each of two columns.
    turn = 0  # The second column's first, which none of the first column's exceeds.
    leaders: cython.int = 0
    falls: cython.int = 0
    for strip in region.strips:
        if not strip.is_row or _is_roman(strip.phrases[-1].closing):  # The pages of front matter are no evidence.
            continue
        rows += 1
        title, end = strip.phrases[-2], strip.phrases[-1]
        if _is_page_number(end):
            left = _left_entry_length(strip)
            if title.has_leader or (not title.is_numeric and len(strip.phrases) - left <= ENTRY):
                numbers = [int(strip.phrases[left - 1].closing), int(end.closing) if left else latest[1]]
                turn = turn or numbers[1]
                falls += numbers[0] < latest[0] or numbers[1] < latest[1] or (left > 0 and turn < numbers[0])
                pages, leaders, latest = pages + 1, leaders + title.has_leader, numbers
        elif region.framed and rows == 1 and len(end.closing) > len("Page"):  # A ruled table's header.
            return False
    return leaders * 3 > rows or (pages >= PAGED * rows and falls * 10 < pages)


@cython.cfunc
def _left_entry_length(strip: Strip) -> cython.int:
    """How many phrases belong to a first entry, if the row has a second of as many beside it. Otherwise 0."""
    half = len(strip.phrases) // 2
    if len(strip.phrases) % 2 or not 1 < half <= ENTRY:
        return 0
    return half if _is_page_number(strip.phrases[half - 1]) and not strip.phrases[half - 2].is_numeric else 0


def _is_page_number(phrase: Phrase) -> cython.bint:
    return phrase.is_numeric and len(phrase.closing) < 5 and phrase.closing.isdecimal()


def _is_roman(text: str) -> cython.bint:
    return text[0] in "ivx" and not text.strip("ivx")


def _is_prose(region: Region) -> cython.bint:
    """Whether a region without rules has long lines down its left, and few numbers beside them."""
    numbers = sum([count_numbers(strip) for strip in region.strips])
    return not region.framed and numbers * 2 < count_rows(region.strips) and has_long_labels(region.strips)


def _is_justified(region: Region) -> cython.bint:
    """Whether half the rows of a region without rules are mostly words in lower case after stretched spaces."""
    lines = [] if region.framed else [strip for strip in region.strips if _is_spaced_out(strip)]
    return len(lines) * 2 >= max(1, count_rows(region.strips))


def _is_spaced_out(strip: Strip) -> cython.bint:
    phrases: list[Phrase] = strip.phrases
    words: cython.int = 0
    for at in range(1, len(phrases)):
        is_near = phrases[at].x0 - phrases[at - 1].x1 < STRETCHED * strip.size
        words += is_near and len(phrases[at].opening) > 1 and phrases[at].opening[0].islower()
    return words >= 2 and words * 2 >= len(phrases)


def has_long_labels(strips: list[Strip]) -> cython.bint:
    """Whether the first column's phrases are mostly as long as lines of text, with no bold header or short cells."""
    edge = fullest(strips).lead.x1
    balance = 0
    for strip in strips:
        label = strip.lead
        if label.x0 < edge:
            balance += 1 if label.prose or label.width > LONG_LABEL * label.size else -1
    head = strips[0]
    is_headed = head.is_row and head.lead.bold and head.phrases[-1].bold and not strips[1].lead.bold
    return balance > 0 and not is_headed and not _has_short_cells(strips)


def _has_short_cells(strips: list[Strip]) -> cython.bint:
    """Whether rows of three cells or more end in a column of short ones, and not in words of justified lines."""
    ends: list[Phrase] = [strip.phrases[-1] for strip in strips if len(strip.phrases) > 2]
    short: list[Phrase] = [end for end in ends if end.width < SHORT_CELL * end.size]
    offsets = [min(abs(end.x0 - short[-1].x0), abs(end.centre - short[-1].centre)) for end in short]
    return len([offset for offset in offsets if offset < 1]) >= max(3, len(strips) / 4, 0.75 * len(ends))


def _is_formula(region: Region) -> cython.bint:
    """Whether many phrases hold a relation or an operator, and are not the labels of ruled rows of amounts."""
    if region.framed and len(region.rules) > 2 and _ends_in_amounts(region.strips[-1]):
        return False
    formulas: cython.int = 0
    count = 0
    for strip in region.strips:
        for phrase in strip.phrases:
            if not phrase.is_numeric and _is_math(phrase.words):
                formulas += 1
            count += strip.is_row or region.framed
    return formulas * 6 >= count > 0


def _ends_in_amounts(strip: Strip) -> cython.bint:
    return len(strip.phrases) > 2 and count_numbers(strip) == len(strip.phrases) - 1


def _is_math(words: list[Word]) -> cython.bint:
    for word in words:
        for char in word.text:
            if char in "=∑∫∏√≤≥≈≠∈⊂⊆→↦⇒⇔∂∇∀∃⟨⟩{}":
                return True
    return False
