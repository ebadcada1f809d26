"""The decisions that need neighbouring pages: running text, heading levels, hyphens, and what runs on."""

from collections import deque
from collections.abc import Iterable, Iterator

from pagebeam.layout.heading_levels import HeadingLevels
from pagebeam.layout.hints import Hints
from pagebeam.layout.running_repeats import RunningRepeats
from pagebeam.records.document import OutlineNode
from pagebeam.records.frames import Page
from pagebeam.records.page import BlockKind
from pagebeam.tables.continuation import link_tables
from pagebeam.text.continuation import PAGES_HELD, run_on
from pagebeam.text.hyphens import Hyphens

LOOK_AHEAD = 8
_REACH = LOOK_AHEAD - PAGES_HELD  # A finished page waits for those to which a paragraph or a table may run on.
_PLACE = dict.fromkeys(BlockKind, 1) | {BlockKind.HEADER: 0, BlockKind.FOOTER: 2, BlockKind.WATERMARK: 3}


def assemble(pages: Iterable[tuple[Page, Hints]], outline: list[OutlineNode] | None) -> Iterator[Page]:
    """Finish a document's pages, in order. Each leaves by the time the eighth after it has been read."""
    hyphens = Hyphens()
    return run_on(_with_tables_linked(_finished(pages, outline, hyphens)), hyphens)


def _with_tables_linked(pages: Iterable[Page]) -> Iterator[Page]:
    """This changes the page before, which `run_on` is still holding."""
    previous = None
    for page in pages:
        if previous:
            link_tables(previous, page)
        yield (previous := page)


def _finished(
    pages: Iterable[tuple[Page, Hints]], outline: list[OutlineNode] | None, hyphens: Hyphens
) -> Iterator[Page]:
    waiting: deque[tuple[Page, Hints]] = deque()
    running, levels = RunningRepeats(_REACH), HeadingLevels(outline, waiting)

    def finish() -> Page:
        page, hints = waiting[0]
        misplaced = running.mark(page, hints)
        levels.assign(page, hints)
        if misplaced:
            page.blocks.sort(key=lambda block: _PLACE[block.kind])
        hyphens.correct()
        waiting.popleft()
        return page

    for page, hints in pages:
        running.see(page, hints)
        hyphens.see(page)
        waiting.append((page, hints))
        if len(waiting) > _REACH:
            yield finish()
    while waiting:
        yield finish()
