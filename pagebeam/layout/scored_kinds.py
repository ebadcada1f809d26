# cython: infer_types=True, auto_cpdef=True
"""Decides from the classifier's scores which paragraphs are headings, captions, footnotes or a figure's labels."""

import cython
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, BodyStyle
from cython.cimports.pagebeam.layout.classifier import Classifier
from cython.cimports.pagebeam.layout.features import Features
from cython.cimports.pagebeam.text.markers import ends_sentence, is_aside, opens_division, section_number

from pagebeam.records.page import BlockKind
from pagebeam.text.markers import BULLET

_PARAGRAPH, _HEADING, _CAPTION = BlockKind.PARAGRAPH, BlockKind.HEADING, BlockKind.CAPTION
_OTHERS = (_CAPTION, BlockKind.FOOTNOTE, BlockKind.FIGURE)
_SCORED = (_PARAGRAPH, _CAPTION, BlockKind.FOOTNOTE)
_SURE = cython.declare(cython.double, 2.0)  # What those others must score. A paragraph is the safer mistake.
# A heading's scores.
_NEAR_MISS = cython.declare(cython.double, -1.5)  # From here, a like heading or centred lines make up the rest.
_FAINT = cython.declare(cython.double, -2.5)  # With no more, a line has nothing of a heading but its shortness.
_MAX_ROWS = cython.declare(cython.int, 4)
_MAX_LABELS = cython.declare(cython.int, 12)  # How far ahead a caption is looked for.
_MAX_LENGTH = cython.declare(cython.int, 250)
_USUAL_LENGTH = cython.declare(cython.int, 80)  # Characters. A heading in the body's type is no longer.


def name_scored_kinds(blocks: list[BlockCandidate], features: Features, classifier: Classifier) -> bool:
    """Score the short blocks and name them. Say whether there is doubt: a plain line came near to being a heading."""
    scored: list[BlockCandidate] = []
    count = len(blocks)
    for index in range(count):
        block = blocks[index]
        if _is_worth_scoring(block, features.body):
            before, after = blocks[index - 1] if index else None, blocks[index + 1] if index + 1 < count else None
            features.measure(block, before, after, blocks[index + 2] if index + 2 < count else None)
            block.scores = {_HEADING: (score := classifier.score(_HEADING, features))}
            if score < _SURE and (block.rows[0].style is not features.body.style or features.pictures):
                for kind in _OTHERS:
                    block.scores[kind] = classifier.score(kind, features)
            # A label or a mark has named the other kinds, and is surer than a score.
            if block.kind is _PARAGRAPH and not (score > _FAINT and _is_in_drawing(blocks, index)):
                scored.append(block)

    for block in scored:
        block.kind = _best_kind(block)
    styles = {block.rows[0].style for block in scored if block.kind is _HEADING} - {features.body.style}
    doubt = False
    for block in scored:
        if block.kind is _PARAGRAPH and (score := block.scores[_HEADING]) > _FAINT and _may_head(block):
            if score > _NEAR_MISS and (block.rows[0].style in styles or _is_centred_title(block)):
                block.kind = _HEADING
            else:
                doubt = True
    return doubt


def is_unsure(heading: BlockCandidate) -> bool:
    """Whether a heading's own score leaves room for it to be something else, such as a stamp or a name."""
    return heading.scores is not None and heading.scores[_HEADING] < _SURE


def likeliest_heading(blocks: list[BlockCandidate], body: BodyStyle) -> int | None:
    """Which block came nearest to being a heading, if none is one and some came near."""
    best: int | None = None
    most = _FAINT
    block: BlockCandidate
    for index, block in enumerate(blocks):
        if block.kind is _HEADING:
            return None
        if not block.scores or block.kind is not _PARAGRAPH or block.scores[_HEADING] <= most:
            continue
        stands_out = block.rows[0].style is not body.style or block.text.rpartition(" ")[2][0].isupper()
        if stands_out and block.text[-1] not in ".。" and _may_head(block) and not _is_in_drawing(blocks, index):
            best, most = index, block.scores[_HEADING]
    return best


def _is_worth_scoring(block: BlockCandidate, body: BodyStyle) -> cython.bint:
    """False for long text, for prose in the body's type, and for contents entries."""
    if len(block.text) > _MAX_LENGTH or len(block.rows) > _MAX_ROWS or block.kind not in _SCORED:
        return False
    row, last = block.rows[0], block.rows[-1]
    if last.turn or last.contents_entry:
        return False
    is_plain = row.style is body.style and last.words[-1].style is body.style and not row.style.smallcaps
    return len(block.text) <= _USUAL_LENGTH or not is_plain or row.bold or block.text.isupper()


def _is_in_drawing(blocks: list[BlockCandidate], index: cython.int) -> cython.bint:
    """Whether only other scraps of text lie between it and a caption, as in a drawing too sparse to be a figure."""
    block: BlockCandidate = blocks[index]
    for after in blocks[index + 1 : index + _MAX_LABELS]:
        if after.kind is _CAPTION:
            return after is not blocks[index + 1] and not (section_number(block.text) or opens_division(block.text))
        if after.kind is not _PARAGRAPH or len(after.text) > _USUAL_LENGTH or ends_sentence(after.text):
            return False
    return False


def _is_centred_title(block: BlockCandidate) -> cython.bint:
    """Whether it is several bold lines of different widths on one axis, as over a financial statement."""
    first, last = block.rows[0], block.rows[-1]
    is_centred = abs(first.x0 + first.x1 - last.x0 - last.x1) < first.size < abs(first.x0 - last.x0)
    return is_centred and first.bold and last.bold


def _best_kind(block: BlockCandidate) -> BlockKind:
    score: float = block.scores[_HEADING]
    best, most = (_HEADING, max(score, _SURE)) if score > 0 and _may_head(block) else (_PARAGRAPH, _SURE)
    for kind in _OTHERS:
        if (score := block.scores.get(kind, 0.0)) > most:
            best, most = kind, score
    return best


def _may_head(block: BlockCandidate) -> cython.bint:
    """False for what is never a heading, whatever its score."""
    text = block.text
    letters: cython.int = 0
    for char in text:
        letters += char.isalpha()
    if letters < 2 or letters * 3 < len(text) - len(section_number(text)):
        return False
    return not (is_aside(text) or (block.rows[0].marked and BULLET.match(text)))
