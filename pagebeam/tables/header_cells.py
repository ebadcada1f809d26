# cython: infer_types=True, auto_cpdef=True
"""Reads a table's header: which columns each label stands over, and how the labels stack into rows."""

import cython
from cython.cimports.pagebeam.tables.borders import borders, closed_columns, closed_sides
from cython.cimports.pagebeam.tables.grid import Column, GridCell, add_phrase, make_cell
from cython.cimports.pagebeam.tables.phrases import Phrase
from cython.cimports.pagebeam.tables.regions import Region
from cython.cimports.pagebeam.tables.rules import Rule
from cython.cimports.pagebeam.tables.strips import Strip
from cython.cimports.pagebeam.text.joining import line_text

LONGEST_REPEAT = 12  # Columns under one group label.
FLUSH = cython.declare(cython.double, 0.1)  # Ems by which right-aligned labels may miss their columns' edges.
APART = cython.declare(cython.double, 1.5)  # Ems between baselines. Lines of one label are closer.


def header_cells(strips: list[Strip], columns: list[Column], region: Region) -> tuple[list[GridCell], list[float]]:
    """The filled cells of a header's strips, and the top of each of its rows."""
    if not strips:
        return [], []
    under = [borders(strips[at], strips[at + 1], region.rules) for at in range(len(strips) - 1)]
    grouped = _spread_over_repeats(strips) if under else set()
    parents: list[Phrase | None] = [None] * len(columns)  # The lowest group label over each column.
    for at in range(len(strips)):
        closed = closed_sides(strips[at].middle, columns, region.verticals)
        if at < len(under):
            is_apart = strips[at + 1].baseline - strips[at].baseline > APART * strips[at].size
            is_wrapped = not (is_apart or under[at]) and any(under[at + 1 : at + 2])
            placed = grouped | _wrapped(strips[at], strips[at + 1]) if is_wrapped else grouped
            _spread(strips[at].phrases, columns, under[at], closed, is_apart, placed, parents)
        elif True in closed:
            _spread(strips[at].phrases, columns, [], closed, False, grouped, parents)
        for label in strips[at].phrases:
            if label in grouped or (at < len(under) and under[at] and label.first < label.last):
                parents[label.first : label.last + 1] = [label] * (label.last + 1 - label.first)
    stack = _LabelStack(len(columns), region.top)
    for at in range(len(strips)):
        if at and under[at - 1]:
            stack.close(closed_columns(under[at - 1], columns), under[at - 1][0].at)
        for phrase in strips[at].phrases:
            stack.add(phrase, strips[at].phrases)
    stack.close([True] * len(columns), region.bottom)
    return stack.cells, stack.tops[:-1]


@cython.cclass
class _LabelStack:
    """The labels so far. For each column: the lowest label that no rule has closed, and the first free row."""

    def __init__(self, count: int, top: float) -> None:
        self.cells: list[GridCell] = []
        self.tops = [top]
        self.lowest: list[GridCell | None] = [None] * count
        self.free = [0] * count
        self.open: set[GridCell] = set()  # The labels that have nothing under them yet.

    def close(self, ruled: list[bool], at: float) -> None:
        """A rule brings its columns to one level, and the labels above it reach down to it."""
        cols = [col for col in range(len(ruled)) if ruled[col]]
        level = max([self.free[col] + (self.lowest[col] is None) for col in cols] or [0])
        for col in cols:
            cell: GridCell | None = self.lowest[col]
            if cell is not None and cell in self.open:
                self.open.remove(cell)
                if False not in ruled[cell.col : cell.col + cell.colspan]:
                    cell.rowspan = level - cell.row
            self.lowest[col], self.free[col] = None, level
        self._start_row(level, at)

    def add(self, phrase: Phrase, beside: list[Phrase]) -> None:
        """Makes a phrase the next line of the label above it, or a new label."""
        first, end = phrase.first, phrase.last + 1
        free = max(self.free[first:end])
        above = {cell for cell in self.lowest[first:end] if cell is not None}
        cell: GridCell | None = next(iter(above)) if len(above) == 1 and above <= self.open else None
        if cell is not None and self._has_room(cell, first, end) and _continues(cell, phrase, beside):
            first, end = min(first, cell.col), max(end, cell.col + cell.colspan)
        else:
            cell = make_cell(free, first)
            self.cells.append(cell)
            self.open -= above
            self.open.add(cell)
            self._start_row(free, phrase.top)
        cell.col, cell.colspan = first, end - first
        add_phrase(cell, phrase)
        for col in range(first, end):
            self.lowest[col], self.free[col] = cell, cell.row + 1

    def _has_room(self, cell: GridCell, first: cython.int, end: cython.int) -> bool:
        """Whether a label can widen to these columns without running into a neighbour."""
        beside = self.free[first : cell.col] + self.free[cell.col + cell.colspan : end]
        return not beside or max(beside) <= cell.row

    def _start_row(self, row: int, top: float) -> None:
        if row == len(self.tops):
            self.tops.append(max(top, self.tops[-1]))


def _continues(cell: GridCell, phrase: Phrase, beside: list[Phrase]) -> cython.bint:
    """Whether a phrase is the next line of a label, rather than one of several labels under it."""
    above = cell.phrases[-1]
    if abs(above.baseline - phrase.baseline) < phrase.size / 2:
        return True
    end = cell.col + cell.colspan
    if cell.colspan > 1 and len({other.first for other in beside if other.first < end and other.last >= cell.col}) > 1:
        return False
    offset = min(abs(phrase.centre - above.centre), 4 * abs(phrase.x1 - above.x1))
    return phrase.last - phrase.first + 1 >= cell.colspan or offset < phrase.size


def _wrapped(strip: Strip, below: Strip) -> set[Phrase]:
    """The labels across several columns that go on in the strip below. The rule under that shows how far they reach."""
    extents = {(phrase.first, phrase.last) for phrase in below.phrases if phrase.first < phrase.last}
    return {label for label in strip.phrases if (label.first, label.last) in extents}


def _spread_over_repeats(strips: list[Strip]) -> set[Phrase]:
    """Where labels repeat (2024, 2023, 2024, 2023), gives one repeat to each label of a group, and returns those."""
    grouped: set[Phrase] = set()
    rows = [_beyond_stub(strip.phrases) for strip in strips]
    for labels in rows[::-1]:
        step = _repeat([line_text(phrase.words) for phrase in labels]) if len(labels) >= 4 else 0
        if not step:
            continue
        shares = [(labels[at].first, labels[at + step - 1].last) for at in range(0, len(labels), step)]
        for row in rows:
            groups = _one_over_each(row, shares)
            # The first line of a label that wraps, as "% of" above "revenue", repeats too.
            if groups and (labels[0].is_numeric or line_text(groups[0].words) != line_text(groups[1].words)):
                for at in range(len(groups)):
                    groups[at].first, groups[at].last = shares[at]
                grouped.update(groups)
        break
    return grouped


def _beyond_stub(phrases: list[Phrase]) -> list[Phrase]:
    return [phrase for phrase in phrases if phrase.first > 0]


def _repeat(texts: list[str]) -> int:
    """After how many of these texts, two or more, they start again."""
    for step in range(2, min(len(texts) // 2, LONGEST_REPEAT) + 1):
        if texts[step:] == texts[:-step]:
            return 0 if len(texts) % step or texts[0] == texts[1] else step
    return 0


def _one_over_each(phrases: list[Phrase], shares: list[tuple[int, int]]) -> list[Phrase]:
    """The phrases over some runs of columns, if each run has one to itself."""
    over: list[Phrase] = []
    at = 0
    for first, last in shares:
        while at < len(phrases) and phrases[at].last < first:
            at += 1
        if at == len(phrases) or phrases[at].first > last or (at + 1 < len(phrases) and phrases[at + 1].first <= last):
            return []
        over.append(phrases[at])
        at += 1
    return over


def _spread(
    phrases: list[Phrase],
    columns: list[Column],
    rules: list[Rule],
    closed: list[bool],
    is_apart: bool,
    grouped: set[Phrase],
    parents: list[Phrase | None],
) -> None:
    """Widens labels over the columns that their vertical rules, the rule under them, or their alignment show."""
    has_verticals = True in closed
    is_flush = len(rules) > 0 and _are_flush_right(_beyond_stub(phrases), columns)
    for index in range(len(phrases)):
        label = phrases[index]
        if label in grouped or (label.first == 0 and not has_verticals):
            continue
        rule = _rule_under(label, rules)
        if len(phrases) == 1 and not has_verticals and _is_title(label, rule, columns):
            label.first, label.last = 0, len(columns) - 1
            continue
        low = phrases[index - 1].last + 1 if index else min(label.first, 0 if has_verticals else 1)
        high = phrases[index + 1].first if index + 1 < len(phrases) else len(columns)
        parent: Phrase | None = parents[label.first]
        if parent is not None and parent.last >= label.last:
            low, high = max(low, parent.first), min(high, parent.last + 1)
        first, end = label.first, label.last + 1
        while first > low and not closed[first] and _is_over(columns[first - 1], rule):
            first -= 1
        while end < high and not closed[end] and _is_over(columns[end], rule):
            end += 1
        opens = first == 0 or closed[first] or not _is_over(columns[first - 1], rule)
        closes = end == len(columns) or closed[end] or not _is_over(columns[end], rule)
        is_group = rule is not None or is_apart or label.first < label.last
        is_boxed = rule is not None or (has_verticals and (is_group or columns[min(first + 1, end - 1)].rule_x >= 0))
        if opens and closes and is_boxed:
            label.first, label.last = first, end - 1
        elif rule is not None and is_flush:
            label.first = first
        elif is_group:
            _centre(label, first, end, columns)


def _are_flush_right(labels: list[Phrase], columns: list[Column]) -> cython.bint:
    return len(labels) > 1 and False not in [
        abs(label.x1 - columns[label.last].x1) < FLUSH * label.size for label in labels
    ]


def _rule_under(label: Phrase, rules: list[Rule]) -> Rule | None:
    for rule in rules:
        if rule.start < label.centre < rule.end:
            return rule
    return None


def _is_title(label: Phrase, rule: Rule | None, columns: list[Column]) -> cython.bint:
    """Whether a label is centred on a rule that runs under all columns."""
    if rule is None or not (_is_over(columns[0], rule) and _is_over(columns[-1], rule)):
        return False
    return abs((rule.start + rule.end) / 2 - label.centre) < label.size / 2


def _is_over(column: Column, rule: Rule | None) -> cython.bint:
    return rule is None or rule.start < (column.x0 + column.x1) / 2 < rule.end


def _centre(label: Phrase, first: cython.int, end: cython.int, columns: list[Column]) -> None:
    """Gives a label the widest run of columns from `first` to `end` on which it is centred."""
    while first < label.first or end > label.last + 1:
        x0, x1 = columns[first].x0, columns[end - 1].x1
        offset = (x0 + x1) / 2 - label.centre
        if abs(offset) < max(label.size, (x1 - x0) / (end - first) / 3):
            break
        if first == label.first or (offset > 0 and end > label.last + 1):
            end -= 1
        else:
            first += 1
    label.first, label.last = first, end - 1
