"""What a tagged page's structure tree may decide, where geometry is in doubt and the tree is sound."""

from operator import attrgetter

import cython
from cython.cimports.pagebeam.layout.parts import Part

from pagebeam.content.page import PageContent
from pagebeam.records.page import BlockKind

_FIGURE, _MAY_HEAD = BlockKind.FIGURE, (BlockKind.PARAGRAPH, BlockKind.HEADING)
_COVERAGE = 0.8  # A sound tree holds this share of the page's text.
_HEADING_LEVELS = {"H": 0, "Title": 1, **{f"H{level}": level for level in range(1, 7)}}
_MAX_HEADING = 250  # Characters. Some files tag whole paragraphs as headings.


@cython.cclass
class Tags:
    """Reads the tree at most once, when first asked."""

    _content: PageContent
    _tags: dict[int, tuple[int, str]] | None

    def __init__(self, content: PageContent) -> None:
        self._content = content
        self._tags = None

    def rank(self, flows: list[Part]) -> bool:
        """Put the tree's order in place of the drawing order, if the tree can tell."""
        if not (tags := self._sound_tags(flows)):
            return False
        rank = 0
        flow: Part
        for flow in sorted(flows, key=attrgetter("first")):
            if flow.first >= 0:  # What the tree leaves out stays with what was drawn before it.
                mcids = [row.words[-1].mcid for row in flow.rows]
                ranks = [tags[mcid][0] for mcid in mcids if mcid in tags] or [rank]
                flow.first, flow.last = min(ranks), max(ranks)
                rank = flow.last
        return True

    def name_headings(self, parts: list[Part]) -> None:
        """Make headings of what the tree calls so. Many files tag headings as paragraphs, so that proves little."""
        tags = self._sound_tags(parts)
        part: Part
        for part in parts if tags else ():
            if part.kind in _MAY_HEAD and len(part.text) <= _MAX_HEADING:
                _, role = tags.get(part.rows[0].words[-1].mcid, (0, ""))
                if role in _HEADING_LEVELS:
                    part.kind, part.level = BlockKind.HEADING, _HEADING_LEVELS[role]
                elif role == "Caption":
                    part.kind = BlockKind.CAPTION

    def _sound_tags(self, parts: list[Part]) -> dict[int, tuple[int, str]]:
        if self._tags is None:
            self._tags = {}
            mcids = [row.words[-1].mcid for part in parts if part.kind is not _FIGURE for row in part.rows]
            enough = _COVERAGE * len(mcids)
            if len(mcids) - mcids.count(-1) > enough:
                tags = self._content.tags()
                if sum(mcid in tags for mcid in mcids) > enough:
                    self._tags = tags
        return self._tags
