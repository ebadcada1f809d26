"""Decides which rows are running headers and footers, as far as one page shows.

Strips are taken from the page's top and bottom for as long as the classifier scores them as running text.
"""

from pagebeam.content.page import PageContent
from pagebeam.layout.blocks import BlockCandidate, BodyStyle, TextRow, block_of
from pagebeam.layout.classifier import Classifier
from pagebeam.layout.running_features import Margin, side_stamps
from pagebeam.records.page import BlockKind

_HEADER, _FOOTER, _PARAGRAPH = BlockKind.HEADER, BlockKind.FOOTER, BlockKind.PARAGRAPH
_CERTAIN = 1.5  # With a smaller lead over the paragraph's score, other pages must agree.


def split_margins(
    rows: list[TextRow], tables: list[BlockCandidate], body: BodyStyle, content: PageContent, classify: Classifier
) -> tuple[list[BlockCandidate], list[TextRow], list[BlockCandidate]]:
    """The headers, the other rows, and the footers."""
    rows = rows.copy()
    headers = _take_strips(Margin(rows, tables, body, content, True), _HEADER, rows, classify)
    footers = _take_strips(Margin(rows, tables, body, content, False), _FOOTER, rows, classify)
    stamps = [_take(row, rows, _HEADER, False) for row in side_stamps(rows, content.width)]
    return headers + stamps, rows, footers


def _take_strips(margin: Margin, kind: BlockKind, rows: list[TextRow], classify: Classifier) -> list[BlockCandidate]:
    """Take the running text of one margin out of `rows`, and return it from top to bottom."""
    found: list[BlockCandidate] = []
    numbered = False
    while strip := margin.next_strip():
        features = margin.measure(strip)
        scores, numbered = classify(features), numbered or features.page_number
        for row in strip:
            row.scores = scores
        lead = scores[kind] - scores[_PARAGRAPH]
        # Unless a page number shows that this is the margin, a second strip is likelier the start of the body.
        if lead < (_CERTAIN if found and not numbered else 0) or any(map(margin.is_content, strip)):
            break
        blocks = [_take(row, rows, kind, lead < _CERTAIN) for row in strip]
        found = found + blocks if kind is _HEADER else blocks + found
    return found


def _take(row: TextRow, rows: list[TextRow], kind: BlockKind, doubtful: bool) -> BlockCandidate:
    rows.remove(row)
    block = block_of(row)
    block.kind, block.text, block.doubtful = kind, row.text, doubtful
    return block
