"""Text drawn over text: again for a bolder look or a shadow, once for each tile, or into the gaps of a first pass."""

from operator import attrgetter

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.pagebeam.content.glyphs import Glyph
from cython.cimports.pagebeam.content.items import Word

# In ems.
MAX_OFFSET = cython.declare(cython.double, 0.12)  # Of a copy. The narrowest letters stand further apart.
MAX_GAP = cython.declare(cython.double, 1.5)  # Inside a run.

MIN_DROP = cython.declare(cython.double, 0.05)  # Of a shadow, in points. Two level bars or brackets make one sign.
LOOK_BACK = cython.declare(cython.int, 6)  # The letters of a ligature, and its marks, share one place.
ROW_MASK = cython.declare(cython.int, 1023)  # Baselines are told apart to the point, by these bits.


def without_shadows(glyphs: list[Glyph]) -> list[Glyph]:
    """PDFium interleaves a line and its shadow if each glyph is a text of its own. This keeps one of each pair."""
    shadows: set[Glyph] = set()
    index: cython.Py_ssize_t
    for index in range(1, len(glyphs)):
        last: Glyph = glyphs[index - 1]
        glyph: Glyph = glyphs[index]
        if last.code == glyph.code and abs(last.across(glyph)) > MIN_DROP and _is_copy(last, glyph):
            shadows.add(glyph if last.across(glyph) > 0 else last)
    return [glyph for glyph in glyphs if glyph not in shadows] if shadows else glyphs


def may_overlap(words: list[Word]) -> bool:
    """Whether any word falls within the stretch that earlier words cover on its baseline. Few pages have one."""
    lefts = cython.declare(cython.double[1024])  # type: ignore[misc, valid-type]
    rights = cython.declare(cython.double[1024])  # type: ignore[misc, valid-type]
    row: cython.int
    for row in range(ROW_MASK + 1):
        lefts[row], rights[row] = INFINITY, -INFINITY
    for word in words:
        sideways: cython.bint = word.turn == 1 or word.turn == 3
        left: float = word.top if sideways else word.x0
        right: float = word.bottom if sideways else word.x1
        level: float = max(-1e6, min(1e6, -word.x0 if sideways else word.baseline))
        reach: float = min(MAX_OFFSET * word.style.size, 10.0)
        for row in range(cython.cast(cython.int, level - reach), cython.cast(cython.int, level + reach) + 1):
            if lefts[row & ROW_MASK] < (left + right) / 2 < rights[row & ROW_MASK]:
                return True
        row = cython.cast(cython.int, level) & ROW_MASK
        lefts[row], rights[row] = min(lefts[row], left), max(rights[row], right)
    return False


@cython.final
@cython.no_gc
@cython.cclass
class _GlyphRun:
    """Glyphs drawn one after another along a baseline. Its measures are along and across that."""

    start = cython.declare(cython.Py_ssize_t, visibility="readonly")
    left = cython.declare(cython.double, visibility="readonly")
    level = cython.declare(cython.double, visibility="readonly")
    right: cython.double
    reach: cython.double
    turn: cython.int
    glyphs: list[Glyph]

    def __init__(self, glyphs: list[Glyph], start: cython.Py_ssize_t) -> None:
        first: Glyph = glyphs[0]
        last: Glyph = glyphs[-1]
        self.glyphs, self.start, self.turn = glyphs, start, first.pen.turn
        self.left = first.x * first.pen.dx + first.y * first.pen.dy
        self.level = first.y * first.pen.dx - first.x * first.pen.dy
        self.right = self.left + first.along(last) + last.advance
        self.reach = MAX_OFFSET * first.pen.style.size


def merge_overprints(glyphs: list[Glyph]) -> list[Glyph]:
    """The glyphs with each pile of overlapping runs made one, or the same list if there is none."""
    runs: list[_GlyphRun] = _runs(glyphs)
    piles: list[list[_GlyphRun]] = [
        pile for row in _rows(runs) if len(row) > 1 for pile in _piles(row) if len(pile) > 1
    ]
    if not piles:
        return glyphs
    for pile in piles:
        _merge(pile)
    return [glyph for run in runs for glyph in run.glyphs]


def sort_line(line: list[Glyph]) -> list[Glyph]:
    """The glyphs of one baseline in the order of their centres, without copies."""
    first: Glyph = line[0]
    index: cython.Py_ssize_t
    centres: list[float] = [first.along(glyph) + glyph.advance / 2 for glyph in line]
    kept: list[Glyph] = []
    for index in sorted(range(len(line)), key=centres.__getitem__):
        glyph = line[index]
        before: Glyph = line[index - 1]
        if (len(kept) > 0 and kept[-1] is before and _is_ligature(before, glyph)) or not _has_copy(
            kept[-LOOK_BACK:], glyph
        ):
            kept.append(glyph)
    return kept


@cython.cfunc
def _has_copy(glyphs: list[Glyph], glyph: Glyph) -> cython.bint:
    for other in glyphs:  # noqa: SIM110 - `any` would make a generator.
        if _is_copy(other, glyph):
            return True
    return False


@cython.cfunc
def _is_copy(other: Glyph, glyph: Glyph) -> cython.bint:
    reach: float = min(MAX_OFFSET * glyph.pen.style.size, glyph.advance / 2)
    return other.code == glyph.code and abs(other.along(glyph)) <= reach and abs(other.across(glyph)) <= 2 * reach


@cython.cfunc
def _is_ligature(last: Glyph, glyph: Glyph) -> cython.bint:
    return last.x == glyph.x and last.y == glyph.y


@cython.cfunc
def _runs(glyphs: list[Glyph]) -> list[_GlyphRun]:
    runs: list[_GlyphRun] = []
    start: cython.Py_ssize_t = 0
    index: cython.Py_ssize_t
    for index in range(1, len(glyphs)):
        last: Glyph = glyphs[index - 1]
        glyph: Glyph = glyphs[index]
        size: float = last.pen.style.size
        along: float = last.along(glyph)
        if (
            not -MAX_OFFSET * size < along < last.advance + MAX_GAP * size
            or abs(last.across(glyph)) > MAX_OFFSET * size
        ):
            runs.append(_GlyphRun(glyphs[start:index], start))
            start = index
    runs.append(_GlyphRun(glyphs[start:], start))
    return runs


@cython.cfunc
def _rows(runs: list[_GlyphRun]) -> list[list[_GlyphRun]]:
    rows: list[list[_GlyphRun]] = []
    first: _GlyphRun | None = None
    run: _GlyphRun
    for run in sorted(runs, key=attrgetter("level")):
        if first is None or run.level - first.level > first.reach:
            first = run
            rows.append([])
        rows[-1].append(run)
    return rows


@cython.cfunc
def _piles(row: list[_GlyphRun]) -> list[list[_GlyphRun]]:
    piles: list[list[_GlyphRun]] = []
    furthest: _GlyphRun | None = None
    row.sort(key=attrgetter("left"))
    for run in row:
        if furthest is None or run.left > furthest.right - run.reach or run.turn != furthest.turn:
            furthest = run
            piles.append([])
        elif run.right > furthest.right:
            furthest = run
        piles[-1].append(run)
    return piles


@cython.cfunc
def _merge(pile: list[_GlyphRun]) -> None:
    """Moves all glyphs into the first run. Texts that collide, as a value on a blank does, only lose their copies."""
    pile.sort(key=attrgetter("start"))
    merged: list[Glyph] = sort_line([glyph for run in pile for glyph in run.glyphs])
    if _collides([glyph for glyph in merged if glyph.code != 32]):
        if len(merged) <= sum([len(run.glyphs) for run in pile]) - min([len(run.glyphs) for run in pile]):
            kept = set(merged)
            for run in pile:
                run.glyphs = [glyph for glyph in run.glyphs if glyph in kept]
        return
    for run in pile:
        run.glyphs = merged if run is pile[0] else []


@cython.cfunc
def _collides(glyphs: list[Glyph]) -> cython.bint:
    index: cython.Py_ssize_t
    for index in range(1, len(glyphs)):
        last: Glyph = glyphs[index - 1]
        glyph: Glyph = glyphs[index]
        is_ligature: cython.bint = last.pen is glyph.pen and _is_ligature(last, glyph)
        if not is_ligature and last.advance - last.along(glyph) > 0.75 * min(last.advance, glyph.advance) > 0:
            return True
    return False
