# cython: infer_types=True, auto_cpdef=True
"""Gives a label that is centred beside several rows a cell as tall as those rows."""

import cython
from cython.cimports.pagebeam.content.items import Word
from cython.cimports.pagebeam.tables.grid import GridCell, RowBand, add_phrase
from cython.cimports.pagebeam.tables.phrases import Phrase
from cython.cimports.pagebeam.tables.strips import INTERLEAVED, fullest

# In ems.
CENTRED = cython.declare(cython.double, 0.45)  # By which a label may miss the middle of its rows.
LEADING = cython.declare(cython.double, 1.6)  # Between the baselines of one label, at most.


def span_groups(cells: list[GridCell], bands: list[RowBand], count: cython.int) -> list[GridCell]:
    """The cells of a body of `count` columns, with each centred label in place of the empty cells around it."""
    if not [cell for cell in cells if not cell.phrases]:
        return cells
    first: cython.int = cells[0].row
    stretches: list[list[GridCell]] = []  # Runs of plain cells down a column that no rule parts.
    latest: list[list[GridCell]] = [[] for _ in range(count)]
    for cell in cells:
        if cell.rowspan == cell.colspan == 1:
            run: list[GridCell] = latest[cell.col]
            if not run or run[-1].row + 1 < cell.row or bands[cell.row - first].ruled[cell.col]:
                run = latest[cell.col] = []
                stretches.append(run)
            run.append(cell)
    for run in stretches:
        if len(run) > 1 and [cell for cell in run if not cell.phrases]:
            for start, end in _groups(run, bands[run[0].row - first : run[-1].row + 1 - first]):
                for cell in run[start + 1 : end]:
                    for phrase in cell.phrases:
                        add_phrase(run[start], phrase)
                    cell.rowspan = 0
                run[start].rowspan = end - start
    return [cell for cell in cells if cell.rowspan]


def _groups(run: list[GridCell], bands: list[RowBand]) -> list[tuple[int, int]]:
    """Where each label's rows start and end, if centred labels account for the whole run."""
    groups: list[tuple[int, int]] = []
    start, has_floating = 0, False
    while start < len(run):
        row = start
        while row < len(run) and not run[row].phrases:
            row += 1
        if row == len(run):
            return []
        last = row
        while last + 1 < len(run) and run[last + 1].phrases and _is_next_line(run[last], run[last + 1]):
            last += 1
        label: Phrase = run[row].lead
        middle = (label.middle + run[last].phrases[-1].middle) / 2
        bottom = 2 * middle - bands[start].first.middle
        end = last + 1
        while end < len(run) and not run[end].phrases and bands[end].first.middle < bottom + CENTRED * label.size:
            end += 1
        if end > start + 1:
            is_centred = abs(bands[end - 1].strips[-1].middle - bottom) < 2 * CENTRED * label.size
            # Further right, a value on a row's own baseline is that row's, whatever is blank around it.
            floats = len(run[row].phrases) == 1 and _floats(label, bands[row])
            if not (is_centred and (run[0].col == 0 or floats)):
                return []
            groups.append((start, end))
            has_floating = has_floating or floats
        start = end
    # A column that is filled on every other row looks the same, but some of its rows are then in no group.
    return groups if has_floating or sum([end - start for start, end in groups]) == len(run) else []


def _is_next_line(upper: GridCell, lower: GridCell) -> cython.bint:
    above: Phrase = upper.phrases[-1]
    word: Word = lower.lead.words[0]
    is_near = lower.lead.baseline - above.baseline < LEADING * above.size
    return is_near and word.order == above.words[-1].order + 1 and not lower.lead.is_numeric


def _floats(label: Phrase, band: RowBand) -> cython.bint:
    """Whether a label stands between the lines of rows, or in a row that has no other cell."""
    main = fullest(band.strips)
    return len(main.phrases) == 1 or CENTRED / 2 < abs(label.baseline - main.baseline) / label.size < INTERLEAVED
