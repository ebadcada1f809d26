# cython: infer_types=True, auto_cpdef=True
"""How far a grid can be trusted, from its shape, the types of its cells, and whether its totals add up."""

import re

import cython
from cython.cimports.libc.math import NAN, exp, isnan, sqrt
from cython.cimports.pagebeam.content.items import Word
from cython.cimports.pagebeam.tables.grid import Grid, GridCell
from cython.cimports.pagebeam.tables.phrases import Phrase, is_digit

# Each sign of a fault adds this much doubt, times the square root of how often it is seen. One bad cell spoils a
# sum, so these are counts and not shares.
FUSED = cython.declare(cython.double, 0.4)  # A cell of several numbers.
MISFIT = cython.declare(cython.double, 0.15)  # Words in a column of amounts.
MARKED = cython.declare(cython.double, 0.15)  # A number with a footnote's mark, which may be a value of its own.
UNLABELLED = cython.declare(cython.double, 0.1)  # A row of amounts without a label, or a column without one.
BROKEN = cython.declare(cython.double, 0.1)  # A row's label that starts in the middle of a phrase.
MERGED = cython.declare(cython.double, 0.1)  # A value over several rows or columns.
BLANK = cython.declare(cython.double, 0.03)  # A gap in a row of amounts.
WRAPPED = cython.declare(cython.double, 0.03)  # A cell of several lines, where no rules show the rows.
UNEQUAL = cython.declare(cython.double, 0.4)  # A total that is wrong, though others in its row are right.
UNCHECKED = cython.declare(cython.double, 0.15)  # A row of totals of which none is right. It may not be a plain sum.
# These count once.
HEADLESS = cython.declare(cython.double, 0.2)
SHORT = cython.declare(cython.double, 0.1)  # It has a single row of values.
UNRULED = cython.declare(cython.double, 0.04)
LEAST = cython.declare(cython.double, 0.02)  # No table is beyond doubt.
PROVEN = cython.declare(cython.double, 0.5)  # The share of doubt that is left if totals add up, or tags give the cells.
LONGEST_SUM = cython.declare(cython.int, 200)  # Rows.

_TOTAL = re.compile(
    r"(?:sub-?|grand)?tota+l|(?:zwischen|gesamt)?summe|gesamt|sous-total|suma|razem|итого|[合小总總][计計]", re.I
)


def confidence(grid: Grid) -> float:
    """From 0 to 1. It ranks tables by how likely they are to be wholly right, and is no probability."""
    cols = len(grid.xs) - 1
    body: list[GridCell] = [cell for cell in grid.cells if cell.row >= grid.header_rows]
    amounts, filled = [0] * cols, [0] * cols
    for cell in body:
        if cell.phrases:
            filled[cell.col] += 1
            amounts[cell.col] += cell.lead.is_numeric
    numeric = [col > 0 and amounts[col] * 3 >= filled[col] * 2 > 0 for col in range(cols)]
    doubt = LEAST + _cell_doubt(body, numeric, grid.has_verticals) + _shape_doubt(grid, filled)
    right, unequal, unchecked = _check_totals(body, numeric) if True in numeric else (0, 0, 0)
    if grid.tagged or (right and not unequal):
        doubt *= PROVEN
    trust: float = exp(-doubt - _weigh(UNEQUAL, unequal) - _weigh(UNCHECKED, unchecked))
    return round(trust, 3)


@cython.cfunc
def _weigh(weight: float, count: cython.int) -> float:
    root: float = sqrt(count)
    return weight * root


def _shape_doubt(grid: Grid, filled: list[int]) -> float:
    doubt: float = UNRULED * (not grid.ruled) + SHORT * (len(grid.ys) - grid.header_rows <= 2)
    if not grid.header_rows:
        return doubt + HEADLESS
    bare = set(range(1, len(filled)))
    for cell in grid.cells:
        if cell.row >= grid.header_rows:
            break
        if cell.phrases and cell.colspan == 1:
            bare.discard(cell.col)
    return doubt + _weigh(UNLABELLED, len(bare) + filled.count(0))


def _cell_doubt(body: list[GridCell], numeric: list[bool], is_lattice: cython.bint) -> float:
    fused = misfits = marked = unlabelled = broken = merged = blanks = wrapped = 0
    # Numbers that end in letters. If a column has only one, its letters are stray text and no unit.
    lettered = [0] * len(numeric)
    row, values, gaps, has_label = -1, 0, 0, False
    for cell in body:
        if cell.row != row:
            blanks += 1 if values and gaps else 0
            row, values, gaps, has_label = cell.row, 0, 0, cell.col > 0
        if not cell.phrases:
            gaps += 1 if numeric[cell.col] else 0
            continue
        lead = cell.lead
        wrapped += 1 if len(cell.phrases) > 1 and not is_lattice else 0
        if cell.col == 0:
            has_label = True
            broken += 1 if lead.opening[0].islower() and not lead.single else 0
            continue
        merged += 1 if cell.rowspan > 1 or cell.colspan > 1 else 0
        if lead.is_numeric:
            unlabelled += 0 if has_label or values else 1
            values += 1
            last: Word = lead.words[-1]
            marked += 1 if last.script > 0 and last.text[-1] not in "*∗" else 0
            fused += 1 if _holds_several(cell) else 0
            if lead.closing[-1].isalpha() and not lead.is_placeholder:
                lettered[cell.col] += 1
        elif numeric[cell.col]:
            misfits += 1
    misfits += lettered.count(1)
    doubt = _weigh(FUSED, fused) + _weigh(MISFIT, misfits) + _weigh(MARKED, marked) + _weigh(UNLABELLED, unlabelled)
    return doubt + _weigh(BROKEN, broken) + _weigh(MERGED, merged) + _weigh(BLANK, blanks) + _weigh(WRAPPED, wrapped)


def _holds_several(cell: GridCell) -> cython.bint:
    """Whether a number stands over another, or beside one with only a space between that groups no thousands."""
    if len(cell.phrases) > 1:
        return cell.phrases[1].is_numeric
    words: list[Word] = cell.lead.words
    for at in range(1, len(words)):
        word, before = words[at], words[at - 1].text[-1]
        if word.spaced and not word.script and (is_digit(before) or before in ")%—"):
            is_group = len(word.text) >= 3 and word.text[:3].isdecimal() and not word.text[3:4].isdecimal()
            if not (is_group and is_digit(before)) and word.text.lstrip("(-−")[:1].isdecimal():
                return True
    return False


def _check_totals(body: list[GridCell], numeric: list[bool]) -> tuple[int, int, int]:
    """How many totals add up, how many beside those do not, and in how many rows of totals none does."""
    totals = {cell.row for cell in body if cell.phrases and not numeric[cell.col] and _is_total(cell.lead.opening)}
    if not totals:
        return 0, 0, 0
    columns: list[list[float]] = [[] for _ in numeric]  # The amounts that no total has summed yet.
    passed: dict[int, list[bool]] = {row: [] for row in totals}
    for cell in body:
        if numeric[cell.col] and cell.phrases and cell.lead.amount:
            value, step = _amount(cell.lead)
            if not isnan(value):
                terms: list[float] = columns[cell.col]
                if cell.row in totals and len(terms) > 1:
                    count = _count_terms(terms, value, step)
                    passed[cell.row].append(count > 0)
                    del terms[len(terms) - count :]
                terms.append(value)
    checked = [results for results in passed.values() if results]
    right = sum([results.count(True) for results in checked])
    # Columns of rates do not add up, so a total is only wrong if most of its row is right.
    unequal = sum([results.count(False) for results in checked if results.count(True) * 2 >= len(results)])
    return right, unequal, len([results for results in checked if True not in results])


def _is_total(word: str) -> cython.bint:
    return (word[0] in "GRSTZgrstz" or word[0] > "~") and _TOTAL.match(word) is not None


@cython.cfunc
def _count_terms(terms: list[float], total: float, step: float) -> cython.int:
    """How many of the last terms make the total, or 0. Each may have been rounded to the last digit's `step`."""
    running = 0.0
    for count in range(1, min(len(terms), LONGEST_SUM) + 1):
        term: float = terms[len(terms) - count]
        running += term
        if abs(running - total) < step * (0.1 + min(count // 2, 2)):
            return count
    return 0


def _amount(phrase: Phrase) -> tuple[float, float]:
    """A number's value, or NaN for a percentage, and the worth of its last digit.

    A mark before three last digits is taken to group thousands. If it does not, the whole column is off alike.
    """
    value, sign = 0.0, 1.0
    decimals = -1
    for word in phrase.words:
        for char in word.text if word.script <= 0 else "":
            if "0" <= char <= "9":
                value = value * 10 + (ord(char) - ord("0"))
                decimals += decimals >= 0
            elif char in ".,":
                decimals = 0
            elif char in "(-−–":
                sign = -1.0
            elif char == "%":
                return NAN, 0.0
    step: float = 0.1**decimals if decimals > 0 and decimals != 3 else 1.0
    return sign * value * step, step
