"""Flags the halves of a paragraph that the end of a column or a page, or an inset figure, has cut."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import product

from pagebeam.records.frames import Page
from pagebeam.records.page import Block, BlockKind, Span, SpanFlag
from pagebeam.text.hyphens import Hyphens
from pagebeam.text.joining import HYPHENS
from pagebeam.text.markers import ends_sentence, has_leader

PAGES_HELD = 2  # A paragraph may pass one page that has only figures and tables.

_PARAGRAPH = BlockKind.PARAGRAPH
_PROSE = (_PARAGRAPH, BlockKind.LIST)
_FLOW = {*_PROSE, BlockKind.HEADING, BlockKind.CODE, BlockKind.FORMULA}  # A paragraph runs on past all other kinds.
_PROSE_LENGTH = 40  # Characters. Anything shorter may be a label or a title.
_LINE_GAP = 14  # Points. Halves this near wrap round the figure that came between them.
_SAME_SIZE = 0.93  # Smaller type than this share of the paragraph's is a note or a legend.
_MARGIN = 0.1  # Of the page's height. A short line there may be running text that no other page repeats.
_MAX_ASIDES = 6  # Notes and such lines on each side of a page end.
_MAX_LEGENDS = 2  # Paragraphs on a page of figures and tables.
# In ems.
_FLUSH = 0.3
_INDENT = 0.6
_RAGGED = 2.0  # A full line may end this much before the longest, beyond what the next word needs.
_LETTER = 0.5
_COLUMN_HEIGHT = 8.0
_COLUMN_WIDTH = 10.0

_LABEL = re.compile(r"\[\w+\] [A-Z]|\w+:")  # It opens a reference, a speaker's turn or a step.


def run_on(pages: Iterable[Page], hyphens: Hyphens) -> Iterator[Page]:
    """The pages with their halves flagged. Each is held until the next has come, and `hyphens` has corrected each."""
    held: deque[Page] = deque()
    earlier: tuple[Page, list[Block]] | None = None  # The latest page with text of its own, and that text.
    for page in pages:
        flow = _link_columns(page, hyphens)
        if held and (page.page_index != held[-1].page_index + 1 or not held[-1].blocks):
            earlier = None
        linked = earlier is not None and _link_pages(*earlier, page, flow, hyphens)
        is_floats = earlier is not None and earlier[0] is held[-1] and not linked and _has_only_floats(page, flow)
        if not is_floats:
            earlier = page, flow
        held.append(page)
        while held[0] is not (earlier[0] if earlier else page):
            yield held.popleft()
    yield from held


def _link_columns(page: Page, hyphens: Hyphens) -> list[Block]:
    """Flags the halves within a page, and returns the blocks of its running text."""
    flow: list[Block] = []
    interrupted = False
    for block in page.blocks:
        if block.kind not in _FLOW:
            interrupted = interrupted or bool(block.text)
        elif block.text and block.spans:
            if flow and _goes_on_in(flow[-1], block, page, interrupted):
                _link(flow[-1], block, hyphens)
            flow.append(block)
            interrupted = False
    return flow


def _goes_on_in(head: Block, tail: Block, page: Page, interrupted: bool) -> bool:
    """Whether the tail goes on from the head. Lower in the same column, it must be close, with a figure between."""
    overlap = -_LINE_GAP if interrupted else 1
    if tail.bbox[3] <= head.bbox[1] + overlap or tail.kind is not _PARAGRAPH or not head.text:
        return False
    return _reads_on(head, tail) or (_starts_column(head, tail, page) and _is_set_as_one(head, page, tail, page))


def _starts_column(head: Block, tail: Block, page: Page) -> bool:
    """Whether the tail tops the next column of prose, and is not the next of a row of short labels."""
    if tail.bbox[0] <= head.bbox[2]:
        return False
    size = _size(head, page)
    return tail.bbox[3] - head.bbox[1] > _COLUMN_HEIGHT * size and head.bbox[2] - head.bbox[0] > _COLUMN_WIDTH * size


def _link_pages(before: Page, heads: list[Block], page: Page, tails: list[Block], hyphens: Hyphens) -> bool:
    """Links the nearest pair that fits. If a line of the same size stands between, the words must show a cut."""
    firsts = _past_asides(tails, page)
    if _PARAGRAPH not in [tail.kind for tail in firsts]:
        return False
    lasts = _past_asides(heads[::-1], before)
    head_sizes, tail_sizes = [_size(head, before) for head in lasts], [_size(tail, page) for tail in firsts]
    for (up, head), (down, tail) in product(enumerate(lasts), enumerate(firsts)):
        if tail.kind is not _PARAGRAPH or head.continued or tail.continued_from_prev or not tail.text:
            continue
        small = _SAME_SIZE * max(head_sizes[up], tail_sizes[down])
        if min(head_sizes[up], tail_sizes[down]) < small or len(head.text) < _PROSE_LENGTH / 2:
            continue
        passes_notes_only = max(head_sizes[:up] + tail_sizes[:down], default=0) < small
        is_sentence = _reads_on(head, tail) and (_has_lines(head, head_sizes[up]) or _fills_line(head, before, tail))
        if is_sentence or (passes_notes_only and _is_set_as_one(head, before, tail, page)):
            _link(head, tail, hyphens)
            return True
    return False


def _past_asides(blocks: list[Block], page: Page) -> list[Block]:
    """The blocks up to the first that is neither a note nor a line in the margin."""
    first = blocks[: _MAX_ASIDES + 1]
    if len(first) < 2:
        return first
    lengths = [len(block.text) for block in blocks]
    body = _size(blocks[lengths.index(max(lengths))], page)
    for count, block in enumerate(first):
        if block.kind not in _PROSE or not (_size(block, page) < _SAME_SIZE * body or _is_in_margin(block, page)):
            return first[: count + 1]
    return first[:1]


def _is_in_margin(block: Block, page: Page) -> bool:
    is_line = block.bbox[3] - block.bbox[1] < 2 * _size(block, page) and not ends_sentence(block.text or ".")
    return is_line and min(block.bbox[1], page.height - block.bbox[3]) < _MARGIN * page.height


def _has_only_floats(page: Page, flow: list[Block]) -> bool:
    has_legends_only = len(flow) <= _MAX_LEGENDS and all(block.kind is _PARAGRAPH for block in flow)
    return has_legends_only and any(block.kind in (BlockKind.FIGURE, BlockKind.TABLE) for block in page.blocks)


def _reads_on(head: Block, tail: Block) -> bool:
    """Whether the words show that a sentence is cut."""
    first, last = tail.text[0], head.text[-1]
    if head.kind not in _PROSE or first.isupper() or not first.isalpha() or not (last.isalpha() or last in "-‐,，、،"):
        return False
    return first.islower() or len(head.text) >= _PROSE_LENGTH  # In a script without capitals, only a long head counts.


def _is_set_as_one(head: Block, before: Page, tail: Block, page: Page) -> bool:
    """Whether the shapes of the lines show it, where the second half opens with a name, a number or a sentence."""
    if head.kind not in _PROSE or len(head.text) < _PROSE_LENGTH or has_leader(head.text) or has_leader(tail.text):
        return False
    if _LABEL.match(tail.text):
        return False
    last, first, size = before.spans[head.spans[-1]], page.spans[tail.spans[0]], _size(head, before)
    if not _SAME_SIZE < _size(tail, page) / (size or 1) < 1 / _SAME_SIZE or _is_bold(first) > _is_bold(last):
        return False
    width, tail_width = head.bbox[2] - head.bbox[0], tail.bbox[2] - tail.bbox[0]
    if _has_lines(tail, size):
        if first.bbox[0] - tail.bbox[0] > _INDENT * size or abs(width - tail_width) > 2 * _RAGGED * size:
            return False
    elif not ends_sentence(tail.text):  # One line is the end of a paragraph only if it has a stop.
        return False
    if not (_has_lines(head, size) or _has_lines(tail, size)) or not _fills_line(head, before, tail):
        return False
    if not ends_sentence(head.text) or tail.text[0].islower():
        return SpanFlag.SUPERSCRIPT not in last.flags and (head.kind is _PARAGRAPH or _has_lines(head, size))
    # After a full stop, the only evidence is a missing indent, in justified text whose paragraphs have one.
    is_indented = before.spans[head.spans[0]].bbox[0] - head.bbox[0] > _INDENT * size
    return is_indented and _has_lines(tail, size) and head.bbox[2] - last.bbox[2] < _FLUSH * size


def _fills_line(head: Block, page: Page, tail: Block) -> bool:
    """Whether the tail's first word would not have fitted on the head's last line."""
    size, last = _size(head, page), page.spans[head.spans[-1]]
    if head.text[-1] in HYPHENS or not tail.text[0].isascii():  # Other scripts may run in other directions.
        return True
    needed = (_RAGGED + _LETTER * len(tail.text[:_PROSE_LENGTH].partition(" ")[0])) * size
    if _has_lines(head, size):
        return head.bbox[2] - last.bbox[2] < needed
    return head.bbox[2] - head.bbox[0] > tail.bbox[2] - tail.bbox[0] - needed - _RAGGED * size


def _has_lines(block: Block, size: float) -> bool:
    return block.bbox[3] - block.bbox[1] > 1.8 * size


def _is_bold(span: Span) -> bool:
    return SpanFlag.BOLD in span.flags


def _size(block: Block, page: Page) -> float:
    """The size of the longest of its first spans. A note's mark is smaller, and a drop cap larger."""
    longest = page.spans[block.spans[0]]
    for index in block.spans[1:4]:
        if len(page.spans[index].text) > len(longest.text):
            longest = page.spans[index]
    return longest.size


def _link(head: Block, tail: Block, hyphens: Hyphens) -> None:
    """A word that is cut moves whole into the first half, so that a search or a redaction of that block finds it."""
    head.continued = tail.continued_from_prev = True
    if head.text[-1] in HYPHENS and head.text[-2:-1].isalnum():
        joint, rest = hyphens.between(head.text, tail.text), tail.text.partition(" ")
        head.text, tail.text = head.text[:-1] + joint + rest[0], rest[2]
