"""Reads a printed table of contents, which stands in for the outline of a document that has none."""

import re
from collections import deque
from itertools import pairwise
from typing import TYPE_CHECKING

from pagebeam.layout.hints import ContentsEntry
from pagebeam.records.frames import Page
from pagebeam.records.page import Block, BlockKind

if TYPE_CHECKING:  # Assembly, which runs in the caller's process, is spared the import.
    from pagebeam.layout.blocks import BlockCandidate

MAY_HEAD = (BlockKind.HEADING, BlockKind.PARAGRAPH, BlockKind.LIST)
_LABEL = re.compile(r"(?:(?:chapter|appendix|part|section)\s+)?(?:(?:\d+|[a-z]|[ivx]+)(?:\.\d+)*[.:)]?\s+)+")
_NOT_LETTERS = re.compile(r"[\W_]+")
_FEWEST_ENTRIES = 3
_LONGEST_TITLE = 200
_INDENT = 7  # Points. Numbers that are set flush right differ by less.


def title_key(title: str) -> str:
    """A title's letters, without the number that either the page or its entry may leave out."""
    title = title.casefold()
    label = _LABEL.match(title)
    letters = (title[label.end() :] if label else title).replace(" ", "")
    return letters if letters.isalnum() else _NOT_LETTERS.sub("", letters)


def contents_entries(blocks: list["BlockCandidate"]) -> list[ContentsEntry]:
    """The page's entries, unless they are too few or their pages are out of order, as those of an index are."""
    entries = []
    for index, block in enumerate(blocks):
        if block.rows and block.rows[-1].contents_entry and block.kind in MAY_HEAD:
            title = block.text.rstrip("0123456789")
            if 0 < len(number := block.text[len(title) :]) < 5:
                entries.append(
                    ContentsEntry(index, title.rstrip(". "), int(number), block.x1 - block.x0, block.rows[0].bold)
                )
    return entries if _count_up([entry.page for entry in entries]) else []


def heads_contents(page: Page, index: int, entries: list[ContentsEntry]) -> bool:
    """Whether that block stands over the contents, which may be set as a table."""
    if entries:
        return 0 < entries[0].block - index <= _FEWEST_ENTRIES
    tables = [block.table_index for block in page.blocks[index + 1 : index + 3] if block.table_index is not None]
    ends = [row.cells[-1].text for table in tables[:1] for row in page.tables[table].rows if row.cells]
    numbers = [int(end) for end in ends if len(end) < 4 and end.isdecimal()]
    return 2 * len(numbers) > len(ends) and _count_up(numbers)


def _count_up(pages: list[int]) -> bool:
    return len(pages) >= _FEWEST_ENTRIES and 10 * sum(a > b for a, b in pairwise(pages)) < len(pages)


class PrintedContents:
    """The entries whose headings are still to come."""

    def __init__(self) -> None:
        self._awaited: dict[str, deque[tuple[int, int]]] = {}  # Each title's depths and printed pages.
        self._open: list[ContentsEntry] = []
        self._offset = 1  # A page's printed number, less its index.
        self._pages: set[int] = set()

    def add(self, entries: list[ContentsEntry]) -> None:
        for entry in entries:
            while self._open and not _is_under(entry, self._open[-1]):
                self._open.pop()
            self._awaited.setdefault(title_key(entry.title), deque()).append((len(self._open), entry.page))
            self._open.append(entry)
            self._pages.add(entry.page)

    def depths(self, page: Page) -> dict[int, int]:
        """The depth of each block that an entry names. One that does not look like a heading must be on its page."""
        found = {}
        for index, block in enumerate(page.blocks if self._awaited else ()):
            is_due = block.kind in MAY_HEAD and page.page_index + self._offset in self._pages
            if (is_due or block.kind is BlockKind.HEADING) and (depth := self._take(block, page)) is not None:
                found[index] = depth
        return found

    def _take(self, block: Block, page: Page) -> int | None:
        if len(block.text) > _LONGEST_TITLE or not (key := title_key(block.text)) or key not in self._awaited:
            return None
        waiting = self._awaited[key]
        depth, printed = waiting[0]
        if block.kind is not BlockKind.HEADING and printed != page.page_index + self._offset:
            return None
        self._offset = printed - page.page_index
        waiting.popleft()
        if not waiting:
            del self._awaited[key]
        return depth


def _is_under(entry: ContentsEntry, other: ContentsEntry) -> bool:
    """Entries end at one margin, so the narrower is the more indented, on any page and in any column."""
    indent = other.width - entry.width
    return indent > _INDENT or (indent > -_INDENT and other.bold and not entry.bold)
