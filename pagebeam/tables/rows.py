# cython: infer_types=True, auto_cpdef=True
"""Groups a table's strips into rows: by its rules where it has them, and by how its text wraps."""

import cython
from cython.cimports.pagebeam.content.items import Word
from cython.cimports.pagebeam.tables.borders import borders, closed_columns
from cython.cimports.pagebeam.tables.grid import Column, RowBand
from cython.cimports.pagebeam.tables.phrases import Phrase
from cython.cimports.pagebeam.tables.rules import Rule
from cython.cimports.pagebeam.tables.strips import INTERLEAVED, Strip

# Pitches: the distance between two baselines, in ems.
LEADING = cython.declare(cython.double, 1.45)  # The lines of one cell are no further apart than this.
PADDED = cython.declare(cython.double, 1.7)  # Lines further apart are in different rows.
RULED_ROWS = cython.declare(cython.int, 3)  # Fewer rules only set off the header and a total.
# Evidence that a strip only continues a row.
SURE = cython.declare(cython.int, 3)
NEVER = cython.declare(cython.int, -100)


def tie_strips(strips: list[Strip]) -> None:
    """Sets `is_tied`. Most files draw a table cell by cell, so its text can be cut cleanly only between rows."""
    earliest = [0] * len(strips)  # When the first word of each strip, or of any below it, is drawn.
    order: cython.int = strips[-1].lead.words[0].order
    for at in range(len(strips) - 1, -1, -1):
        for phrase in strips[at].phrases:
            order = min(order, phrase.words[0].order)
        earliest[at] = order
    cuts: cython.int = -1
    order, has_record = -1, False
    lumped = 0  # Records that are tied to another, less those that are not.
    for at in range(len(strips)):
        strip = strips[at]
        below: cython.int = earliest[at]
        strip.is_tied = below < order
        cuts += not strip.is_tied
        has_record = has_record and strip.is_tied
        if strip.is_record:
            lumped, has_record = lumped + (1 if has_record else -1), True
        for phrase in strip.phrases:
            order = max(order, phrase.words[0].order)
    if cuts < 2 or lumped > 0:  # It is drawn column by column, which says nothing of rows.
        for strip in strips:
            strip.is_tied = False


def find_rows(
    strips: list[Strip], columns: list[Column], rules: list[Rule], has_verticals: cython.bint
) -> tuple[list[RowBand], bool]:
    """The rows of a table's body, and whether rules part most of them."""
    unruled = [False] * len(columns)
    body: list[RowBand] = [RowBand(strips[0], unruled)]
    ruled: cython.int = 1
    for index in range(1, len(strips)):
        band = RowBand(strips[index], unruled)
        above = borders(strips[index - 1], strips[index], rules)
        if above:
            band.ruled = closed_columns(above, columns)
            band.is_ruled = True in band.ruled
            band.is_closed = band.is_ruled and (has_verticals or _closes_words(band))
        ruled += band.is_closed
        body.append(band)
    if has_verticals:
        by_rule = ruled >= RULED_ROWS or not _is_regular(body, _start_by_wrapping(body, columns, 0), ruled)
        if by_rule and _start_by_amounts(body, len(columns)) > max(RULED_ROWS, 1.25 * ruled) + 1:
            by_rule = False  # The rules only part groups of rows.
            _start_by_wrapping(body, columns, 0)
    else:  # Rules part the rows if few strips without one must start a row even so.
        by_rule = ruled >= RULED_ROWS and (ruled == len(body) or _start_by_wrapping(body, columns, SURE) <= 1.5 * ruled)
        if not by_rule:
            _start_by_wrapping(body, columns, 0)
    rows: list[RowBand] = []
    for band in body:
        if band.starts:
            rows.append(band)
        else:
            rows[-1].strips.append(band.first)
    return rows, by_rule


def _closes_words(band: RowBand) -> cython.bint:
    """Whether a rule closes a row's label or other words. In an open table, one over amounts only marks a sum."""
    for phrase in band.first.phrases:
        if not (phrase.is_numeric or phrase.prefix) and band.ruled[phrase.first]:
            return True
    return band.ruled[0]


def _is_regular(body: list[RowBand], count: cython.int, ruled: cython.int) -> cython.bint:
    """Whether the rows that wrapping suggests are many, and have amounts, or nearly all have one cell or several."""
    rows = len([band for band in body if band.starts and len(band.first.phrases) > 1])
    records: cython.int = sum([band.first.phrases[-1].amount and band.first.phrases[-1].first > 0 for band in body])
    if ruled == 1 and count >= 2 and rows == count:
        return True
    return count >= 3 and (rows >= 0.75 * count or records >= max(0.6 * count, ruled + 1) or not rows)


def _start_by_amounts(body: list[RowBand], count: cython.int) -> cython.int:
    """Marks and counts a lattice's rows. Between rules, only a new label with amounts under amounts starts one."""
    held: list[Phrase | None] = [None] * count
    rows = 0
    for index in range(len(body)):
        band = body[index]
        phrases: list[Phrase] = band.first.phrases
        lead = phrases[0]
        band.starts = band.is_ruled or not index
        if not band.starts and held[lead.first] is not None:
            amounts: cython.int = 0
            for at in range(1, len(phrases)):
                above: Phrase | None = held[phrases[at].first]
                amounts += above is not None and above.is_numeric and phrases[at].is_numeric
            # A label that may be a wrapped line needs more, and a number in brackets may gloss the one above it.
            is_new = not lead.opening[0].islower() or (amounts == len(phrases) - 1 and phrases[-1].opening[0] != "(")
            band.starts = is_new and amounts > 0 and amounts * 3 >= len(phrases) - 1
        _hold(held, band)
        rows += band.starts
    return rows


def _hold(held: list[Phrase | None], band: RowBand) -> None:
    """Keeps the last phrase of the current row in each column."""
    if band.starts:
        for col in range(len(held)):
            held[col] = None
    for phrase in band.first.phrases:
        held[phrase.first] = phrase


def _start_by_wrapping(body: list[RowBand], columns: list[Column], prior: cython.int) -> cython.int:
    """Marks and counts the strips that start a row. `prior` is the evidence for wrapping that rules give."""
    pitches = [_pitch(body, at) for at in range(1, len(body)) if _pitch(body, at) > 0.9] or [1.2]
    pitches.sort()
    tight: float = pitches[len(pitches) // 10]
    loose: float = pitches[len(pitches) * 3 // 4]
    held: list[Phrase | None] = [None] * len(columns)
    is_by_cell: cython.bint = True in [band.first.is_tied for band in body]
    count = 0
    for index in range(len(body)):
        band = body[index]
        band.starts = band.is_ruled or not index
        if not band.starts:
            evidence: cython.int = prior + _spacing(body, index, tight, loose) + _wrapping(band.first, held, columns)
            if not body[index - 1].starts and _runs_on(band.first, held):
                evidence += SURE
            band.starts = evidence + (_drawing(band.first, held) if is_by_cell else 0) <= 0
        _hold(held, band)
        count += band.starts
    return count


def _runs_on(strip: Strip, held: list[Phrase | None]) -> cython.bint:
    """Whether a strip goes on in lower case under a label that has no values yet."""
    return strip.lead.first == 0 and strip.lead.opening[0].islower() and held.count(None) == len(held) - 1


@cython.cfunc
def _pitch(body: list[RowBand], at: cython.int) -> float:
    above, below = body[at - 1].first, body[at].first
    return (below.baseline - above.baseline) / max(above.size, below.size)


def _spacing(body: list[RowBand], at: cython.int, tight: float, loose: float) -> cython.int:
    """The evidence in a strip's distance from its neighbours, given the table's tight and loose pitches."""
    pitch = _pitch(body, at)
    evidence = 0
    if pitch < INTERLEAVED:
        evidence = SURE + 1
    elif pitch < min(0.87 * loose, LEADING):
        evidence = 2
    elif pitch > min(1.2 * tight, PADDED):
        evidence = -SURE
    is_nearer_next: cython.bint = (
        at + 1 < len(body) and not body[at + 1].is_ruled and _pitch(body, at + 1) < 0.8 * pitch
    )
    return evidence - 2 * is_nearer_next


def _drawing(strip: Strip, held: list[Phrase | None]) -> cython.int:
    """The evidence in the order of a table that is drawn cell by cell: a cell's lines follow one another."""
    shared = 0
    follows: cython.int = 0
    for phrase in strip.phrases:
        above: Phrase | None = held[phrase.first]
        if above is not None:
            shared += 1
            follows += phrase.words[0].order == above.words[-1].order + 1
    if not shared:
        return SURE if strip.is_tied else 0
    if follows == shared:
        return 3 * SURE if strip.is_tied else 0
    return 0 if follows else -SURE


def _wrapping(strip: Strip, held: list[Phrase | None], columns: list[Column]) -> cython.int:
    """The evidence that a strip belongs to the row whose last phrase in each column is `held`."""
    evidence: cython.int = 0
    shared = 0
    for phrase in strip.phrases:
        above: Phrase | None = held[phrase.first]
        if above is not None:
            if above.is_numeric and phrase.is_numeric:
                return NEVER
            evidence += wrap_evidence(above, phrase, columns[phrase.first])
            shared += 1
    filled: cython.int = 0
    for above in held:
        filled += above is not None
    lead: Phrase = strip.phrases[0]
    if not shared:
        return filled == 1 and lead.first > 0 and held[0] is not None
    if lead.first > 0:
        return evidence + 1
    return evidence - (len(strip.phrases) >= filled > 1)


def wrap_evidence(above: Phrase, below: Phrase, column: Column) -> cython.int:
    """The evidence that one phrase is the next line of another."""
    ending = above.closing[-1]
    if below.bold and not above.bold and above.size != below.size:  # The title of a section.
        return -2 * SURE
    if above.bold != below.bold or above.is_numeric or above.has_leader or ending == ":":
        return -SURE
    if ending in "-,/&(–" or above.closing == "+":  # A plus on a word, as in "65+", ends it.
        return SURE
    word: Word = below.words[0]
    width = column.x1 - column.x0
    had_room = above.width + word.x1 - word.x0 + above.size < width
    initial = below.opening[0]
    if len(below.opening) < 4 and below.opening[-1] == ")" and not below.is_numeric:  # An item, such as "b)".
        return -1
    if (initial.islower() or initial == "(") and (above.is_long or not above.opening[0].islower()):
        return 1 if had_room else SURE
    if had_room or below.is_numeric:
        return -2
    return -1 if above.single and width < 10 * above.size else 0
