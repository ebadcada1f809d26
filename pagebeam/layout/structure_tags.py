"""What a tagged page's structure tree may decide, where geometry is in doubt and the tree is sound."""

from operator import attrgetter

from pagebeam.content.page import PageContent
from pagebeam.layout.blocks import BlockCandidate
from pagebeam.records.page import BlockKind

_FIGURE, _MAY_HEAD = BlockKind.FIGURE, (BlockKind.PARAGRAPH, BlockKind.HEADING)
_COVERAGE = 0.8  # A sound tree holds this share of the page's text.
_HEADING_LEVELS = {"H": 0, "Title": 1, **{f"H{level}": level for level in range(1, 7)}}
_MAX_HEADING = 250  # Characters. Some files tag whole paragraphs as headings.


class StructureTags:
    """Reads the tree at most once, when first asked."""

    def __init__(self, content: PageContent) -> None:
        self._content = content
        self._tags: dict[int, tuple[int, str]] | None = None

    def rank(self, flows: list[BlockCandidate]) -> bool:
        """Put the tree's order in place of the drawing order, if the tree can tell."""
        if not (tags := self._sound_tags(flows)):
            return False
        rank = 0
        for flow in sorted(flows, key=attrgetter("first")):
            if flow.first >= 0:  # What the tree leaves out stays with what was drawn before it.
                mcids = [row.words[-1].mcid for row in flow.rows]
                ranks = [tags[mcid][0] for mcid in mcids if mcid in tags] or [rank]
                flow.first, rank = min(ranks), max(ranks)
        return True

    def name_headings(self, blocks: list[BlockCandidate]) -> None:
        """Make headings of what the tree calls so. Many files tag headings as paragraphs, so that proves little."""
        tags = self._sound_tags(blocks)
        for block in blocks if tags else ():
            if block.kind in _MAY_HEAD and len(block.text) <= _MAX_HEADING:
                _, role = tags.get(block.rows[0].words[-1].mcid, (0, ""))
                if role in _HEADING_LEVELS:
                    block.kind, block.level = BlockKind.HEADING, _HEADING_LEVELS[role]
                elif role == "Caption":
                    block.kind = BlockKind.CAPTION

    def _sound_tags(self, blocks: list[BlockCandidate]) -> dict[int, tuple[int, str]]:
        if self._tags is None:
            self._tags = {}
            mcids = [row.words[-1].mcid for block in blocks if block.kind is not _FIGURE for row in block.rows]
            enough = _COVERAGE * len(mcids)
            if len(mcids) - mcids.count(-1) > enough:
                tags = self._content.tags()
                if sum(mcid in tags for mcid in mcids) > enough:
                    self._tags = tags
        return self._tags
