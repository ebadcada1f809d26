"""Figures with their images: as rows of the `figures` table, and as a `Document` gives them."""

import io
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from pagebeam.figures.listing import FigureLister, ListedFigure
from pagebeam.records.diagnostics import Code, Diagnostic, DocumentError, Severity
from pagebeam.records.frames import Frame, Page
from pagebeam.records.options import Options
from pagebeam.records.page import Box
from pagebeam.sources.source import Source

if TYPE_CHECKING:
    from PIL.Image import Image

Size = tuple[float, float]
BLANK = Diagnostic(
    Code.DOCUMENT_PART_UNREADABLE, "Nothing is drawn in its place; it may be on another page", Severity.ERROR
)


class FigureRow(ListedFigure):
    """`image` is a PNG or a JPEG, as `media_type` says. If it could not be drawn, `error` says why."""

    image: bytes | None = None
    media_type: str | None = None
    error: str | None = None


class Figure(ListedFigure, dict=True):
    """A figure of a `Document`."""

    def image(self) -> "Image":
        """Draws it from the PDF, which must be unchanged. Raises DocumentError if that fails."""
        from PIL import Image

        return Image.open(io.BytesIO(self.__dict__["draw"](self)))


def figure_rows(source: Source, options: Options) -> Callable[[Frame], list[FigureRow]]:
    """A function to call with each of a document's frames. It never raises for a page that cannot be drawn."""
    lister, sizes = FigureLister(source.uri), dict[int, Size]()

    def rows(figures: list[ListedFigure]) -> list[FigureRow]:
        number = figures[0].page_number
        try:
            images = _drawn(source, options, number, sizes[number], [figure.bbox for figure in figures])
        except DocumentError as error:
            return [_without_image(figure, error.errors[0]) for figure in figures]
        return [
            FigureRow(**asdict(figure), image=image, media_type="image/png" if image[1:4] == b"PNG" else "image/jpeg")
            if image
            else _without_image(figure, BLANK)
            for figure, image in zip(figures, images, strict=True)
        ]

    def encode(frame: Frame) -> list[FigureRow]:
        if isinstance(frame, Page):
            sizes[frame.page_number] = frame.width, frame.height
        return [row for figures in lister.add(frame) for row in rows(figures)]

    return encode


def figures_of(frames: list[Frame], source: Source, given: bytes | None, options: Options) -> list[Figure]:
    """`given` is the PDF itself, if it has no address to be read from again."""
    from pagebeam.sources.given_bytes import source_of

    sizes = {frame.page_number: (frame.width, frame.height) for frame in frames if isinstance(frame, Page)}

    def draw(figure: Figure) -> bytes:
        with ExitStack() as held:
            readable = source if given is None else source_of(given, held)
            [image] = _drawn(readable, options, figure.page_number, sizes[figure.page_number], [figure.bbox])
        if not image:
            raise DocumentError(source.uri, [BLANK])
        return image

    figures = [Figure(**asdict(listed)) for listed in _listed(frames, source.uri)]
    for figure in figures:
        figure.__dict__["draw"] = draw
    return figures


def _without_image(figure: ListedFigure, fault: Diagnostic) -> FigureRow:
    return FigureRow(**asdict(figure), error=f"{fault.code}: {fault.message}")


def _listed(frames: Iterable[Frame], uri: str) -> list[ListedFigure]:
    lister = FigureLister(uri)
    return [figure for frame in frames for figures in lister.add(frame) for figure in figures]


def _drawn(source: Source, options: Options, page_number: int, size: Size, boxes: list[Box]) -> list[bytes]:
    """In a child of its own, also when the caller is one, so that a page that kills it costs only these images."""
    from pagebeam.extraction.faults import explain
    from pagebeam.figures.drawing import draw_figures
    from pagebeam.pool.limits import paused
    from pagebeam.pool.pool import shared_pool

    try:
        with paused():
            return shared_pool().call(draw_figures, source, options, page_number - 1, size, boxes)
    except Exception as error:
        fault = explain(error, options, Code.PAGE_CRASHED)
        raise DocumentError(source.uri, [fault.diagnostic(Severity.ERROR)]) from error
