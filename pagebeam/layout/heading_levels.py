"""Gives headings their levels: from tags, the outline or their numbers, and otherwise from their style."""

import re
from collections import Counter, deque
from itertools import chain

from pagebeam.layout.hints import HeadingStyle, Hints
from pagebeam.records.document import OutlineNode
from pagebeam.records.frames import Page
from pagebeam.records.page import BlockKind
from pagebeam.text.markers import section_number

_DEEPEST = 6
_LONGEST_LABEL = len("Appendix A.10 ")
_LABEL = re.compile(r"(?:(?:chapter|appendix|part|section)\s+)?(?:(?:\d+|[a-z]|[ivx]+)(?:\.\d+)*[.:)]?\s+)+")
_NOT_LETTERS = re.compile(r"[\W_]+")
_HEADING = BlockKind.HEADING
_MAY_HEAD = (_HEADING, BlockKind.PARAGRAPH, BlockKind.LIST)


class HeadingLevels:
    """Follows a document's headings from page to page. A style keeps the level that it first got."""

    def __init__(self, outline: list[OutlineNode] | None, coming: deque[tuple[Page, Hints]]) -> None:
        self._bookmarks: dict[int | None, list[OutlineNode]] = {}
        nodes = list(outline or ())
        for node in nodes:
            self._bookmarks.setdefault(node.page_index, []).append(node)
            nodes += node.children
        self._coming = coming  # The pages in view, from the one being finished.
        self._of_style: dict[HeadingStyle, int] = {}
        self._of_number: dict[str, int] = {}
        self._open: list[tuple[HeadingStyle, int]] = []  # The headings above the current place, outermost first.
        self._started = False
        self._outline_top = 0  # The level of the outline's top entries, once one is met.

    def assign(self, page: Page, hints: Hints) -> None:
        """Set the level of each heading of the page, and make headings of what the outline names."""
        bookmarked = self._bookmarked(page, hints)
        alone, self._started = not self._started and len(self._coming) == 1, True
        if alone and not bookmarked and hints.likeliest_heading is not None:  # Most documents have one.
            block = page.blocks[hints.likeliest_heading]
            block.kind, block.level = _HEADING, 1
        for index in sorted(hints.headings | bookmarked) if bookmarked else hints.headings:
            block, style = page.blocks[index], hints.headings.get(index)
            if block.kind not in _MAY_HEAD or index in hints.labels:
                continue
            number = section_number(block.text)
            level = block.level if style else None
            if index in bookmarked:
                level = self._from_outline(bookmarked[index], style)
            elif style and not level:
                level = self._from_number(number, style) or self._from_style(style)
            level = min(level or 1, _DEEPEST)
            block.kind, block.level = _HEADING, level
            if number:
                self._of_number[number] = level
            if style:
                self._of_style.setdefault(style, level)
                while self._open and self._open[-1][1] >= level:
                    self._open.pop()
                self._open.append((style, level))
        for index in reversed(hints.labels):
            if page.blocks[index].kind is _HEADING:
                page.blocks[index].level = page.blocks[index + 1].level or 1

    def _bookmarked(self, page: Page, hints: Hints) -> dict[int, int]:
        """The outline's depth for each block that it names."""
        if not (nodes := self._bookmarks.get(page.page_index)):
            return {}
        depths = {_key(node.title): node.level for node in nodes}
        longest = max([len(node.title) for node in nodes]) + _LONGEST_LABEL
        found = {}
        for index in chain(hints.headings, range(len(page.blocks))):
            block = page.blocks[index]
            if not depths:
                break
            if len(block.text) <= longest and block.kind in _MAY_HEAD and (key := _key(block.text)) in depths and key:
                found[index] = depths.pop(key)
        return found

    def _from_outline(self, depth: int, style: HeadingStyle | None) -> int:
        if not self._outline_top:  # It is 2 under a title that the outline leaves out.
            self._outline_top = min(2, self._from_style(style)) if style and not depth else 1
        return self._outline_top + depth

    def _from_number(self, number: str, style: HeadingStyle) -> int | None:
        """3.2 ranks with 3.1, or under 3. A plain 3 may count steps at any depth, so a known style overrules it."""
        parent, dot, last = number.rpartition(".")
        if not last.isdecimal() or (not dot and style in self._of_style):
            return None
        if sibling := self._of_number.get(f"{parent}{dot}{int(last) - 1}"):
            return sibling
        return self._of_number[parent] + 1 if parent in self._of_number else None

    def _from_style(self, style: HeadingStyle) -> int:
        """A new style ranks under the open headings, and the styles soon to recur, that are more prominent."""
        if style in self._of_style:
            return self._of_style[style]
        coming = Counter(
            other for _, hints in self._coming for index, other in hints.headings.items() if index not in hints.labels
        )
        above = {other: level for other, level in self._open if other > style}
        unseen = [
            other for other, count in coming.items() if count > 1 and other > style and other not in self._of_style
        ]
        return max(above.values(), default=0) + 1 + sum(all(other < known for known in above) for other in unseen)


def _key(title: str) -> str:
    """A title's letters, without the number that either the page or the outline may leave out."""
    title = title.casefold()
    label = _LABEL.match(title)
    letters = (title[label.end() :] if label else title).replace(" ", "")
    return letters if letters.isalnum() else _NOT_LETTERS.sub("", letters)
