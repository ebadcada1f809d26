"""Reading a range of pages. Runs in a child."""

import time

from msgspec import msgpack
from msgspec.structs import replace

from pagebeam.content.page import PageContent
from pagebeam.extraction.batches import EarlierFaults, PageBatch, PageRange, PdfEngine
from pagebeam.extraction.cache import PageCache
from pagebeam.extraction.current_pdf import OpenPdf, close_current, open_pdf
from pagebeam.extraction.drafts import PageDraft, failed_draft
from pagebeam.extraction.faults import SOURCE_FAULTS, explain, fallback_note, next_engine
from pagebeam.extraction.spool import SpooledBytes
from pagebeam.formulas.blocks import give_latex
from pagebeam.layout.page import lay_out
from pagebeam.ocr.routing import Route, route
from pagebeam.pdf.page import PageHandle
from pagebeam.pool.limits import limited
from pagebeam.records.diagnostics import Code, Diagnostic, ExtractionError, Severity, serious
from pagebeam.records.frames import Page
from pagebeam.records.options import Options
from pagebeam.records.page import PageType
from pagebeam.text.marks import find_marks


def read_range(asked: PageRange, options: Options, spool: str | None, earlier: EarlierFaults) -> PageBatch:
    """Give each page a draft, or leave it for OCR."""
    began, cache = time.perf_counter(), PageCache.of(asked.source, options)
    encoded: dict[int, bytes] = {}
    page_errors: dict[int, list[Diagnostic]] = {}
    recognised: set[int] = set()

    def keep(draft: PageDraft) -> None:
        """Encoded at once, while it is still in the processor's caches."""
        index = draft.page.page_index
        encoded[index], page_errors[index] = msgpack.encode(draft), draft.page.errors

    for cached in cache.get(asked.pages) if cache and not (options.force or asked.ocr) else ():
        keep(cached)
    wanted = [index for index in asked.pages if index not in encoded]
    fault, file_errors, fetched = earlier.whole_range, [], 0
    if wanted and not fault:
        try:
            pdf = open_pdf(asked.source, options)
            if len(wanted) > 1 and not earlier.parsing:
                _look_ahead(pdf, wanted, asked.engine)
            for index in wanted:
                if draft := _read_page(pdf, asked, index, earlier):
                    keep(draft)
                    recognised.update([index] if draft.dpi is not None else ())
            pdf.reader.check()
            file_errors, fetched = pdf.errors(asked.engine), pdf.take_fetched()
        except Exception as error:  # The file is out of reach or has changed, so none of these pages can be trusted.
            fault = explain(error, options, Code.PAGE_CRASHED)
            close_current()
    if fault:
        recognised.clear()
        for index in wanted:
            keep(failed_draft(asked.source, index, fault))
    if cache and (whole := [index for index in wanted if index in encoded and not serious(page_errors[index])]):
        cache.put({index: encoded[index] for index in whole})
    pages = sorted(encoded)
    drafts = SpooledBytes.pack([encoded[index] for index in pages], spool, options)
    errors = file_errors + [error for index in pages for error in page_errors[index]]
    return PageBatch(asked, pages, drafts, errors, len(recognised), time.perf_counter() - began, fetched)


def _look_ahead(pdf: OpenPdf, pages: list[int], engine: PdfEngine) -> None:
    try:
        document = pdf.document(engine)
        for index in pages:
            with pdf.page_limits(index):
                document.look_ahead(index)
    except Exception as error:  # A page will meet any other fault again, and report it.
        if explain(error, pdf.options, Code.PAGE_CRASHED).code in SOURCE_FAULTS:
            raise


def _read_page(pdf: OpenPdf, asked: PageRange, index: int, earlier: EarlierFaults) -> PageDraft | None:
    """Read a page with the first engine that can, or say why none could. None leaves it for OCR."""
    faults = list(earlier.parsing.get(index, ()))
    while engine := next_engine(faults, asked.engine):
        try:
            draft = _draft(pdf, index, engine, asked.ocr, earlier.ocr.get(index))
        except Exception as error:
            faults.append(explain(error, pdf.options, Code.PAGE_CRASHED))
            if faults[-1].code in SOURCE_FAULTS:
                raise
            continue
        if draft and faults:
            if not draft.page.spans:  # The second engine passes over what it cannot parse, so this proves nothing.
                break
            draft.page.errors.insert(0, fallback_note(faults[0], index))
        return draft
    return failed_draft(pdf.reader.source, index, faults[0])


def _draft(
    pdf: OpenPdf, index: int, engine: PdfEngine, ocr: bool, ocr_fault: ExtractionError | None
) -> PageDraft | None:
    with pdf.page_limits(index), pdf.document(engine).page(index) as handle:
        content = handle.content()
        routed = route(content, pdf.options, handle)
        if not routed.needs_ocr:
            page_type, dpi = routed.page_type, None
        elif ocr or engine is PdfEngine.PDFPLUMBER:
            content, page_type, dpi = _recognised(handle, content, routed, ocr_fault, index, pdf.options)
        else:
            return None
        find_marks(content, handle.extras.links, handle.extras.strikeouts)
        layout = lay_out(content, index)
        give_latex(layout.blocks, layout.spans)
    extras = handle.extras
    errors = content.errors + extras.errors
    page = Page(
        document_id=pdf.document_id,
        page_index=index,
        page_number=index + 1,
        page_label=extras.label,
        width=round(content.width, 2),
        height=round(content.height, 2),
        rotation=extras.rotation,
        page_type=page_type,
        spans=layout.spans,
        blocks=layout.blocks,
        tables=layout.tables,
        annotations=extras.annotations,
        errors=[replace(error, page_index=index) for error in errors],
        text_rotation=90 * content.turn,
    )
    return PageDraft(page, layout.hints, extras.links, extras.form_fields, extras.attachments, dpi)


def _recognised(
    handle: PageHandle, content: PageContent, routed: Route, fault: ExtractionError | None, index: int, options: Options
) -> tuple[PageContent, PageType, int | None]:
    """The page as OCR reads it, and at what dpi. If that fails, the page keeps its native text."""
    from pagebeam.ocr.reading import recognise  # Its libraries take longer to import than a child to start.

    try:
        if fault:
            raise fault
        if handle.pdfium is None:
            raise ExtractionError(Code.OCR_FAILED, "The page needs OCR, and PDFium cannot draw it")
        with limited(options.ocr_timeout, options.max_memory_mb, index, ocr=True):
            recognised = recognise(handle.pdfium, content, routed, options)
        return recognised.content, recognised.page_type, recognised.dpi
    except Exception as error:
        content.errors.append(explain(error, options, Code.OCR_FAILED).diagnostic(Severity.ERROR))
        return content, routed.page_type, None
