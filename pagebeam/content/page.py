"""Everything that one parse of a page found."""

from collections.abc import Callable
from dataclasses import dataclass, field

from pagebeam.content.items import Shape, Square, Word
from pagebeam.records.diagnostics import Diagnostic

TaggedRows = list[list[tuple[bool, int, int, list[int]]]]
"""A tagged table. Of each cell: whether it is a header, its rowspan, its colspan, and its mcids."""


@dataclass(slots=True)
class PageContent:
    """A page in reading space. It holds only what a reader can see, and an OCR layer over a scan."""

    width: float
    height: float
    turn: int = 0  # Quarter turns clockwise of reading space on the displayed page.
    skew: float = 0.0  # Radians by which it lies further clockwise, about the centre: a crooked scan.
    words: list[Word] = field(default_factory=list)  # In drawing order.
    rules: list[Shape] = field(default_factory=list)  # Horizontal and vertical strokes, and thin rectangles.
    fills: list[Shape] = field(default_factory=list)  # Filled rectangles.
    curves: list[Shape] = field(default_factory=list)  # Every other path.
    squares: list[Square] = field(default_factory=list)  # Those of the paths that may be check boxes.
    images: list[Shape] = field(default_factory=list)
    struck: set[Word] = field(default_factory=set)  # This and `links` are filled in by `text.marks`.
    links: dict[Word, str] = field(default_factory=dict)
    errors: list[Diagnostic] = field(default_factory=list)
    tags: Callable[[], dict[int, tuple[int, str]]] = dict  # Reads each mcid's rank and role, which is slow.
    tagged_tables: Callable[[], list[TaggedRows]] = list  # As slow.
