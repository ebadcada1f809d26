"""One document's pages, with what was found drawn on them."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from pagebeam.extraction.extractor import Extractor
from pagebeam.extraction.quality import READABLE
from pagebeam.extraction.stream import stream
from pagebeam.formats.markdown import page_markdown
from pagebeam.layout.classifier import Scores
from pagebeam.pool.resources import worker_count
from pagebeam.records.diagnostics import Diagnostic, UsageError
from pagebeam.records.frames import Footer, Header, Page
from pagebeam.records.options import Options
from pagebeam.records.page import Block, BlockKind, Box, Cell, ConfidenceSource, Span
from pagebeam.records.selection import select_pages
from pagebeam.records.table_summary import is_doubtful
from pagebeam.sources.source import Source
from pagebeam.sources.storage import filesystem
from pagebeam.viewer.clipboard import table_html, table_text
from pagebeam.viewer.formulas import with_formulas
from pagebeam.viewer.html import check_destination, save_page
from pagebeam.viewer.pictures import Picture, picture_of
from pagebeam.viewer.scores import scores_of

DEFAULT_PAGES = 200  # About 30 MB, which a browser opens in a second or two.
MOST_PAGES = 1000  # More makes a file that browsers struggle with.
RIGHT_COLUMN = 0.48  # Of the page's width: the second of two columns starts after this.


class Sheet(NamedTuple):
    """A page as the template shows it."""

    page: Page
    picture: Picture
    scores: dict[Box, Scores]
    markdown: str

    def place(self, box: Box) -> str:
        """The box as a CSS inset, in shares of the picture."""
        x0, y0, x1, y1 = box
        width, height = self.page.width or 1, self.page.height or 1
        return f"inset:{1 - y1 / height:.2%} {1 - x1 / width:.2%} {y0 / height:.2%} {x0 / width:.2%}"

    def side(self, box: Box) -> str:
        """Where a box's number stands: in the nearer margin, and not on the text of the next column."""
        return "right" if box[0] > RIGHT_COLUMN * self.page.width else "left"

    def largest_first(self) -> list[tuple[int, Block]]:
        """The numbered blocks in drawing order, so that one inside another can be pointed at."""
        return sorted(enumerate(self.page.blocks, 1), key=lambda numbered: -_area(numbered[1].bbox))

    def html(self, part: Block | Cell) -> Markup:
        return with_formulas(part.text, part.spans, self.page.spans, isinstance(part, Block) and bool(part.latex))

    def ocr_confidence(self, block: Block | None = None) -> float | None:
        """The mean over the characters that OCR read in a block, or on the whole page."""
        spans = self._ocr_spans(block)
        return fmean([span.confidence for span in spans], [len(span.text) for span in spans]) if spans else None

    def unsure(self, block: Block | None = None) -> list[Span]:
        return [span for span in self._ocr_spans(block) if span.confidence < READABLE]

    def _ocr_spans(self, block: Block | None) -> list[Span]:
        spans = self.page.spans if block is None else [self.page.spans[index] for index in block.spans]
        return [span for span in spans if span.confidence_source is ConfidenceSource.OCR and span.text]


class Inspection(NamedTuple):
    """What a page shows. `further` is a `--pages` value for the next pages, if some were left out."""

    pages: int
    further: str | None
    errors: list[Diagnostic]
    is_saved: bool = True


def inspect(source: Source, destination: str, options: Options) -> Inspection:
    """Extract the chosen pages, or else the first DEFAULT_PAGES, and save them as one HTML file.

    Without a page to show, as when the PDF's name is mistyped, a file that is already there stays as it is.
    """
    check_destination(destination)
    with closing(stream(source, options)) as frames:
        header = next(frames)
        assert isinstance(header, Header)
        further = _further(options.pages, header.total_pages)
        rest = list(islice(frames, DEFAULT_PAGES if further else None))
    pages = [frame for frame in rest if isinstance(frame, Page)]
    footer = rest[-1] if isinstance(rest[-1], Footer) else None
    pinned = replace(source, size=header.source.size, version=header.source.version)
    if footer:
        errors = footer.errors
    else:
        errors = Extractor(options).open(pinned).errors + [error for page in pages for error in page.errors]
    inspection = Inspection(len(pages), further, errors)
    fs, path = filesystem(destination, options)
    if not pages and fs.exists(path):
        return inspection._replace(is_saved=False)

    def shown(page: Page) -> Sheet:
        picture = picture_of(page, pinned, options)
        scores = scores_of(page, pinned, options) if picture.uri else {}
        return Sheet(page, picture, scores, page_markdown(page, options.keep_headers))

    with ThreadPoolExecutor(worker_count(options.workers)) as threads:
        sheets = list(threads.map(shown, pages))
    found = {block.kind for page in pages for block in page.blocks}
    save_page(
        "inspect",
        destination,
        options,
        name=source.path,
        header=header,
        footer=footer,
        inspection=inspection,
        sheets=sheets,
        any_unsure=any(sheet.unsure() for sheet in sheets),
        is_doubtful=is_doubtful,
        table_html=table_html,
        table_text=table_text,
        kinds=[kind for kind in BlockKind if kind in found],
    )
    return inspection


def _further(selection: str | None, total: int) -> str | None:
    """The next pages after those that fit. A selection is shown whole, or refused."""
    if selection is None:
        return f"{DEFAULT_PAGES + 1}-{min(total, 2 * DEFAULT_PAGES)}" if total > DEFAULT_PAGES else None
    if (count := len(select_pages(selection, total))) > MOST_PAGES:
        raise UsageError(f"pages: {selection} is {count:,} pages, and one file holds at most {MOST_PAGES:,}")
    return None


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])
