# cython: infer_types=True, auto_cpdef=True
"""Joins the pieces of each line of a column into a row."""

from collections import Counter
from operator import attrgetter
from unicodedata import category

import cython
from cython.cimports.pagebeam.content.items import Line, Word
from cython.cimports.pagebeam.content.writing_systems import is_rtl
from cython.cimports.pagebeam.layout.blocks import TextRow, row_of
from cython.cimports.pagebeam.text.boxes import grow, x_overlap, y_overlap
from cython.cimports.pagebeam.text.joining import line_text
from cython.cimports.pagebeam.text.markers import has_leader, is_item

from pagebeam.text.markers import CLAUSE, LONE_MARK

# Lengths are in ems.
_PROSE_WIDTH = cython.declare(float, 9.0)  # Two pieces as wide as this, side by side, are in different columns.
_SHARED_HEIGHT = cython.declare(float, 0.3)  # A fraction's tiers share this much with their line; tight lines less.
_WORD_GAP = cython.declare(float, 0.6)  # Pieces this near are one line.
_STRETCHED_GAP = cython.declare(float, 1.4)  # A space in a justified line, unless it recurs as a gutter does.
_BULLET_GAP = cython.declare(float, 0.2)
_TAB = cython.declare(float, 2.0)
_MARK_GAP = cython.declare(float, 3.5)  # The widest tab after a list's mark.
_CLAUSE_GAP = cython.declare(float, 7.0)  # And after a number such as 12.3, which can be nothing else.
_MOSTLY = cython.declare(float, 0.85)  # Leaves room for a number or a symbol in another font.
_CAPITALS = cython.declare(float, 1.45)  # Small capitals are often capitals of a size up to this much smaller.
_TIER_WORDS = cython.declare(cython.int, 60)  # A row drawn over so many more words than its own is drawn piecemeal.
_NEARBY = cython.declare(cython.int, 8)  # How many rows of about its height may be a mark's item.
_GUTTER_ROWS = 3  # Fewer wide gaps in line may be chance.


def is_right_to_left(lines: list[Line]) -> bool:
    """Whether most lines are in a right-to-left script, judged by a letter from the middle of each."""
    balance: cython.int = 0
    for line in lines:
        word: Word = line.words[len(line.words) // 2]
        for char in word.text:
            if char.isalpha():
                balance += len(line.words) if is_rtl(ord(char)) else -len(line.words)
                break
    return balance > 0


def build_rows(lines: list[Line], mirrored: bool) -> tuple[list[TextRow], bool]:
    """The rows in drawing order, and whether that order may be a reader's: it does not run across columns."""
    pieces: list[TextRow] = [row_of(line, mirrored) for line in lines]
    gutters = _crossed_gutters(pieces)
    rows: list[TextRow] = _join_marks(_join_successive(pieces, gutters))
    for row in rows:
        _describe(row)
    return rows, not gutters


def _crossed_gutters(pieces: list[TextRow]) -> set[int]:
    """Where a column starts, to the point, if the file draws its lines in turn with those of the column before it."""
    starts: list[int] = []
    for index in range(1, len(pieces)):
        left, right = pieces[index - 1], pieces[index]
        if _is_level(left, right) and _is_prose(left) and _is_prose(right):
            starts.append(int(max(left.x0, right.x0)))
    if len(starts) < _GUTTER_ROWS:
        return set()
    counts = Counter([start + error for start in starts for error in (-1, 0, 1)])
    return {start for start, count in counts.items() if count >= _GUTTER_ROWS}


def _join_successive(pieces: list[TextRow], gutters: set[int]) -> list[TextRow]:
    rows: list[TextRow] = []
    for index in range(len(pieces)):
        piece: TextRow = pieces[index]
        if rows:
            row, previous = rows[-1], pieces[index - 1]
            if _continues(row, previous, piece) and not (gutters and int(max(row.x0, piece.x0)) in gutters):
                _absorb(row, piece)
                continue
        rows.append(piece)
    return rows


def _continues(row: TextRow, previous: TextRow, piece: TextRow) -> cython.bint:
    """Whether a piece belongs to the row that was drawn just before it."""
    if _is_tier(row, piece):
        return True
    if not _is_level(row, piece):
        return False
    gap = -x_overlap(row, piece)
    if gap < 0:  # A limit or a denominator, unless it is the next line, set tightly.
        return not _is_prose(piece) or abs(piece.baseline - row.baseline) < _WORD_GAP * row.size
    if gap < _WORD_GAP * row.size:
        return True
    if _is_prose(previous) and _is_prose(piece):
        return gap < _STRETCHED_GAP * row.size and piece.style is previous.style
    if piece.x0 < row.x0:
        return _is_mark_of(piece, row)
    if gap < _MARK_GAP * row.size:
        return True
    small, large = min(row.size, piece.size), max(row.size, piece.size)
    return abs(piece.baseline - row.baseline) < _SHARED_HEIGHT * small and large < 1.5 * small


def _is_tier(row: TextRow, piece: TextRow) -> cython.bint:
    """Whether a piece lies by a row, and is drawn in the midst of it, as in a formula."""
    if row.turn or piece.turn or piece.order > row.last or row.last - row.order > len(row.words) + _TIER_WORDS:
        return False
    return y_overlap(row, piece) > -_WORD_GAP * row.size and x_overlap(row, piece) > -row.size


def _join_marks(rows: list[TextRow]) -> list[TextRow]:
    """Join list marks to their items, in a file that draws them apart."""
    marks = {row for row in rows if len(row.words) == 1 and _is_lone_mark(row.words[0])}
    if not marks:
        return rows
    by_height: list[TextRow] = sorted(rows, key=attrgetter("baseline"))
    for index in range(len(by_height)):
        mark: TextRow = by_height[index]
        if mark in marks and len(mark.words) == 1:
            item: TextRow | None = None
            for row in by_height[max(0, index - _NEARBY) : index + _NEARBY]:
                if row.words and row.x0 > mark.x0 and _is_level(mark, row) and (item is None or row.x0 < item.x0):
                    item = row
            if item is not None and _is_mark_of(mark, item):
                mark.order = mark.last = item.order
                _absorb(item, mark)
    return [row for row in rows if row.words]


def _is_lone_mark(word: Word) -> cython.bint:
    return (len(word.text) == 1 or not word.text[-1].isalpha()) and LONE_MARK.fullmatch(word.text) is not None


def _is_level(a: TextRow, b: TextRow) -> cython.bint:
    return a.turn == b.turn == 0 and y_overlap(a, b) > _SHARED_HEIGHT * min(a.size, b.size)


def _is_prose(row: TextRow) -> cython.bint:
    return row.x1 - row.x0 > _PROSE_WIDTH * row.size


def _is_mark_of(mark: TextRow, row: TextRow) -> cython.bint:
    gap = (row.x0 - mark.x1) / row.size
    if len(mark.words) != 1 or not 0 <= gap < _CLAUSE_GAP:
        return False
    return (LONE_MARK if gap < _MARK_GAP else CLAUSE).fullmatch(mark.words[0].text) is not None


def _absorb(row: TextRow, piece: TextRow) -> None:
    """Move the piece's words into the row, which takes on the looks of the wider one."""
    if piece.x1 - piece.x0 > row.x1 - row.x0:
        row.style, row.size, row.baseline = piece.style, piece.size, piece.baseline
    row.order, row.last = min(row.order, piece.order), max(row.last, piece.last)
    row.stacked = row.stacked or x_overlap(row, piece) > 0
    row.widest_gap = max(row.widest_gap, piece.widest_gap, -x_overlap(row, piece))
    if piece.x1 <= row.x0:
        row.words, piece.words = piece.words, row.words
    first: Word = row.words[-1] if row.mirrored else piece.words[0]
    first.spaced = True
    row.words.extend(piece.words)
    piece.words = []
    grow(row, piece)


def _describe(row: TextRow) -> None:
    """Work out a finished row's text, and what it looks and reads like."""
    if row.stacked and not row.mirrored:
        row.words.sort(key=attrgetter("order"))
    total: float = 0
    bold: float = 0
    mono: float = 0
    largest: float = 0
    for word in row.words:
        largest = max(largest, word.style.size)
        if total or word is row.words[-1] or not _is_number_or_sign(word):  # Marks have fonts of their own.
            length: float = len(word.text)
            total += length
            bold += length * word.style.bold
            mono += length * word.style.mono
    row.bold = bold > _MOSTLY * total
    row.mono = mono > _MOSTLY * total
    row.text = line_text(row.words[::-1] if row.mirrored else row.words)
    if row.size < largest < _CAPITALS * row.size and row.text.isupper():
        row.size = largest
    if _opens_with_dingbat(row):
        row.text = f"• {row.text[1:].lstrip()}"
    row.marked = is_item(row.text)
    row.contents_entry = _ends_in_page_number(row)


def _is_number_or_sign(word: Word) -> cython.bint:
    return not word.text[0].isalpha() and (len(word.text) == 1 or word.text.isdigit())


def _opens_with_dingbat(row: TextRow) -> cython.bint:
    """Whether a pictogram stands before its first word. A check box says more than a bullet, and stays."""
    first: Word = row.words[0]
    if len(first.text) > 1 or len(row.words) == 1:
        return False
    second: Word = row.words[1]
    if first.style.font == second.style.font or -x_overlap(first, second) < _BULLET_GAP * row.size or row.mono:
        return False
    return category(first.text) in ("So", "Co", "Cc") and first.text not in "©®°№☐☑☒\ufffd"


def _ends_in_page_number(row: TextRow) -> cython.bint:
    """Whether the row ends in a page number, after dots or a tab."""
    last: Word = row.words[-1]
    if not (last.text[-1].isdigit() or last.text[-1] in "ivx"):
        return False
    if len(row.words) > 1 and len(last.text) <= 4 and -x_overlap(row.words[-2], last) > _TAB * row.size:
        return True
    return has_leader(row.text)
