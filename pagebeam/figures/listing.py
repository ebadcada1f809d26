"""A document's figures, from its frames. Nothing here draws."""

from collections import Counter, deque

from msgspec import Struct

from pagebeam.figures.regions import Region, regions_of
from pagebeam.records.frames import Footer, Frame, Page
from pagebeam.records.page import BlockKind, Box

PAGES_HELD = 4  # A logo is known by its return within so many pages, or by having been seen before.
# Shares of the page.
MARGIN = 0.2  # A logo stands this near the top or the bottom,
LOGO_AREA = 0.02  # or is smaller than this and is on many pages.
MANY_PAGES = 4

_Look = tuple[tuple[int, ...], tuple[str, ...]]


class ListedFigure(Struct):
    """`ordinal` counts a document's figures from 0. `heading` is that of its section, and `labels` the text in it."""

    document_id: str
    uri: str
    ordinal: int
    page_number: int
    bbox: Box
    caption: str | None
    heading: str | None
    labels: list[str]


class FigureLister:
    """Takes one document's frames in order, and gives each page's figures a few pages later, without the logos."""

    def __init__(self, uri: str) -> None:
        self._uri = uri
        self._heading: str | None = None
        self._count = 0
        self._pages_with: Counter[_Look] = Counter()
        self._held: deque[list[tuple[ListedFigure, int]]] = deque()  # Each with how many pages make it a logo.

    def add(self, frame: Frame) -> list[list[ListedFigure]]:
        """The figures of each page that is now settled and has some."""
        if isinstance(frame, Page):
            self._held.append(self._candidates(frame))
        keep = 0 if isinstance(frame, Footer) else PAGES_HELD
        return [figures for _ in range(len(self._held) - keep) if (figures := self._settled(self._held.popleft()))]

    def _candidates(self, page: Page) -> list[tuple[ListedFigure, int]]:
        regions = {region.place: region for region in regions_of(page)}
        candidates = []
        for place, block in enumerate(page.blocks):
            if region := regions.get(place):
                figure = ListedFigure(
                    page.document_id,
                    self._uri,
                    0,
                    page.page_number,
                    region.bbox,
                    region.caption,
                    self._heading,
                    region.labels,
                )
                candidates.append((figure, _pages_of_a_logo(region, page)))
            elif block.kind is BlockKind.HEADING and not any(
                _holds(each.bbox, block.bbox) for each in regions.values()
            ):
                self._heading = block.text
        self._pages_with.update({_look(figure) for figure, pages in candidates if pages})
        return candidates

    def _settled(self, candidates: list[tuple[ListedFigure, int]]) -> list[ListedFigure]:
        figures = [figure for figure, pages in candidates if not 0 < pages <= self._pages_with[_look(figure)]]
        for figure in figures:
            figure.ordinal, self._count = self._count, self._count + 1
        return figures


def _pages_of_a_logo(region: Region, page: Page) -> int:
    """On how many pages it must stand in this place to be a logo, or 0 if it cannot be one."""
    x0, y0, x1, y1 = region.bbox
    if region.caption:
        return 0
    if y1 < MARGIN * page.height or y0 > (1 - MARGIN) * page.height:
        return 2
    return MANY_PAGES if (x1 - x0) * (y1 - y0) < LOGO_AREA * page.width * page.height else 0


def _look(figure: ListedFigure) -> _Look:
    return tuple(map(round, figure.bbox)), tuple(figure.labels)


def _holds(outer: Box, inner: Box) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and outer[2] >= inner[2] and outer[3] >= inner[3]
