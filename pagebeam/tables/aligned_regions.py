# cython: infer_types=True, auto_cpdef=True
"""Proposes the regions in which text lines up, and grows any region by the rows that fit it."""

import re

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.pagebeam.tables.drawn_rows import DrawnRow, drawn_row, wraps_cells
from cython.cimports.pagebeam.tables.phrases import Phrase, misalignment
from cython.cimports.pagebeam.tables.regions import Region, SearchSpace
from cython.cimports.pagebeam.tables.rules import is_crossed
from cython.cimports.pagebeam.tables.strips import (
    LARGER,
    SAME_BASELINE,
    Strip,
    count_records,
    count_rows,
    fullest,
    is_caption,
    is_drawn_amid,
    is_heading,
    level_end,
    make_strip,
)
from cython.cimports.pagebeam.text.boxes import grow, x_overlap

# In ems, from the edge of one strip to the middle of the next.
STEP = cython.declare(cython.double, 2.9)  # Rows may have a blank line between them.
NEAR = cython.declare(cython.double, 1.8)  # A label stands this close above a header.
WRAP = cython.declare(cython.double, 1.0)  # And the next line of a cell this close.
OVERHANG = cython.declare(cython.double, 2.0)  # Ems by which a row may be wider than its frame.
LEADING = cython.declare(cython.double, 1.4)  # Ems between the baselines of one label, at most.
LABELS = cython.declare(cython.int, 4)  # Strips in a row that hold only a label.

_TABLE = re.compile("tab|[cq]uadro|таб|πίν|bảng|[表표]|(?:ال)?جدول|טבלה", re.IGNORECASE)


def aligned_regions(space: SearchSpace) -> list[Region]:
    """The runs of strips that keep to the same gutters."""
    regions: list[Region] = []
    free: list[Phrase] = [phrase for phrase in space.phrases if not (phrase.taken or phrase.prose or phrase.line.turn)]
    reached, end = 0.0, 0
    while end < len(free):
        start, end = end, level_end(free, end)
        if end == start + 1 or free[start].middle < reached:
            continue
        seed = make_strip(free[start:end], [])
        if not seed.is_row or is_caption(seed):
            continue
        region = Region(seed.x0, seed.top, seed.x1, seed.bottom, False)
        region.strips.append(seed)
        grow_down(region, space)
        reached = region.bottom
        if count_rows(region.strips) > 1:
            grow_up(region, space)
            regions.append(region)
    return regions


def grow_down(region: Region, space: SearchSpace) -> None:
    """Adds the rows below a region that keep to its gutters, and the lone labels between them."""
    model = fullest(region.strips)
    last: Strip = region.strips[-1]
    edge = region.bottom
    has_records = count_records(region.strips[-3:]) > 0
    usual = 0.0  # A little more than the step to the last record.
    pending: list[Strip] = []
    while len(pending) <= LABELS:
        strip = _next_strip(region, space, edge, STEP * last.size)
        if strip is None:
            return
        step = (strip.middle - edge) / last.size
        if not pending and step < WRAP and not strip.is_record and wraps_cells(strip, region.strips[-2:]):
            _take(region, [strip], False)
            last, edge = strip, max(edge, strip.bottom)
            continue
        if _ends(strip, model, region):
            return
        row: DrawnRow | None = drawn_row(strip, len(model.phrases), region, space)
        is_apart = step > max(NEAR, usual) or len(pending) > 0
        pending += [strip] if row is None else row.strips
        strip = strip if row is None else row.cells
        if strip.is_row:
            if strip.is_record:
                has_records, usual = True, 1.05 * step
            elif has_records and is_apart and is_heading(strip, region.x0, region.x1):
                return  # The header of another table.
            is_wrapped = step < WRAP and not is_crossed(space.rules, last.middle, strip.middle, region.x0, region.x1)
            if region.framed and not _fits(strip, model, region, is_apart, is_wrapped):
                return
            if not region.framed or len(strip.phrases) >= len(model.phrases):
                model = strip
            strip = pending[-1]
            _take(region, pending, False)
        elif (
            len(pending) == 1
            and step < WRAP
            and _is_wrapped(strip, last, model)
            and not is_crossed(space.rules, last.middle, strip.middle, region.x0, region.x1)
        ):
            _take(region, pending, False)
        last, edge = strip, max(edge, strip.bottom)


def grow_up(region: Region, space: SearchSpace) -> None:
    """Adds the labels above a region that head its columns."""
    model = fullest(region.strips)
    last: Strip = region.strips[0]
    edge = region.top
    pending: list[Strip] = []
    while len(pending) <= LABELS:
        top: Strip = region.strips[0]
        # In a lattice, a lone phrase at the top is the table's title and not a section's.
        is_section = not top.is_row and top.x0 < model.lead.x1 and not region.verticals
        is_bare = top.is_record or is_section  # The region has no header yet.
        strip = _next_strip(region, space, edge, -(STEP if is_bare else WRAP if pending else NEAR) * last.size)
        if strip is None or _ends(strip, model, region) or strip.x1 > region.x1 + 3 * strip.size:
            return
        pending.append(strip)
        is_stub = not strip.is_row and strip.x1 < model.phrases[1].x0
        if is_stub:
            is_label = not is_bare and _opens_label(strip, last)
        else:
            is_label = (is_bare or len(pending) == 1 or strip.is_row) and _heads(strip, last, model, region, space)
        if is_label:
            _take(region, pending, True)
        elif not is_stub and (strip.lead.prose or strip.x0 < model.lead.x1):
            return
        last, edge = strip, min(edge, strip.top)


def _opens_label(strip: Strip, header: Strip) -> cython.bint:
    """Whether a strip is the first line of the label over a table's first column, or is level with its header."""
    pitch = (header.baseline - strip.baseline) / strip.size
    return pitch < WRAP or (pitch < LEADING and header.lead.opening[0].islower())


def upper_half(lower: Region, stub: float, regions: list[Region], space: SearchSpace) -> Region | None:
    """The table or bare header over a region and as wide, if only labels that end before `stub` stand between them."""
    size = lower.strips[0].size
    upper: Region | None = None
    space.allowance -= len(regions)
    for region in regions:
        is_above = region.bottom < lower.top + size and x_overlap(region, lower) > 0 and region is not lower
        if is_above and (upper is None or region.bottom > upper.bottom + size):
            upper = region
    if upper is None or abs(upper.x1 - lower.x1) > OVERHANG * size or upper.x0 > stub:
        return None
    if not upper.phrases and (count_records(upper.strips) or len(upper.strips) > 2 * LABELS):
        return None
    edge = upper.bottom
    for label in space.within(min(upper.x0, lower.x0), upper.bottom, lower.x1, lower.top):
        if label.top - edge > NEAR * size or label.x1 > stub + size or label.size > LARGER * size:
            return None
        edge = label.bottom
    return upper if lower.top - edge < NEAR * size else None


def has_caption(region: Region, space: SearchSpace) -> bool:
    """Whether a table's caption starts on one of the two lines above a region, or on the line below it."""
    reach = STEP * region.strips[0].size
    above = _next_strip(region, space, region.top, -reach)
    if above is not None and (_names_table(above) or _names_table(_next_strip(region, space, above.top, -reach))):
        return True
    return _names_table(_next_strip(region, space, region.bottom, reach))


def _names_table(strip: Strip | None) -> cython.bint:
    return strip is not None and is_caption(strip) and _TABLE.match(strip.lead.opening) is not None


@cython.cfunc
def _next_strip(region: Region, space: SearchSpace, edge: float, reach: float) -> Strip | None:
    """The nearest strip within `reach` below a height, or above it. Prose beside the region is no part of it."""
    margin = abs(reach) if region.framed or reach < 0 else INFINITY
    near: list[Phrase] = space.within(
        region.x0 - margin, min(edge, edge + reach), region.x1 + margin, max(edge, edge + reach)
    )
    level: list[Phrase] = []
    for at in range(len(near)):
        phrase = near[at if reach > 0 else -1 - at]
        if level and abs(phrase.baseline - level[0].baseline) >= SAME_BASELINE * level[0].size:
            break
        if not phrase.prose or (phrase.x0 < region.x1 and phrase.x1 > region.x0):
            level.append(phrase)
    return make_strip(level, []) if level else None


def _ends(strip: Strip, model: Strip, region: Region) -> cython.bint:
    """Whether a strip is a caption, a heading, wider than the frame, or prose that runs across the first gutter."""
    if strip.size > LARGER * model.size or is_caption(strip):
        return True
    if region.framed and max(region.x0 - strip.x0, strip.x1 - region.x1) > OVERHANG * strip.size:
        return True
    if len(strip.phrases) <= 2:
        for phrase in strip.phrases:
            if phrase.is_long and phrase.x0 < model.lead.x1 and phrase.x1 > model.phrases[1].x0 + phrase.size:
                return phrase.x0 < model.x0 + 4 * phrase.size or model.phrases[1].is_numeric
    return False


def _is_wrapped(strip: Strip, above: Strip, model: Strip) -> cython.bint:
    """Whether a lone phrase is the next line of a cell in the strip above."""
    if strip.x0 > model.lead.x1:
        return True
    return (is_drawn_amid(strip, above) or strip.lead.opening[0].islower()) and strip.x1 < model.phrases[1].x0


def _take(region: Region, strips: list[Strip], upwards: cython.bint) -> None:
    """Moves the strips into the region."""
    for strip in strips:
        grow(region, strip)
        region.strips.insert(0 if upwards else len(region.strips), strip)
    del strips[:]


def _heads(strip: Strip, below: Strip, model: Strip, region: Region, space: SearchSpace) -> cython.bint:
    """Whether a strip above a table labels its columns, and is not its title."""
    if strip.is_row:
        last = strip.phrases[-1]
        return strip.phrases[1].x0 > model.lead.x1 and last.centre < region.x1 + strip.size and not last.prose
    if strip.x0 < model.lead.x1:
        return False
    if is_drawn_amid(strip, below):
        return True
    is_centred = abs(strip.x0 + strip.x1 - region.x0 - region.x1) < 3 * strip.size
    if is_crossed(space.rules, strip.middle, below.middle, region.x0, region.x1):
        is_headed = below.is_row and not below.phrases[-1].is_numeric
        return not (is_centred or is_headed or strip.lead.opening[0] == "(")
    if below.is_row and below.baseline - strip.baseline < LEADING * strip.size:  # The first line of one label.
        is_centred = is_centred and min([misalignment(strip, label) for label in below.phrases]) > 1
    return not is_centred


def _fits(strip: Strip, model: Strip, region: Region, is_apart: cython.bint, is_wrapped: cython.bint) -> cython.bint:
    """Whether a strip below a frame is one more of its rows: it has a label, and its other cells are in the columns."""
    phrases: list[Phrase] = strip.phrases
    columns: list[Phrase] = model.phrases
    if strip.x0 > columns[1].x0 and not is_wrapped:
        return _is_total(strip, region)
    col, strays = 1, 0
    for at in range(1, len(phrases)):
        while col < len(columns) and columns[col].x1 + model.size <= phrases[at].x0:
            col += 1
        if col == len(columns) or phrases[at].x1 <= columns[col].x0 - model.size:
            strays += 1
    if strays:  # A record may have an amount in a column that has been blank so far.
        return strip.is_record and not is_apart and strays * 3 < len(phrases)
    is_full = len(phrases) == len(columns) and (len(columns) > 2 or abs(phrases[1].x0 - columns[1].x0) < 1)
    if is_full and len(columns) > 2 and all(misalignment(phrases[at], columns[at]) < 1 for at in range(len(columns))):
        return phrases[0].bold == columns[0].bold or not is_apart
    return strip.is_record or (not is_apart and (is_wrapped or is_full or _is_flush(phrases, columns)))


def _is_flush(phrases: list[Phrase], columns: list[Phrase]) -> cython.bint:
    """Whether phrases line up exactly with most of a row's, as those of a row with a blank cell do."""
    offsets = [min([misalignment(phrase, column) for column in columns]) for phrase in phrases]
    return len(phrases) * 2 > len(columns) and max(offsets) < 1


def _is_total(strip: Strip, region: Region) -> cython.bint:
    """Whether a strip ends with an amount that is flush with the one above it, as the sums under an invoice are."""
    amount = strip.phrases[-1]
    for above in region.strips[::-1]:
        if above.is_record:
            return amount.amount and abs(amount.x1 - above.phrases[-1].x1) < amount.size / 2
    return False
