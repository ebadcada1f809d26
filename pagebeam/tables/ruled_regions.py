# cython: infer_types=True, auto_cpdef=True
"""Proposes the regions that rules and shading mark out."""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.pagebeam.tables.phrases import Phrase
from cython.cimports.pagebeam.tables.regions import Region, SearchSpace
from cython.cimports.pagebeam.tables.rules import SNAP, Rule, between, passing
from cython.cimports.pagebeam.tables.strips import (
    LARGER,
    Strip,
    count_records,
    count_rows,
    is_caption,
    is_heading,
    make_strips,
)

from pagebeam.tables.aligned_regions import grow_down, grow_up
from pagebeam.tables.header_depth import header_depth

SAME_WIDTH = cython.declare(cython.double, 6.0)  # Points by which the ends of one table's rules may differ.
BLANK_ROW = cython.declare(cython.double, 18.0)  # Points. A taller empty band lies between two tables.
# Ems of padding, above and below together, round a title that is a row of the table.
SNUG = cython.declare(cython.double, 2.2)
ADRIFT = cython.declare(cython.double, 4.0)  # Ems. Text this far from a rule is not held by it.
# Text beside a frame is in its rows if this share of the baselines of both are the same.
LEVEL = cython.declare(cython.double, 0.6)
STUB = cython.declare(cython.double, 0.125)  # A lone strip that starts in this share of the width heads no column.
PROSE_LINES = cython.declare(cython.int, 7)  # A row's label has no more lines than this.
FEW_ROWS = cython.declare(cython.int, 8)  # Strips. A table with fewer may leave the rest of its frame empty.
STAGGER = cython.declare(cython.double, 0.8)  # Ems. Lines of one cell are further apart.


def lattice_region(lattice: Region, space: SearchSpace) -> Region | None:
    """The part of a lattice that may be a table, with the rows and columns that its rules leave open."""
    inner: list[Rule] = between(lattice.verticals, lattice.x0 + 2 * SNAP, lattice.x1 - 2 * SNAP)
    if not inner and len(lattice.rules) < 4:
        return None
    if inner and sum([vertical.end - vertical.start for vertical in inner]) < (lattice.bottom - lattice.top) / 2:
        return None
    strips: list[Strip] = make_strips(space.within(lattice.x0, lattice.top, lattice.x1, lattice.bottom), inner)
    if len(strips) < 2 or (not inner and count_rows(strips)):  # `stack_region` will try these rules.
        return None
    box, count = (lattice.x0, lattice.top, lattice.x1, lattice.bottom), len(strips)
    if inner:
        _trim(lattice, strips, inner)
    lattice.strips = strips
    if not (strips and _widen(lattice, space)):
        return None
    if inner:
        _grow(lattice, space)
    lattice.is_cut = box == (lattice.x0, lattice.top, lattice.x1, lattice.bottom) and len(lattice.strips) == count
    return lattice


def _trim(lattice: Region, strips: list[Strip], inner: list[Rule]) -> None:
    """Leaves out a caption and notes that share the table's frame, above and below its inner vertical rules."""
    top: float = min([vertical.start for vertical in inner])
    bottom: float = max([vertical.end for vertical in inner])
    notes: list[Strip] = [strip for strip in strips if strip.middle > bottom]
    if notes and not count_records(notes) and count_rows(notes) * 2 <= len(notes):
        lattice.bottom = bottom
        del strips[-len(notes) :]
    titles: list[Strip] = [strip for strip in strips if strip.middle < top]
    is_text = len(titles) > 1 and not count_rows(titles)
    if titles and (is_caption(titles[0]) or is_text):
        lattice.top = top
        del strips[: len(titles)]


def _widen(lattice: Region, space: SearchSpace) -> cython.bint:
    """Takes in the open columns beside a lattice. False if it is only a shaded or boxed part of a wider table."""
    verticals: list[Rule] = lattice.verticals
    is_closed = sum([rule.end - rule.start > 0.8 * (lattice.bottom - lattice.top) for rule in verticals]) > 2
    left = _neighbours(lattice.strips, space, 0.0, lattice.x0)
    right = _neighbours(lattice.strips, space, lattice.x1, INFINITY)
    if not is_closed:
        if left and _has_no_labels(space.within(lattice.x0, lattice.top, lattice.x1, lattice.bottom)):
            return False
        if _has_no_labels(right):
            return False
    side: list[Phrase]
    for side in (left, right):
        if side:
            x0: float = min([phrase.x0 for phrase in side])
            x1: float = max([phrase.x1 for phrase in side])
            if not passing(space.rules, lattice.top - SNAP, lattice.bottom + SNAP, x0, x1):
                lattice.x0, lattice.x1 = min(lattice.x0, x0), max(lattice.x1, x1)
    return True


def _neighbours(strips: list[Strip], space: SearchSpace, x0: float, x1: float) -> list[Phrase]:
    """The phrases beside the strips, from `x0` to `x1`, if they are on the same baselines and so in the same rows."""
    beside: list[Phrase] = space.within(x0, strips[0].top, x1, strips[-1].bottom)
    beside = [phrase for phrase in beside if not phrase.prose]
    levels = at = 0
    shared: cython.int = 0
    baseline = -INFINITY
    for phrase in beside:
        if phrase.baseline > baseline + 1:
            baseline = phrase.baseline
            while at + 1 < len(strips) and strips[at].baseline < baseline - 1.5:
                at += 1
            levels += 1
            shared += abs(strips[at].baseline - baseline) < 1.5
    rows = count_records(strips) or len(strips)
    return beside if shared >= max(min(2, rows), LEVEL * rows, LEVEL * levels) else []


def _has_no_labels(phrases: list[Phrase]) -> cython.bint:
    """Whether phrases are nearly all amounts, so that their rows' labels must be elsewhere."""
    return sum([phrase.is_numeric or phrase.prefix for phrase in phrases]) > 0.7 * len(phrases)


def _grow(region: Region, space: SearchSpace) -> None:
    """Takes in a header above the frame, and rows below it."""
    if count_rows(region.strips):
        is_closed = len(region.verticals) > 0 and len(region.rules) > 3
        if not (is_closed and header_depth(region.strips, space.rules)):
            grow_up(region, space)
        grow_down(region, space)


def stack_region(first: cython.int, long_rules: list[Rule], used: list[bool], space: SearchSpace) -> Region | None:
    """The rows that lie between a horizontal rule and those of the same width below it, which are marked as used."""
    top = above = long_rules[first]
    strips: list[Strip] = []
    start: float = top.at
    bottom: float = top.at
    rows = 0
    kept = 0  # How many of the strips are above `bottom`, the rule under the last row.
    recorded = 0  # The index of the last record among them.
    for index in range(first + 1, len(long_rules)):
        rule = long_rules[index]
        if abs(rule.start - top.start) > SAME_WIDTH or abs(rule.end - top.end) > SAME_WIDTH:
            continue
        phrases = space.within(top.start, above.at, top.end, rule.at)
        if _is_running_text(phrases):
            break
        band: list[Strip] = make_strips(phrases, [])
        count: cython.int = count_rows(band) or _is_staggered(band)
        if band and not strips:
            header: Strip | None = _header_above(top, space)
            if header is not None and _holds_labels(band, header):
                strips, start, rows = [header], header.top, 1
        if not rows and count and _holds_title(strips + band):
            used[long_rules.index(above)] = False
            return None
        if not _is_tabular(band, above, rule):
            break
        if _holds_header(strips[recorded:] + band, top):
            break
        if not (strips or count or (band and band[0].x0 > top.start + STUB * (top.end - top.start))):
            break
        for strip in band:
            recorded = len(strips) if strip.is_record else recorded
            strips.append(strip)
        rows, above, used[index] = rows + count, rule, True
        if count or (band and rows == 1):
            bottom, kept = rule.at, len(strips)
    if not kept:
        return None
    region = Region(top.start, start, top.end, bottom, True)
    region.strips = strips[:kept]
    is_panel = _has_twin(long_rules, first)
    if _is_partial(region, space, is_panel):
        return None
    _grow(region, space)
    return None if len(region.strips) > kept and _is_partial(region, space, is_panel) else region


def _is_partial(region: Region, space: SearchSpace, is_panel: cython.bint) -> cython.bint:
    """Whether the rows go on beside the rules, which then only pass under some columns of a wider table."""
    if _neighbours(region.strips, space, 0.0, region.x0):
        return True
    return not is_panel and _has_no_labels(_neighbours(region.strips, space, region.x1, INFINITY))


def _is_running_text(phrases: list[Phrase]) -> cython.bint:
    """Whether many phrases are lines of prose that start where the labels of rows would."""
    if len(phrases) <= PROSE_LINES:
        return False
    margin = INFINITY
    for phrase in phrases:
        margin = min(margin, phrase.x0 + 2 * phrase.size)
    lines = len([phrase for phrase in phrases if phrase.is_long and phrase.x0 < margin])
    return lines > PROSE_LINES and lines * 3 > len(phrases)


def _is_staggered(strips: list[Strip]) -> cython.bint:
    """Whether cells stand side by side on no common baseline, as centred cells of one line and of two do."""
    for at in range(1, len(strips)):
        above, strip = strips[at - 1], strips[at]
        if (
            strip.baseline - above.baseline < STAGGER * strip.size
            and max(strip.x0 - above.x1, above.x0 - strip.x1) > strip.size
        ):
            return True
    return False


def _header_above(rule: Rule, space: SearchSpace) -> Strip | None:
    """The bold row that stands on a rule. In a table that is still to be filled in, it is the only full row."""
    strips: list[Strip] = make_strips(space.within(rule.start, rule.at - BLANK_ROW, rule.end, rule.at), [])
    return strips[-1] if strips and strips[-1].is_row and strips[-1].lead.bold else None


def _has_twin(long_rules: list[Rule], at: cython.int) -> cython.bint:
    """Whether a rule as long stands to the right, as it does where a long table is set in panels."""
    rule, other = long_rules[at], long_rules[at + 1]
    return other.at == rule.at and abs(other.end - other.start - rule.end + rule.start) < 2 * SAME_WIDTH


def _is_snug(strips: list[Strip], above: Rule, below: Rule) -> cython.bint:
    return strips[0].top - above.at + below.at - strips[-1].bottom < SNUG * strips[0].size


def _holds_labels(strips: list[Strip], header: Strip) -> cython.bint:
    """Whether a band holds only the labels of rows whose other cells are blank."""
    if not (strips and header.is_row):
        return False
    return all(strip.x1 < header.phrases[1].x0 and not strip.lead.is_long for strip in strips)


def _holds_title(strips: list[Strip]) -> cython.bint:
    """Whether a heading in larger type stands above the last strip."""
    return True in [not strip.is_row and strip.size > LARGER * strips[-1].size for strip in strips]


def _holds_header(strips: list[Strip], top: Rule) -> cython.bint:
    """Whether, below a record, a break and then labels for columns or a heading show that another table starts."""
    size, is_broken = 0.0, False  # The size is that of the last record.
    for at in range(len(strips)):
        strip = strips[at]
        is_broken = size > 0 and (is_broken or strip.top - strips[at - 1].bottom > strip.size)
        if is_broken and is_heading(strip, top.start, top.end) and not _opens_record(strip, strips[at + 1 : at + 3]):
            return True
        if strip.is_row:
            size, is_broken = strip.size if strip.is_record else size, False
        elif is_broken and (strip.size > LARGER * size or _leads_in(strip, strips[at + 1 : at + 2])):
            return True
    return False


def _opens_record(strip: Strip, below: list[Strip]) -> cython.bint:
    """Whether a strip has the first lines of wrapped cells, beside which a record's other cells are centred."""
    for other in below:
        if other.is_record:
            return strip.lead.words[0].order > other.lead.words[0].order
    return False


def _leads_in(strip: Strip, below: list[Strip]) -> cython.bint:
    """Whether a strip is a sentence with a blank line under it, and so no section's title."""
    is_sentence = strip.lead.is_long and strip.lead.closing[-1] in ":."
    return is_sentence and len(below) > 0 and below[0].top - strip.bottom > strip.size


def _is_tabular(strips: list[Strip], above: Rule, below: Rule) -> cython.bint:
    """Whether the text between two rules can be rows of one table."""
    if not strips:
        return below.at - above.at < BLANK_ROW
    size = strips[0].size
    padding = max(strips[0].top - above.at, below.at - strips[-1].bottom)
    is_short = strips[0].is_row and strips[0].top - above.at < 2 * size and len(strips) < FEW_ROWS
    is_snug = _is_snug(strips, above, below)
    if padding > ADRIFT * size and not is_short:
        return False
    last = len(strips) - 1  # The last row. Under a record, lone lines that stand apart are notes.
    while last and not strips[last].is_row:
        last -= 1
    for at in range(1, len(strips)):
        is_note = at > last and strips[last].is_record
        if strips[at].top - strips[at - 1].bottom > (1 if is_note else 3) * size:
            return False
    width = above.end - above.start
    for strip in strips:
        is_text = not strip.is_row and strip.x0 < above.start + STUB * width and strip.x1 - strip.x0 > 0.7 * width
        if (is_text and not (is_snug and len(strips) <= 2)) or is_caption(strip):
            return False
    return is_snug or count_rows(strips) > 0
