"""Documents made of records, with no PDF behind them."""

import random
from dataclasses import dataclass

from pagebeam.records.diagnostics import Code, Diagnostic, Severity
from pagebeam.records.document import (
    Attachment,
    Bead,
    ExtractionQuality,
    FieldType,
    FormField,
    Link,
    Metadata,
    OutlineNode,
    Quality,
    Signature,
    SourceInfo,
    Status,
    Thread,
)
from pagebeam.records.frames import SCHEMA_VERSION, Footer, Header, Page
from pagebeam.records.page import (
    Annotation,
    Block,
    BlockKind,
    Cell,
    ConfidenceSource,
    DetectionMethod,
    PageType,
    Row,
    Span,
    SpanFlag,
    Table,
)
from pagebeam.sources.source import Source

BOX = (10.0, 20.5, 300.25, 400.0)
WORDS = ["lake", "Beam.", "naïve", "日本語。", "שלום", "🙂", "a|b", '"quoted"', "back\\slash", "<b>", "1,234", "x" * 30]


@dataclass
class Made:
    source: Source
    all_frames: list


def block(text, kind=BlockKind.PARAGRAPH, level=None, bbox=BOX):
    return Block(kind, text, bbox, [], level)


def heading(text, level=1):
    return block(text, BlockKind.HEADING, level)


def table(rows, header_rows=1, bbox=BOX, **flags):
    """Rows hold texts, (text, rowspan, colspan), or None where a merged cell covers the place."""
    made = []
    for r, row in enumerate(rows):
        cells = []
        for c, cell in enumerate(row):
            if cell is not None:
                text, rowspan, colspan = (cell, 1, 1) if isinstance(cell, str) else cell
                box = (c * 50.0, 700.0 - 10 * (r + rowspan), (c + colspan) * 50.0, 700.0 - 10 * r)
                cells.append(Cell(text, box, r, c, [], rowspan, colspan, r < header_rows))
        made.append(Row(cells, is_header=r < header_rows))
    return Table("", 0, bbox, made, DetectionMethod.LINE_BASED, header_rows, **flags)


def document(name, pages, *, status=Status.OK, extra=None):
    """Each page is a list of blocks and tables."""
    source = Source(f"/pdfs/{name}", 100, "v1", name, "/pdfs", extra or {})
    info = SourceInfo(source.uri, source.size, source.version)
    frames = [Header(source.document_id, info, SCHEMA_VERSION, Metadata(), [], len(pages))]
    for index, items in enumerate(pages):
        page = Page(source.document_id, index, index + 1, 612.0, 792.0, PageType.TEXT, [], [], [])
        for item in items:
            if isinstance(item, Table):
                item.id, item.page_index = f"table_{len(page.tables)}", index
                text = "\n".join("\t".join(cell.text for cell in row.cells) for row in item.rows)
                page.tables.append(item)
                item = Block(BlockKind.TABLE, text, item.bbox, [], table_index=len(page.tables) - 1)
            item.spans = [len(page.spans)]
            page.spans.append(Span(item.text, item.bbox, "Helvetica", 10.0))
            page.blocks.append(item)
        frames.append(page)
    quality = Quality.NONE if status is Status.FAILED else Quality.HIGH
    return Made(source, [*frames, Footer(source.document_id, status, ExtractionQuality(quality), [])])


def random_document(seed):
    """Uses every record, with and without its defaults."""
    rng = random.Random(seed)

    def words(most):
        return " ".join(rng.choices(WORDS, k=rng.randint(1, most)))

    def some(*records):
        return rng.sample(records, rng.randint(0, len(records)))

    def item():
        return rng.choice(
            [
                heading(words(4), rng.randint(1, 3)),
                block(words(120), rng.choice([kind for kind in BlockKind if kind is not BlockKind.TABLE])),
                block(words(20)),
                table([[words(2) for _ in range(3)] for _ in range(rng.randint(1, 12))], rng.randint(0, 1)),
            ]
        )

    pages = [[item() for _ in range(rng.randint(0, 6))] for _ in range(rng.randint(0, 5))]
    made = document(f"{seed}.pdf", pages, extra=dict(some(("customer", words(1)), ("year", "2024"))))
    header, *pages, footer = made.all_frames
    errors = (
        Diagnostic(Code.XREF_REPAIRED, "m", Severity.INFO),
        Diagnostic(Code.PAGE_TIMEOUT, "m", Severity.ERROR, 0, "h"),
    )
    header.metadata = rng.choice([Metadata(), Metadata(title=words(3), page_count=len(pages), is_tagged=True)])
    header.outline = rng.choice([None, [], [OutlineNode("A", 0, 0, [OutlineNode("B", 1)]), OutlineNode("C", 0, 1)]])
    for page in pages:
        page.page_label, page.rotation, page.errors = rng.choice([None, "iv"]), rng.choice([0, 90]), some(*errors)
        page.annotations = some(Annotation("Text", BOX), Annotation("Highlight", BOX, words(3), "A"))
        for span in some(*page.spans):
            span.color, span.confidence, span.confidence_source = "#ff0000", rng.random(), ConfidenceSource.OCR
            span.lang, span.flags = "eng", tuple(some(*sorted(set(SpanFlag) - {SpanFlag.STRUCK})))
    footer.errors = some(*errors)
    footer.links = some(Link(0, BOX, "https://example.com/"), Link(0, BOX, dest=0))
    footer.form_fields = some(
        FormField("a", FieldType.TEXT), FormField("b", FieldType.CHOICE, "x", options=["x"], rect=BOX)
    )
    footer.signatures = some(Signature("not_checked", byte_range=[0, 1 << 33]))
    footer.attachments = some(Attachment("a.txt"), Attachment("b.bin", size=3, data=b"\0\xff\n"))
    footer.threads = some(Thread(), Thread("T", [Bead(0, BOX)]))
    return made
