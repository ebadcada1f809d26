# cython: infer_types=True, auto_cpdef=True
"""Finds the words that are struck out or linked."""

import re
from itertools import accumulate
from typing import Any

import cython
from cython.cimports.pagebeam.content.items import Rect, Shape, Word
from cython.cimports.pagebeam.text.boxes import x_overlap
from cython.cimports.pagebeam.text.sorting import count_below, left_edge, sorted_by

from pagebeam.content.page import PageContent
from pagebeam.content.rotation import lean_boxes, turn_boxes
from pagebeam.records.document import Link
from pagebeam.records.page import Box, ConfidenceSource

# An address that Markdown may link to. Browsers and servers refuse much longer ones.
LINKABLE = re.compile(r"(?is)(?:https?://|mailto:).{1,4000}")

# In ems. An underline lies below the baseline, an overline above the small letters, and a fraction's bar clear of both
# its parts.
_LOWEST = cython.declare(float, 0.15)
_HIGHEST = cython.declare(float, 0.45)
_THICKEST = cython.declare(float, 0.16)
_SHORTEST = cython.declare(float, 0.35)
_OVERHANG = cython.declare(float, 0.8)  # A stroke may take in a space. A table's or a chart's rule runs on further.
_SLACK = cython.declare(float, 0.25)  # A word that is covered to within this of its end is covered to its end.

# The share of a stroke that lies over words, and of a word that a link covers.
_LEAST_COVER = cython.declare(float, 0.5)
_JOINT = cython.declare(float, 1.0)  # Points. Rules this near are one stroke.
_MAX_HEIGHT = cython.declare(cython.int, 14_400)  # Points: the largest page that the standard allows.
_MAX_STROKES = 2000  # More lines through text are a map or a hatching.
_PALE = 0xE0E0E0  # A colour with all of these bits is too pale to be seen on paper.
_WIDTHS = dict.fromkeys("iljtfrI.,;:!'’()[]-", 0.55) | dict.fromkeys("mwMW", 1.6)  # Against a typical letter's.


def find_marks(content: PageContent, links: list[Link], strikeouts: list[Box]) -> None:
    """Fills in the content's `struck` and `links`. `strikeouts` are the boxes of StrikeOut annotations."""
    word: Word
    area: Rect
    strokes = _drawn_strokes(content)
    addresses = [(link.rect, uri) for link in links if link.uri and LINKABLE.fullmatch(uri := link.uri.strip())]
    if not (strokes or strikeouts or addresses):
        return
    words = sorted_by(content.words, _baseline)
    covered: dict[Word, list[Rect]] = {}
    strikes: set[Shape] = set()
    for stroke, rules in strokes:
        if crossed := _crossed(stroke, words, content.rules):
            strikes |= rules
            for word in crossed:
                covered.setdefault(word, []).append(stroke)
    if strikes:  # Else tables would be built on them.
        content.rules[:] = [rule for rule in content.rules if rule not in strikes]
    for box in strikeouts:
        for word in _inside(area := _in_reading_space(box, content), words):
            covered.setdefault(word, []).append(area)
    if covered:
        _strike(content, covered)
        words = sorted_by(content.words, _baseline)
    for box, uri in addresses:
        for word in _inside(area := _in_reading_space(box, content), words):
            if x_overlap(area, word) >= _LEAST_COVER * min(word.x1 - word.x0, area.x1 - area.x0):
                content.links[word] = uri


@cython.cfunc
def _baseline(item: Any) -> float:
    word: Word = item
    return word.baseline


def _between(words: list[Word], top: float, bottom: float) -> list[Word]:
    """The words whose baselines lie from `top` to `bottom`."""
    start = end = count_below(words, top, _baseline)
    while end < len(words) and words[end].baseline <= bottom:
        end += 1
    return words[start:end]


def _drawn_strokes(content: PageContent) -> list[tuple[Rect, set[Shape]]]:
    """The level lines at heights where they might cross words, each with the rules that it is drawn in."""
    rules: list[Shape] = content.rules
    words: list[Word] = content.words
    if not rules:
        return []
    top: cython.int = min(int(content.height), _MAX_HEIGHT)
    last: Word | None = None
    crosses: bytearray = bytearray(top + 1)  # For each point of the page's height.
    level: cython.int
    for word in words:
        if last is not None and word.baseline == last.baseline and word.style is last.style:
            continue
        last = word
        lowest: cython.int = cython.cast(cython.int, min(word.baseline - _LOWEST * word.style.size, top))
        for level in range(cython.cast(cython.int, max(word.baseline - _HIGHEST * word.style.size, 0)), lowest + 1):
            crosses[level] = 1
    by_level: dict[int, list[Shape]] = {}
    for rule in rules:
        middle: float = (rule.top + rule.bottom) / 2
        is_level: cython.bint = rule.x1 - rule.x0 > rule.bottom - rule.top
        if is_level and 0 <= middle < top and crosses[cython.cast(cython.int, middle)] and rule.color & _PALE != _PALE:
            by_level.setdefault(round(2 * middle), []).append(rule)
    strokes = [stroke for level_rules in by_level.values() for stroke in _joined(level_rules)]
    return strokes if len(strokes) <= _MAX_STROKES else []


def _joined(rules: list[Shape]) -> list[tuple[Rect, set[Shape]]]:
    strokes: list[tuple[Rect, set[Shape]]] = []
    stroke: Rect | None = None
    rules = sorted_by(rules, left_edge)
    for rule in rules:
        if stroke is None or rule.x0 > stroke.x1 + _JOINT:
            stroke = Rect(rule.x0, rule.top, rule.x1, rule.bottom)
            strokes.append((stroke, set()))
        stroke.x1 = max(stroke.x1, rule.x1)
        strokes[-1][1].add(rule)
    return strokes


def _crossed(stroke: Rect, words: list[Word], rules: list[Shape]) -> list[Word]:
    """The words that a stroke strikes out, if it starts and ends with them. `words` go from top to bottom."""
    middle: float = (stroke.top + stroke.bottom) / 2
    length: float = stroke.x1 - stroke.x0
    crossed: list[Word] = []
    left, right, cover, em = stroke.x1, stroke.x0, 0.0, 0.0
    for at in range(count_below(words, middle, _baseline), len(words)):
        word: Word = words[at]
        size: float = word.style.size
        if word.top > middle + size:
            break
        if _LOWEST * size < word.baseline - middle < _HIGHEST * size and x_overlap(stroke, word) > 0 and _is_set(word):
            crossed.append(word)
            left, right = min(left, word.x0), max(right, word.x1)
            cover, em = cover + x_overlap(stroke, word), max(em, size)
    if (
        cover + _SLACK * em < _LEAST_COVER * length
        or length < _SHORTEST * em
        or stroke.bottom - stroke.top > _THICKEST * em
    ):
        return []
    if max(left - stroke.x0, stroke.x1 - right) > _OVERHANG * em or _meets_upright(stroke, rules):
        return []
    signs = [char for word in crossed for char in word.text if char.isalnum()]
    if len(signs) == 1 and not signs[0].isdigit():  # A label on a map, or a root sign that its font calls a letter.
        return crossed if _has_neighbour(crossed[0], words) else []
    return crossed if signs else []


def _has_neighbour(word: Word, words: list[Word]) -> cython.bint:
    """Whether a longer word stands next to it in a line of text."""
    level: list[Word] = _between(words, word.baseline - _JOINT, word.baseline + _JOINT)
    for other in level:
        if len(other.text) > 2 and other.text[1].isalpha() and x_overlap(word, other) > -_OVERHANG * word.style.size:
            return True
    return False


def _is_set(word: Word) -> cython.bint:
    """Whether it is upright type, whose baseline is exact. That of a word read by OCR is a guess."""
    return not (
        word.turn or word.slanted or word.style.rendering_mode == 3 or word.style.source is ConfidenceSource.OCR
    )


def _meets_upright(stroke: Rect, rules: list[Shape]) -> cython.bint:
    """Whether an end of it touches a vertical rule, as the side of a cell or a frame does."""
    for rule in rules:
        if rule.x1 - rule.x0 < rule.bottom - rule.top and rule.top - _JOINT < stroke.top < rule.bottom + _JOINT:
            middle: float = (rule.x0 + rule.x1) / 2
            if min(abs(middle - stroke.x0), abs(middle - stroke.x1)) < _JOINT:
                return True
    return False


def _in_reading_space(box: Box, content: PageContent) -> Rect:
    width, height = (content.height, content.width) if content.turn % 2 else (content.width, content.height)
    area: Rect = Rect(box[0], height - box[3], box[2], height - box[1])
    if content.turn:
        turn_boxes([area], -content.turn, width, height)
    if content.skew:
        lean_boxes([area], -content.skew, content)
    return area


def _inside(area: Rect, words: list[Word]) -> list[Word]:
    """The words with some of their width in the area, at the height of their small letters."""
    near: list[Word] = _between(words, area.top, 2 * area.bottom - area.top)
    return [
        word for word in near if x_overlap(area, word) > 0 and area.top < (word.top + word.bottom) / 2 < area.bottom
    ]


def _strike(content: PageContent, covered: dict[Word, list[Rect]]) -> None:
    words: list[Word] = []
    added: cython.int = 0
    for word in content.words:
        word.order += added
        parts = _parts(word, covered[word]) if word in covered else [(word, False)]
        words += [part for part, _ in parts]
        content.struck.update([part for part, is_struck in parts if is_struck])
        added += len(parts) - 1
    content.words[:] = words


def _parts(word: Word, strokes: list[Rect]) -> list[tuple[Word, bool]]:
    """The word, cut where the strokes start or end inside it, and whether each part is struck.

    Words do not keep their letters' places, so these are guessed from typical widths.
    """
    slack: float = _SLACK * word.style.size
    x0: float = min([stroke.x0 for stroke in strokes])
    x1: float = max([stroke.x1 for stroke in strokes])
    count: cython.int = len(word.text)
    sums = [0.0, *accumulate([1.0 if word.style.mono else _WIDTHS.get(char, 1.0) for char in word.text])]
    edges = [word.x0 + (word.x1 - word.x0) * each / sums[-1] for each in sums]
    start, end = _nearest(edges, x0), _nearest(edges, x1)
    if word.text[0].isalnum() and x0 - word.x0 < slack:
        start = 0
    if word.text[-1].isalnum() and word.x1 - x1 < slack:
        end = count
    reads_leftwards = "\u0590" <= word.text[0] < "\u0900"
    if start >= end or (start == 0 and end == count) or reads_leftwards:
        return [(word, min(x1, word.x1) - max(x0, word.x0) > _LEAST_COVER * (word.x1 - word.x0))]
    parts: list[tuple[Word, bool]] = []
    for first, last, is_struck in ((0, start, False), (start, end, True), (end, count, False)):
        if first < last:
            part: Word = Word(word.text[first:last], edges[first], word.top, edges[last], word.bottom, word.style)
            part.baseline, part.confidence, part.mcid = word.baseline, word.confidence, word.mcid
            part.spaced, part.order = word.spaced and not parts, word.order + len(parts)
            parts.append((part, is_struck))
    return parts


def _nearest(edges: list[float], x: float) -> cython.int:
    distances = [abs(edge - x) for edge in edges]
    return distances.index(min(distances))
