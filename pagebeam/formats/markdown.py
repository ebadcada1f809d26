# cython: infer_types=True
"""Passages as the blocks of GitHub's Markdown."""

import re

import cython
from cython.cimports.pagebeam.formats.marks import Mark, moved, without_emphasis, without_struck

from pagebeam.formats.inline import CONTROLS, inline
from pagebeam.formats.markdown_tables import TableWriter
from pagebeam.formats.passages import Passage, PassageReader
from pagebeam.records.frames import Frame, Page
from pagebeam.records.page import BlockKind
from pagebeam.text.markers import BULLET

_HEADING, _LIST, _CODE, _FORMULA = BlockKind.HEADING, BlockKind.LIST, BlockKind.CODE, BlockKind.FORMULA
_BLOCK_OPENER = re.compile(r"\d{1,9}(?=[.)](?: |$))|(?=[>=]|[-+](?:[- ]|$))")
_NUMBERED = re.compile(r"([1-9][0-9]{0,8})\. +(?=\S)")
_TASKS = {"☒": "[x] ", "☑": "[x] ", "☐": "[ ] "}
_BOX = re.compile(f"[{''.join(_TASKS)}]")
_BACKTICKS = re.compile("`+")


@cython.final
@cython.cclass
class MarkdownWriter:
    """Takes one document's frames in order. Each method returns whole lines."""

    has_text = cython.declare(cython.bint, visibility="readonly")
    _reader: PassageReader
    _open_items: list[tuple[int, int, str]]
    _table: TableWriter | None

    def __init__(self, keep_headers: bool) -> None:
        self._reader = PassageReader(keep_headers, marked=True)
        self._open_items = []

    def add(self, frame: Frame) -> str:
        if not isinstance(frame, Page):
            return self.finish()
        return "".join([self._write(passage) for passage in self._reader.add(frame)])

    def finish(self) -> str:
        return "".join([self._write(passage) for passage in self._reader.finish()]) + self._close_table()

    @cython.cfunc
    def _write(self, passage: Passage) -> str:
        table = passage.table
        if table and self._table and self._table.goes_on_in(table):
            return self._table.add(table, passage.spans)
        before = self._close_table() + ("\n" if self.has_text else "")
        self.has_text = True
        if passage.kind is _LIST and not _is_choice(passage.text):
            return f"{'' if self._open_items else before}{_list_item(passage, self._open_items)}\n"
        del self._open_items[:]
        if table:
            self._table = TableWriter(table, passage.spans)
            return before if table.continued else before + self._close_table()
        return f"{before}{_block(passage)}\n"

    @cython.cfunc
    def _close_table(self) -> str:
        table, self._table = self._table, None
        return table.close() if table else ""


def page_markdown(page: Page, keep_headers: bool) -> str:
    """A page by itself, with no newline at the end."""
    writer = MarkdownWriter(keep_headers)
    return (writer.add(page) + writer.finish())[:-1]


@cython.cfunc
def _block(passage: Passage) -> str:
    kind, text, marks = passage.kind, passage.text, passage.marks
    if kind is _HEADING:
        return f"{'#' * (passage.level or 1)} {inline(text, without_emphasis(marks))}"
    if kind is _CODE:
        return _code(without_struck(text, marks))  # Nothing can be marked inside a fence.
    return _formula(text, without_emphasis(marks)) if kind is _FORMULA else _paragraph(text, marks)


def _formula(text: str, marks: list[Mark]) -> str:
    """Its number is a paragraph of its own, since most readers take `$$` for a display only if it stands alone."""
    formulas = [mark for mark in marks if mark.latex]
    if len(formulas) != 1:
        return _paragraph(text, marks)
    start, end = formulas[0].start, formulas[0].end
    before = _paragraph(text[:start], [mark for mark in marks if mark.end <= start])
    return "\n\n".join(filter(None, (before, f"$${formulas[0].latex}$$", _paragraph(text[end:], moved(marks, -end)))))


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, _BACKTICKS.findall(text)))) if "```" in text else "```"
    return f"{fence}\n{CONTROLS.sub(' ', text)}\n{fence}"


@cython.cfunc
def _is_choice(text: str) -> cython.bint:
    """Whether it is several boxes with their labels, and so no task."""
    return text[0] in _TASKS and _BOX.search(text, 1) is not None


@cython.cfunc
def _list_item(passage: Passage, open_items: list[tuple[int, int, str]]) -> str:
    """`open_items` are those that it may nest in or follow: each one's level, number and text's indent."""
    level = passage.level or 1
    text: str = passage.text
    previous = 0
    while open_items and open_items[-1][0] >= level:
        _, previous, _ = open_items.pop()
    indent = open_items[-1][2] if open_items else ""
    marker, number, task, start = "- ", 0, "", 0
    # Markdown counts for itself, so a number out of sequence has to stay in the text.
    if text[0].isdigit() and (numbered := _NUMBERED.match(text)) and previous in (0, int(numbered[1]) - 1):
        marker, number, start = f"{numbered[1]}. ", int(numbered[1]), numbered.end()
    elif bullet := BULLET.match(text):
        task, start = _TASKS.get(text[0], ""), bullet.end()
    # Only a list that starts at 1 may interrupt its parent's paragraph.
    gap = "\n" if open_items and number > 1 and not previous else ""
    open_items.append((level, number, indent + " " * len(marker)))
    return gap + indent + marker + task + _paragraph(text[start:], moved(passage.marks, -start))


@cython.cfunc
def _paragraph(text: str, marks: list[Mark]) -> str:
    text = inline(text, marks)
    if text and (text[0] in ">=-+" or text[0].isdecimal()) and (opener := _BLOCK_OPENER.match(text)):
        return f"{text[: opener.end()]}\\{text[opener.end() :]}"
    return text
