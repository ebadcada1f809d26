"""What a page holds."""

from enum import StrEnum

from msgspec import Struct

Box = tuple[float, float, float, float]
"""x0, y0, x1, y1 in points, on the page as displayed, from its bottom-left corner."""


class Record(Struct, omit_defaults=True, gc=False):
    """Records are trees, so the cycle collector need not track them. JSON leaves out their defaults."""


class PageType(StrEnum):
    TEXT = "text"
    SCANNED = "scanned"
    MIXED = "mixed"
    BROKEN_VECTOR = "broken_vector"
    BLANK = "blank"
    FIGURE_ONLY = "figure_only"
    FAILED = "failed"


class ConfidenceSource(StrEnum):
    NATIVE = "native"
    OCR = "ocr"
    HEURISTIC = "heuristic"


class SpanFlag(StrEnum):
    BOLD = "bold"
    ITALIC = "italic"
    SMALLCAPS = "smallcaps"
    SUBSCRIPT = "subscript"
    SUPERSCRIPT = "superscript"
    STRUCK = "struck"


class BlockKind(StrEnum):
    PARAGRAPH = "paragraph"
    HEADING = "heading"
    LIST = "list"
    TABLE = "table"
    FIGURE = "figure"
    CAPTION = "caption"
    CODE = "code"
    FORMULA = "formula"
    FOOTNOTE = "footnote"
    WATERMARK = "watermark"
    HEADER = "header"
    FOOTER = "footer"


class DetectionMethod(StrEnum):
    LINE_BASED = "line_based"
    BORDERLESS = "borderless"
    TAGGED = "tagged"


class Span(Record):
    """A run of text on one line, in one style. `link` is the http, https or mailto address that it leads to.

    A formula is one span, with its linear form as `text`, and its `latex`.
    """

    text: str
    bbox: Box
    font: str
    size: float
    color: str = "#000000"
    rendering_mode: int = 0
    confidence: float = 1.0
    confidence_source: ConfidenceSource = ConfidenceSource.NATIVE
    lang: str | None = None
    flags: tuple[SpanFlag, ...] = ()
    link: str | None = None
    latex: str | None = None


class Block(Record):
    """A unit of reading. `level` is a heading's rank, or a list item's depth.

    A paragraph that is `continued` goes on in the next block that is `continued_from_prev`, perhaps on a later page.
    `latex` is that of a displayed formula, without its number.
    """

    kind: BlockKind
    text: str
    bbox: Box
    spans: list[int]
    level: int | None = None
    confidence: float = 1.0
    table_index: int | None = None
    continued: bool = False
    continued_from_prev: bool = False
    latex: str | None = None


class Cell(Record):
    """A table cell. A merged one stands once, at its first row and column."""

    text: str
    bbox: Box
    row: int
    col: int
    spans: list[int] = []
    rowspan: int = 1
    colspan: int = 1
    is_header_row: bool = False


class Row(Record):
    """The cells that start in one row of a table. It is `continued_from_prev` if a page break cut it from the last."""

    cells: list[Cell]
    bbox: Box | None = None
    is_header: bool = False
    continued_from_prev: bool = False


class Table(Record):
    """The part of a table that is on one page."""

    id: str
    page_index: int
    bbox: Box
    rows: list[Row]
    detection_method: DetectionMethod
    header_rows: int = 0
    continued: bool = False
    continued_from_prev: bool = False
    confidence: float | None = None


class Annotation(Record):
    """A comment, highlight, stamp or the like."""

    subtype: str
    bbox: Box
    contents: str | None = None
    author: str | None = None
    created: str | None = None
    modified: str | None = None
