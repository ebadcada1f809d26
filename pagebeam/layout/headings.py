# cython: infer_types=True, auto_cpdef=True
"""Decides which short paragraphs are headings, from the classifier's scores and the page's other headings."""

import cython
from cython.cimports.pagebeam.content.items import Shape
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, BodyStyle, TextRow
from cython.cimports.pagebeam.text.markers import is_aside, section_number

from pagebeam.content.page import PageContent
from pagebeam.layout.classifier import Classifier
from pagebeam.layout.heading_features import USUAL_LENGTH, heading_features
from pagebeam.layout.running_patterns import has_page_label
from pagebeam.records.page import BlockKind
from pagebeam.text.markers import BULLET

_PARAGRAPH, _HEADING = BlockKind.PARAGRAPH, BlockKind.HEADING
# The heading's score less the paragraph's.
_DOUBT = cython.declare(cython.double, -1.0)  # What a plain line gets for standing where a heading would.
_NEAR_MISS = cython.declare(
    cython.double, -1.25
)  # From here, an underline or a like heading on the page makes up the rest.
_FAINT = cython.declare(cython.double, -2.0)  # With no more, a line has nothing of a heading but its shortness.
_MAX_ROWS = 4
_MAX_LENGTH = 250
_MAX_RULES = 200  # With more, the page is a form, whose lines underline nothing.


def name_headings(blocks: list[BlockCandidate], body: BodyStyle, content: PageContent, classify: Classifier) -> bool:
    """Mark the headings. Say whether there is doubt: a line is placed and worded as one, but does not look it."""
    near_misses: list[BlockCandidate] = []
    styles = set()
    title = None  # The last heading, until text follows it.
    block: BlockCandidate
    for index, block in enumerate(blocks):
        if len(block.text) > _MAX_LENGTH:
            title = None
        elif block.kind is _PARAGRAPH and len(block.rows) <= _MAX_ROWS and not _is_body_text(block, body):
            block.scores = classify(heading_features(blocks, index, body, title, content.height))
            lead = _lead(block)
            if lead < _NEAR_MISS or not _may_head(block):
                continue
            if lead < 0:
                near_misses.append(block)
            else:
                block.kind, title = _HEADING, block
                styles.add(block.rows[0].style)

    styles.discard(body.style)
    for block in near_misses:
        if block.rows[0].style in styles or _is_underlined(block.rows[-1], content.rules):
            block.kind = _HEADING
    return True in [miss.kind is _PARAGRAPH and _lead(miss) >= _DOUBT for miss in near_misses]


def likeliest_heading(blocks: list[BlockCandidate], body: BodyStyle) -> int | None:
    """Which block came nearest to being a heading, if none is one and some came near."""
    best: int | None = None
    most = _FAINT
    block: BlockCandidate
    for index, block in enumerate(blocks):
        if block.kind is _HEADING:
            return None
        if not block.scores or block.kind is not _PARAGRAPH or (lead := _lead(block)) <= most:
            continue
        stands_out = lead > _DOUBT or block.rows[0].style is not body.style
        if stands_out and block.text[-1] not in ".。" and _may_head(block):
            best, most = index, lead
    return best


def _is_body_text(block: BlockCandidate, body: BodyStyle) -> cython.bint:
    """Whether it is long and in the body's type, and so not worth measuring."""
    row = block.rows[0]
    is_plain = row.size <= body.size and block.rows[-1].words[-1].style is body.style and not row.style.smallcaps
    return len(block.text) > USUAL_LENGTH and is_plain and not (row.bold or block.text.isupper())


@cython.cfunc
def _lead(block: BlockCandidate) -> float:
    return block.scores[_HEADING] - block.scores[_PARAGRAPH]


def _may_head(block: BlockCandidate) -> cython.bint:
    """False for what is never a heading, whatever its score."""
    last, text = block.rows[-1], block.text
    letters: cython.int = 0
    for char in text:
        letters += char.isalpha()
    if last.turn or last.contents_entry or letters < 2 or letters * 3 < len(text) - len(section_number(text)):
        return False
    return not (is_aside(text) or (block.rows[0].marked and BULLET.match(text)) or has_page_label(text))


def _is_underlined(row: TextRow, rules: list[Shape]) -> cython.bint:
    for rule in rules if len(rules) < _MAX_RULES else ():
        if 0 < rule.top - row.baseline < 0.35 * row.size and abs(rule.x1 - rule.x0 - (row.x1 - row.x0)) < 2 * row.size:
            return min(abs(rule.x0 - abs(row.x0)), abs(rule.x1 - abs(row.x0))) < 2 * row.size
    return False
