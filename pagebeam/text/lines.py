# cython: infer_types=True, auto_cpdef=True
"""Words to lines.

Words that are drawn one after another, close together, form a run. Runs on one baseline form a row, whatever
order they are drawn in. A row is cut into lines at the gaps that part columns, which `gutters` tells from spaces.
"""

from typing import Any

import cython
from cython.cimports.pagebeam.content.items import Line, Style, Word
from cython.cimports.pagebeam.text.boxes import x_overlap, y_overlap
from cython.cimports.pagebeam.text.gutters import line_end
from cython.cimports.pagebeam.text.sorting import left_edge, sorted_by

from pagebeam.content.rotation import turn_boxes, turn_words
from pagebeam.text.detached_scripts import attach_scripts
from pagebeam.text.drop_caps import place_drop_cap, split_drop_caps

# In ems.
_WORD_GAP = cython.declare(float, 0.7)  # Up to here a gap is a space, even in a typewriter font.
_BACKSTEP = cython.declare(float, 0.3)  # How far a word may start before the last, as stacked scripts do.
_SCRIPT_REACH = cython.declare(float, 0.62)  # Baselines further apart are different lines.
_SAME_ROW = cython.declare(float, 0.3)
_SUPERSCRIPT_RISE = cython.declare(float, 0.18)
_FULL_SIZE_RISE = cython.declare(float, 0.25)  # Some files raise a note's mark without making it smaller.
_SUBSCRIPT_DROP = cython.declare(float, 0.08)
_SCRIPT_SIZE = cython.declare(float, 0.9)  # A script is smaller than this share of its line's size.


def build_lines(words: list[Word]) -> list[Line]:
    """The lines that hold these words, each word once, in the order in which the lines are first drawn."""
    others: list[Word] = [word for word in words if word.turn or word.slanted]
    lines = _upright_lines([word for word in words if not (word.turn or word.slanted)] if others else words)
    if others:
        lines += _slanted_lines([word for word in others if word.slanted])
        for turn in (1, 2, 3):
            lines += _turned_lines([word for word in others if word.turn == turn and not word.slanted], turn)
    return sorted_by(lines, _order)


@cython.cfunc
def _order(item: Any) -> float:
    line: Line = item
    return line.order


@cython.cfunc
def _baseline(item: Any) -> float:
    line: Line = item
    return line.baseline


def _upright_lines(words: list[Word]) -> list[Line]:
    lines: list[Line] = []
    caps, words = split_drop_caps(words)
    rows: list[list[Line]] = attach_scripts(_rows(_runs(words)))
    for at in range(len(rows)):
        runs: list[Line] = rows[at]
        start: cython.int = 0
        while start < len(runs):
            end = line_end(rows, at, start)
            line = runs[start] if end == start + 1 else _line([word for run in runs[start:end] for word in run.words])
            _mark_scripts(line)
            lines.append(line)
            start = end
    return lines + [_line([cap]) for cap in caps if not place_drop_cap(cap, lines)]


def _turned_lines(words: list[Word], turn: cython.int) -> list[Line]:
    turn_words(words, -turn, 0, 0)
    lines: list[Line] = _upright_lines(words)
    turn_words(words, turn, 0, 0)
    turn_boxes(lines, turn, 0, 0)
    for line in lines:
        line.turn = turn
        line.baseline = line.bottom
    return lines


def _slanted_lines(words: list[Word]) -> list[Line]:
    """Text at an angle or on a curve has no rows: a line goes on while each word is near the last."""
    groups: list[list[Word]] = []
    last: Word | None = None
    for word in words:
        reach = _WORD_GAP * word.style.size
        if last is None or word.order != last.order + 1 or min(x_overlap(last, word), y_overlap(last, word)) < -reach:
            groups.append([])
        groups[-1].append(word)
        last = word
    return [_line(group) for group in groups]


def _runs(words: list[Word]) -> list[Line]:
    runs: list[Line] = []
    count: cython.int = len(words)
    start: cython.int = 0
    while start < count:
        main: Word = words[start]  # The latest word that is not a script.
        last: Word = main
        right: float = main.x1
        end: cython.int = start + 1
        while end < count:
            word: Word = words[end]
            size: float = max(main.style.size, word.style.size)
            if word.x0 - right > _WORD_GAP * size or word.x0 < last.x0 - _BACKSTEP * size:
                break
            if abs(word.baseline - main.baseline) > _SCRIPT_REACH * size:
                break
            if word.style.size >= _SCRIPT_SIZE * main.style.size:
                main = word
            last = word
            right = max(right, word.x1)
            end += 1
        runs.append(_line(words[start:end]))
        start = end
    return runs


def _rows(runs: list[Line]) -> list[list[Line]]:
    """The runs from top to bottom, and in each row from left to right."""
    runs = sorted_by(runs, _baseline)
    rows: list[list[Line]] = []
    start: cython.int = 0
    for end in range(1, len(runs) + 1):
        if end == len(runs) or not _is_level(runs[start], runs[end]):
            rows.append(sorted_by(runs[start:end], left_edge) if end > start + 1 else [runs[start]])
            start = end
    return rows


def _is_level(first: Line, run: Line) -> cython.bint:
    return run.baseline - first.baseline <= _SAME_ROW * min(run.style.size, first.style.size)


@cython.cfunc
def _line(words: list[Word]) -> Line:
    main: Word = _main_word(words)
    line: Line = Line.__new__(Line)
    line.words = words
    line.style = main.style
    line.baseline = main.baseline
    line.turn = main.turn
    line.slanted = main.slanted
    line.x0, line.top, line.x1, line.bottom, line.order = main.x0, main.top, main.x1, main.bottom, main.order
    for word in words:
        line.x0 = min(line.x0, word.x0)
        line.top = min(line.top, word.top)
        line.x1 = max(line.x1, word.x1)
        line.bottom = max(line.bottom, word.bottom)
        line.order = min(line.order, word.order)
    return line


@cython.cfunc
def _main_word(words: list[Word]) -> Word:
    """A word in the style of most of the text, by a running majority vote. Scripts do not outvote their base."""
    main: Word = words[0]
    lead: cython.int = 0
    for word in words:
        style: Style = word.style
        if style is main.style:
            lead += len(word.text)
        elif _script(main, word.style.size, word.baseline) and not word.spaced:
            main = word
        elif not _script(word, main.style.size, main.baseline) or len(word.text) > 3:
            lead -= len(word.text)
            if lead < 0:
                main, lead = word, -lead
    return main


@cython.cfunc
def _script(word: Word, size: float, baseline: float) -> cython.int:
    if word.style.size >= _SCRIPT_SIZE * size:
        return 0
    if baseline - word.baseline > _SUPERSCRIPT_RISE * size:
        return 1
    return -1 if word.baseline - baseline > _SUBSCRIPT_DROP * size else 0


def _mark_scripts(line: Line) -> None:
    word: Word
    for word in line.words:
        word.script = _script(word, line.style.size, line.baseline)
        if not word.spaced and line.baseline - word.baseline > _FULL_SIZE_RISE * line.style.size:
            word.script = 1
