# cython: infer_types=True
"""Gives headings their levels, from the outline or the printed contents, their numbers and their styles."""

from collections import Counter, deque
from itertools import chain

import cython

from pagebeam.layout.hints import HeadingStyle, Hints
from pagebeam.layout.printed_contents import MAY_HEAD, PrintedContents, heads_contents, title_key
from pagebeam.records.document import OutlineNode
from pagebeam.records.frames import Page
from pagebeam.records.page import BlockKind
from pagebeam.text.markers import opens_division, section_number

_DEEPEST = 6
_LONGEST_LABEL = len("Appendix A.10 ")
_SAME_SIZE = 1.05  # Sizes within this ratio look the same.
_HEADING = BlockKind.HEADING


class HeadingLevels:
    """Follows a document's headings from page to page. A style keeps the level that it first got."""

    def __init__(self, outline: list[OutlineNode] | None, coming: deque[tuple[Page, Hints]]) -> None:
        self._bookmarks: dict[int | None, list[OutlineNode]] = {}
        nodes = list(outline or ())
        for node in nodes:
            self._bookmarks.setdefault(node.page_index, []).append(node)
            nodes += node.children
        self._contents = PrintedContents()
        self._coming = coming  # The pages in view, from the one being finished.
        self._of_style: dict[HeadingStyle, int] = {}
        self._of_number: dict[str, int] = {}
        self._open: list[tuple[HeadingStyle, int]] = []  # The headings above the current place, outermost first.
        self._named_styles: set[HeadingStyle] = set()  # Of headings that the outline or the contents name.
        self._outline_top = 0  # The level of the outline's top entries, once one is met.

    def assign(self, page: Page, hints: Hints) -> None:
        """Set the level of each heading of the page, and make headings of what the outline or the contents name."""
        named = self._bookmarked(page, hints) if self._bookmarks else self._contents.depths(page)
        if not self._bookmarks:
            self._contents.add(hints.contents)
        for index in sorted(hints.headings | named) if named else hints.headings:
            if page.blocks[index].kind in MAY_HEAD:
                self._place(page, hints, index, named.get(index))

    def _place(self, page: Page, hints: Hints, index: int, depth: int | None) -> None:
        block, style = page.blocks[index], hints.headings.get(index)
        number = section_number(block.text) or _division(block.text)
        level = block.level if style else None  # From its tag.
        if depth is not None:
            by_number = style and not self._bookmarks and "." in number and self._from_number(number, style)
            level = by_number or self._from_outline(depth, style)
        elif style and not level:
            if not number and self._is_childless(page, hints, index):
                block.level = min(self._from_style(self._next_style(index) or style), _DEEPEST)
                return
            level = self._from_number(number, style) or self._from_style(style)
        level = min(level or 1, _DEEPEST)
        block.kind, block.level = _HEADING, level
        if number:
            self._of_number[number] = level
        if style:
            self._of_style.setdefault(style, level)
            if depth is not None:
                self._named_styles.add(style)
            while self._open and self._open[-1][1] >= level:
                self._open.pop()
            self._open.append((style, level))

    def _is_childless(self, page: Page, hints: Hints, index: int) -> bool:
        """Whether it would wrongly be the parent of all that follows, since no heading like it comes to end it.

        The title of the contents is such a one, and so are a stamp, and a name or a subtitle under the title.
        """
        style = hints.headings[index]
        if style in self._of_style:
            return False
        if heads_contents(page, index, hints.contents):
            return True
        is_under_title = page.page_index == 0 and any(other > style for other, _ in self._open)
        return (is_under_title or index in hints.unsure) and self._styles_in_view()[style] == 1

    def _styles_in_view(self) -> Counter[HeadingStyle]:
        return Counter([style for _, hints in self._coming for style in hints.headings.values()])

    def _next_style(self, index: int) -> HeadingStyle | None:
        """That of the next heading that has others like it."""
        counts = self._styles_in_view()
        for pages_on, (_, hints) in enumerate(self._coming):
            for other, style in hints.headings.items():
                if (pages_on or other > index) and counts[style] > 1:
                    return style
        return None

    def _bookmarked(self, page: Page, hints: Hints) -> dict[int, int]:
        """The outline's depth for each block that it names."""
        if not (nodes := self._bookmarks.get(page.page_index)):
            return {}
        depths = {key: node.level for node in nodes if (key := title_key(node.title))}
        longest = max([len(node.title) for node in nodes]) + _LONGEST_LABEL
        found = {}
        for index in chain(hints.headings, range(len(page.blocks))):
            block = page.blocks[index]
            if not depths:
                break
            if len(block.text) <= longest and block.kind in MAY_HEAD and (key := title_key(block.text)) in depths:
                found[index] = depths.pop(key)
        return found

    def _from_outline(self, depth: int, style: HeadingStyle | None) -> int:
        if not self._outline_top:  # It is 2 under a title that the outline leaves out.
            self._outline_top = min(2, self._from_style(style)) if style and not depth else 1
        return self._outline_top + depth

    def _from_number(self, number: str, style: HeadingStyle) -> int | None:
        """3.2 ranks with 3.1, or under 3, and Item 2 with Item 1.

        A plain 3 may count steps at any depth, so a known style overrules it.
        """
        if number[:1].islower():
            return self._of_number.get(number)
        parent, dot, last = number.rpartition(".")
        if not last.isdecimal() or (not dot and style in self._of_style):
            return None
        if sibling := self._of_number.get(f"{parent}{dot}{int(last) - 1}"):
            return sibling
        return self._of_number[parent] + 1 if parent in self._of_number else None

    def _from_style(self, style: HeadingStyle) -> int:
        """It ranks with an open heading that looks the same, and under a larger one that the outline names."""
        level = self._of_style.get(style) or self._of_new_style(style)
        for other, open_level in self._open:
            if _look_alike(style, other):
                return min(level, open_level)
            if other.size > _SAME_SIZE * style.size and other in self._named_styles:
                level = max(level, open_level + 1)
            if style.size > _SAME_SIZE * other.size and open_level < level and style not in self._of_style:
                return open_level
        return level

    def _of_new_style(self, style: HeadingStyle) -> int:
        """Under the open headings, and the styles soon to recur, that are more prominent."""
        above = {other: level for other, level in self._open if other > style}
        unseen = [
            other
            for other, count in self._styles_in_view().items()
            if count > 1 and other > style and other not in self._of_style and not _look_alike(style, other)
        ]
        return max(above.values(), default=0) + 1 + sum(all(other < known for known in above) for other in unseen)


@cython.cfunc
def _look_alike(a: HeadingStyle, b: HeadingStyle) -> cython.bint:
    same_face = (a.bold, a.capitals, a.upright) == (b.bold, b.capitals, b.upright)
    return same_face and max(a.size, b.size) < _SAME_SIZE * min(a.size, b.size)


def _division(title: str) -> str:
    """The series to which a title belongs: "item" for Item 2, and "section." for Section 2.1. Empty if none."""
    words = title.lower().split(maxsplit=2) if opens_division(title) else []
    return words[0] + "." * words[1].strip(".").count(".") if len(words) > 1 else ""
