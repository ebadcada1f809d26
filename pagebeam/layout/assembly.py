"""The decisions that need neighbouring pages: running text, heading levels and tables that run on."""

from collections import deque
from collections.abc import Iterable, Iterator

from pagebeam.layout.heading_levels import HeadingLevels
from pagebeam.layout.hints import Hints
from pagebeam.layout.running_repeats import RunningRepeats
from pagebeam.records.document import OutlineNode
from pagebeam.records.frames import Page
from pagebeam.records.page import BlockKind
from pagebeam.tables.continuation import link_tables

LOOK_AHEAD = 8
_PLACE = dict.fromkeys(BlockKind, 1) | {BlockKind.HEADER: 0, BlockKind.FOOTER: 2, BlockKind.WATERMARK: 3}


def assemble(pages: Iterable[tuple[Page, Hints]], outline: list[OutlineNode] | None) -> Iterator[Page]:
    """Finish a document's pages, in order. Each leaves once the eighth after it has been read."""
    previous = None
    for page in _finished(pages, outline):
        if previous:
            link_tables(previous, page)
            yield previous
        previous = page
    if previous:
        yield previous


def _finished(pages: Iterable[tuple[Page, Hints]], outline: list[OutlineNode] | None) -> Iterator[Page]:
    reach = LOOK_AHEAD - 1  # A finished page waits for the next, to which a table may run on.
    waiting: deque[tuple[Page, Hints]] = deque()
    running, levels = RunningRepeats(reach), HeadingLevels(outline, waiting)

    def finish() -> Page:
        page, hints = waiting[0]
        misplaced = running.mark(page, hints)
        levels.assign(page, hints)
        if misplaced:
            page.blocks.sort(key=lambda block: _PLACE[block.kind])
        waiting.popleft()
        return page

    for page, hints in pages:
        running.see(page, hints)
        waiting.append((page, hints))
        if len(waiting) > reach:
            yield finish()
    while waiting:
        yield finish()
