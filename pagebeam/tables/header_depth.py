# cython: infer_types=True, auto_cpdef=True
"""Finds where a table's header ends."""

import re

import cython
from cython.cimports.pagebeam.tables.phrases import Phrase
from cython.cimports.pagebeam.tables.rules import Rule, between, is_crossed
from cython.cimports.pagebeam.tables.strips import INTERLEAVED, Strip, count_numbers, extent, fullest

DEEPEST = cython.declare(cython.int, 12)  # Strips. Narrow columns wrap their labels, and centred labels interleave.
FLUSH = cython.declare(cython.double, 0.15)  # Ems by which the right edges of a column's amounts may differ.
MARGIN = cython.declare(cython.double, 0.1)  # The share of a table's width in which the title of a section starts.
TEXT_ROWS = cython.declare(cython.int, 3)  # So many full lines under the first are rows, and no wrapped labels.
_YEAR = re.compile(r"(?:19|20)\d\d")


def header_depth(strips: list[Strip], rules: list[Rule]) -> cython.int:
    """How many strips are the header: those above the first rule across the table, or above the first amounts."""
    x0, x1 = extent(strips)
    margin = x0 + MARGIN * (x1 - x0)
    turned = [strip for strip in strips[: 3 * DEEPEST] if strip.lead.line.turn]  # Each turned label is a strip.
    limit: cython.int = min(len(strips), DEEPEST + len(turned))
    widest: cython.int = len(fullest(strips[: limit + 1]).phrases)
    record: cython.int = _first_record(strips, limit)
    if _follows_rows(strips, record, margin):
        record = -1
    labels: cython.int = 0
    depth: cython.int = 0
    for at in range(1, record + 1 if record >= 0 else limit):
        labels = max(labels, len(strips[at - 1].phrases))
        if is_crossed(rules, strips[at - 1].middle, strips[at].middle, x0, x1):
            depth = at
            if _are_enough(labels, widest, record >= 0):
                break
    else:
        depth = _plain_depth(strips, record, widest) if record >= 0 else _bold_depth(strips[:limit], depth or 1)
        while record < 0 and depth < limit - 1 and strips[depth].is_tied:
            depth += 1
    if True not in [strips[at].is_row or strips[at].x0 > margin for at in range(depth)]:
        return 0
    while depth < record and (_dates_columns(strips[depth]) or _is_over_amounts(strips[depth], strips[record])):
        depth += 1
    while depth and _is_title(strips, depth - 1, rules, x0, x1):
        depth -= 1
    return depth


def _are_enough(labels: cython.int, columns: cython.int, has_amounts: cython.bint) -> cython.bint:
    """Whether so many labels are a whole header, rather than a title or the labels of groups."""
    is_most = labels * 3 >= columns * 2 - 1
    return is_most and (labels >= max(2, columns - 1) if has_amounts else labels >= columns - 2)


def _first_record(strips: list[Strip], limit: cython.int) -> cython.int:
    """The index of the first strip of the first row with amounts that are no labels, or -1."""
    start = 0  # Of the strips that are drawn as one row. An amount that is centred in it is not in the first.
    for at in range(limit):
        strip = strips[at]
        start = start if strip.is_tied else at
        if strip.is_record and not _is_labels(strips, at):
            return start or at
        if 0 < start < at and strip.lead.amount and strip.baseline - strips[at - 1].baseline < INTERLEAVED * strip.size:
            return start
    return -1


def _follows_rows(strips: list[Strip], record: cython.int, margin: float) -> cython.bint:
    """Whether whole rows of words stand above the first amounts, which then do not show where the header ends."""
    if record <= TEXT_ROWS:
        return False
    for strip in strips[record - TEXT_ROWS : record]:
        if strip.x0 > margin or strip.is_tied or len(strip.phrases) * 3 < max(len(strips[record].phrases) * 2, 6):
            return False
    return True


def _dates_columns(strip: Strip) -> cython.bint:
    phrases: list[Phrase] = strip.phrases[1:]
    return len(phrases) > 0 and all(phrase.period or _YEAR.fullmatch(phrase.closing) for phrase in phrases)


def _is_over_amounts(strip: Strip, record: Strip) -> cython.bint:
    """Whether a strip has words where the record below has amounts, and no label: it gives dates or units."""
    return (
        strip.x0 > record.lead.x1
        and strip.lead.x1 > record.phrases[1].x0
        and strip.phrases[-1].x0 < record.x1
        and count_numbers(record) == len(record.phrases) - 1
    )


def _plain_depth(strips: list[Strip], record: cython.int, widest: cython.int) -> cython.int:
    """The strips above the first amounts, unless a full row in other type follows the labels before those."""
    for at in range(1, record):
        is_full = len(strips[at - 1].phrases) == len(strips[at].phrases) == widest
        if (
            is_full
            and not strips[at].phrases[-1].period
            and _is_bold(strips[at - 1].phrases) != _is_bold(strips[at].phrases)
        ):
            return at
    return record


def _bold_depth(strips: list[Strip], least: cython.int) -> cython.int:
    """The strips at the top that are bold, unless all are."""
    depth = least
    while depth < len(strips) - 1 and strips[0].lead.bold and _is_bold(strips[depth].phrases):
        depth += 1
    return depth if depth < len(strips) - 1 else least


def _is_bold(phrases: list[Phrase]) -> cython.bint:
    return False not in [phrase.bold for phrase in phrases]


def _is_title(strips: list[Strip], at: cython.int, rules: list[Rule], x0: float, x1: float) -> cython.bint:
    """Whether a strip under the header's labels is a section's title, or the first line of a row's label."""
    strip = strips[at]
    if len(strip.phrases) > 1 or strip.x0 > x0 + MARGIN * (x1 - x0):
        return False
    top = at  # The title's first line.
    while top and len(strips[top - 1].phrases) == 1 and strips[top - 1].x0 < strip.x1:
        top -= 1
    if at == 0 or between(rules, strips[max(top - 1, 0)].middle, strip.middle):
        return True
    if top == at and strip.lead.opening[0].islower() and strip.lead.bold == strips[at - 1].lead.bold:
        return False
    for above in range(at - 1):  # The first column has its label already.
        if strips[above].x0 < strip.x1 and is_crossed(rules, strips[above].middle, strips[above + 1].middle, x0, x1):
            return True
    return not is_crossed(rules, strip.middle, strips[at + 1].middle, x0, x1)


def _is_labels(strips: list[Strip], at: cython.int) -> cython.bint:
    """Whether the numbers of a strip are column labels all the same, because it is unlike the records below it."""
    strip = strips[at]
    below: list[Strip] = []
    for other in range(at + 1, min(at + DEEPEST, len(strips))):
        if strips[other].is_record and not _is_between_rows(strips[other], strips[other - 1]):
            below.append(strips[other])
    if not below:
        return False
    phrases: list[Phrase] = strip.phrases
    numbers = count_numbers(strip)
    if at and len(strips[at - 1].phrases) >= len(phrases) and _is_like(strip, below[0]):
        return False
    if numbers < len(phrases) - 1 and numbers < min([count_numbers(other) for other in below]):
        return True
    stub = below[0].lead.x1
    if strip.x0 > max(stub, below[-1].lead.x1):
        return not (at and len(strips[at - 1].phrases) == 1 and strips[at - 1].x0 < stub)
    last: Phrase = below[0].phrases[-1]
    if at or last.bold or not phrases[-1].bold:
        return False
    return not any("." in phrase.closing or "," in phrase.closing for phrase in phrases)


def _is_between_rows(strip: Strip, above: Strip) -> cython.bint:
    """Whether a strip holds only a few cells that are centred beside two rows."""
    return strip.baseline - above.baseline < INTERLEAVED * strip.size and len(strip.phrases) * 2 <= len(above.phrases)


def _is_like(strip: Strip, record: Strip) -> cython.bint:
    """Whether a strip starts like a record, and has an amount that is flush with one of the record's, in its type."""
    for phrase in strip.phrases[-2:] if strip.x0 < record.phrases[1].x1 else ():
        for other in record.phrases:
            if phrase.amount and other.amount and abs(phrase.x1 - other.x1) < FLUSH * phrase.size:
                return phrase.line.style is other.line.style
    return False
