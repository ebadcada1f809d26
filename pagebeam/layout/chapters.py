"""Finds the labels, such as "Chapter 7", that stand over titles."""

import cython
from cython.cimports.pagebeam.layout.markers import opens_division, section_number
from cython.cimports.pagebeam.layout.parts import Body, Part, x_overlap

from pagebeam.layout.markers import DIVISION, DIVISION_WORDS
from pagebeam.records.page import BlockKind

_HEADING, _PARAGRAPH = BlockKind.HEADING, BlockKind.PARAGRAPH
_LARGE_NUMBER = cython.declare(float, 1.45)  # As a multiple of the body's size.
_LONGEST_LABEL = cython.declare(cython.Py_ssize_t, len("Hoofdstuk XXVIII."))


def name_chapter_labels(parts: list[Part], body: Body) -> None:
    """Make each label a heading, which will rank with its title however it looks."""
    index: cython.Py_ssize_t
    for index in range(1, len(parts)):
        if parts[index].kind is _HEADING:
            for label in _labels(parts, index, body):
                label.kind, label.is_label = _HEADING, True


@cython.cfunc
def _labels(parts: list[Part], index: cython.Py_ssize_t, body: Body) -> list[Part]:
    """The parts before a title that label it: none, one, or two as in CHAPTER over SEVEN."""
    last: Part = parts[index - 1]
    title: Part = parts[index]
    if not _may_label(last, title) or section_number(title.text) or opens_division(title.text):
        return []
    if index > 1 and _may_label(parts[index - 2], last) and parts[index - 2].text.lower() in DIVISION_WORDS:
        return [parts[index - 2], last] if last.text.isalnum() else []
    if len(last.text) <= 2 and last.text.isdigit():
        return [last] if last.rows[0].size > _LARGE_NUMBER * body.size else []
    is_modest = last.rows[0].size < body.tolerance * title.rows[0].size  # Else it is a title itself.
    return [last] if is_modest and DIVISION.fullmatch(last.text.rstrip(".:")) else []


@cython.cfunc
def _may_label(part: Part, title: Part) -> cython.bint:
    is_over = part.top < title.top and x_overlap(part, title) > 0
    return is_over and len(part.text) <= _LONGEST_LABEL and (part.kind is _PARAGRAPH or part.kind is _HEADING)
