# cython: infer_types=True, auto_cpdef=True
"""Finds the labels, such as "Chapter 7", that stand over titles."""

import cython
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, BodyStyle
from cython.cimports.pagebeam.text.boxes import x_overlap
from cython.cimports.pagebeam.text.markers import opens_division, section_number

from pagebeam.records.page import BlockKind
from pagebeam.text.markers import DIVISION, DIVISION_WORDS

_HEADING, _PARAGRAPH = BlockKind.HEADING, BlockKind.PARAGRAPH
_LARGE_NUMBER = 1.45  # As a multiple of the body's size.
_LONGEST_LABEL = len("Hoofdstuk XXVIII.")


def name_chapter_labels(blocks: list[BlockCandidate], body: BodyStyle) -> None:
    """Make each label a heading, which will rank with its title however it looks."""
    for index in range(1, len(blocks)):
        block = blocks[index]
        if block.kind is _HEADING and len(blocks[index - 1].text) <= _LONGEST_LABEL:
            for label in _labels(blocks, index, body):
                label.kind, label.title = _HEADING, block


def _labels(blocks: list[BlockCandidate], index: cython.int, body: BodyStyle) -> list[BlockCandidate]:
    """The blocks before a title that label it: none, one, or two as in CHAPTER over SEVEN."""
    last, title = blocks[index - 1], blocks[index]
    if not _may_label(last, title) or section_number(title.text) or opens_division(title.text):
        return []
    if index > 1 and _may_label(blocks[index - 2], last) and blocks[index - 2].text.lower() in DIVISION_WORDS:
        return [blocks[index - 2], last] if last.text.isalnum() else []
    if len(last.text) <= 2 and last.text.isdigit():
        return [last] if last.rows[0].size > _LARGE_NUMBER * body.size else []
    is_modest = last.rows[0].size < body.tolerance * title.rows[0].size  # Else it is a title itself.
    return [last] if is_modest and DIVISION.fullmatch(last.text.rstrip(".:")) else []


def _may_label(block: BlockCandidate, title: BlockCandidate) -> cython.bint:
    is_over = block.top < title.top and x_overlap(block, title) > 0
    return is_over and len(block.text) <= _LONGEST_LABEL and block.kind in (_PARAGRAPH, _HEADING)
