# cython: infer_types=True, auto_cpdef=True
"""Decides from the classifier's scores which paragraphs are headings, captions, footnotes or a figure's labels."""

import cython
from cython.cimports.pagebeam.content.items import Style
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, BodyStyle
from cython.cimports.pagebeam.layout.classifier import Classifier
from cython.cimports.pagebeam.layout.features import Features
from cython.cimports.pagebeam.text.markers import is_aside, section_number

from pagebeam.records.page import BlockKind
from pagebeam.text.markers import BULLET

_PARAGRAPH, _HEADING, _CAPTION = BlockKind.PARAGRAPH, BlockKind.HEADING, BlockKind.CAPTION
_FOOTNOTE, _FIGURE = BlockKind.FOOTNOTE, BlockKind.FIGURE
_SURE = cython.declare(cython.double, 2.0)  # What any kind but a heading must score. A paragraph is the safer mistake.
_NEAR_MISS = cython.declare(cython.double, -1.3)  # From here, a like heading on its page or a tag makes up the rest.
_SMALL_PRINT = cython.declare(cython.double, 0.75)  # As a share of the body's size.
_MAX_ROWS = cython.declare(cython.int, 4)
_MAX_LENGTH = cython.declare(cython.int, 250)
_USUAL_LENGTH = cython.declare(cython.int, 80)  # Characters. A heading in the body's type is no longer.


def name_scored_kinds(blocks: list[BlockCandidate], features: Features, classifier: Classifier, is_first: bool) -> bool:
    """Score the short blocks and name them. Say whether there is doubt: a near miss, or a heading in plain type."""
    missed: list[BlockCandidate] = []
    looks: set[tuple[Style, bool]] = set()  # Of the headings.
    for index in range(len(blocks)):
        block = blocks[index]
        if block.kind is not _PARAGRAPH or len(block.text) > _MAX_LENGTH or len(block.rows) > _MAX_ROWS:
            continue
        before = blocks[index - 1] if index else None
        if kinds := _possible_kinds(block, before, features):
            features.measure(block, before, blocks[index + 1] if index + 1 < len(blocks) else None)
            block.scores = {kind: classifier.score(kind, features) for kind in kinds}
            block.kind, block.doubtful = _best_kind(block), _heading_score(block) < _SURE
            if block.kind is _HEADING:
                looks.add(_look(block))
            elif block.kind is _PARAGRAPH and _heading_score(block) > _NEAR_MISS:
                missed.append(block)

    plain = features.body.style, False
    if is_first and missed and not looks:  # Most documents open with a title.
        looks.add(_look(max(missed, key=_heading_score)))
    for block in missed:
        if _look(block) in looks - {plain}:
            block.kind = _HEADING
    return plain in looks or _PARAGRAPH in [block.kind for block in missed]


def _look(block: BlockCandidate) -> tuple[Style, bool]:
    return block.rows[0].style, block.text.isupper()


def _heading_score(block: BlockCandidate) -> float:
    return block.scores.get(_HEADING, _NEAR_MISS)


def _possible_kinds(block: BlockCandidate, before: BlockCandidate | None, features: Features) -> list[BlockKind]:
    """Most blocks can be none of them, and are not measured."""
    kinds: list[BlockKind] = []
    if block.rows[-1].turn or block.rows[-1].contents_entry:
        return kinds
    if _may_head(block, features.body):
        kinds.append(_HEADING)
    if (before is not None and before.kind is _FIGURE) or features.is_by_picture(block):
        kinds += (_CAPTION, _FIGURE)
    if block.rows[0].words[0].script > 0:
        kinds.append(_FOOTNOTE)
    return kinds


def _best_kind(block: BlockCandidate) -> BlockKind:
    best, most = _PARAGRAPH, _SURE
    for kind, score in block.scores.items():
        if score > (0 if kind is _HEADING else most):
            best, most = kind, max(score, _SURE)
    return best


def _may_head(block: BlockCandidate, body: BodyStyle) -> cython.bint:
    """False for what is never a heading: prose in ordinary type, signs and numbers, asides and bulleted items."""
    text, row = block.text, block.rows[0]
    if not row.bold and row.size < body.tolerance * body.size:
        is_sentence = text[-1] in ".,;。" and " " in text and not text[0].isdigit()
        is_prose = is_sentence or text[0].islower() or len(text) > _USUAL_LENGTH
        if row.size < _SMALL_PRINT * body.size or (is_prose and not text.isupper()):
            return False
    letters: cython.int = 0
    for char in text:
        letters += "a" <= char <= "z" or (char != " " and char.isalpha())  # The first test is far quicker.
    if letters < 2 or (letters * 3 < len(text) and not section_number(text)):
        return False
    return not (is_aside(text) or (row.marked and BULLET.match(text)))
